// The host checks a kernel with `int` arithmetic that overflows, as GCC lets
// it. RUN: weft-nvcc -O2 %s -o %t && %t | FileCheck %s
#include "../Inputs/expect.h"

__global__ void squares(int *out) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = i * i;
}

int main() {
  const int count = 1 << 17;
  int *out = zeros<int>(count);
  squares<<<count / 256, 256>>>(out);
  MUST(cudaDeviceSynchronize());
  for (int i = 0; i < count; ++i)
    if (out[i] != i * i) {
      printf("element %d is %d\n", i, out[i]);
      return 1;
    }
  // CHECK: all agree
  puts("all agree");
}
