// RUN: weft-nvcc %s -o %t && %t 2> %t.err | FileCheck --match-full-lines %s
// RUN: FileCheck --check-prefix=STDERR %s < %t.err
#include "../Inputs/expect.h"
#include <cassert>

__global__ void print(const char *name, float x) {
  if (threadIdx.x == 37) {
    int count =
        printf("%s|%5d|%-4u|%#x|%lld|%c|%.2f|%e|%%\n", name, -int(threadIdx.x),
               blockDim.x, 255, -(1ll << 40), 'w', x, 0.5);
    printf("%d arguments\n", count);
    printf(x > 0 ? "positive %g\n" : "negative %g\n", x);
    printf("no arguments\n");
  }
}

__global__ void insist(int *out, int limit) {
  // STDERR: printing.cu:[[@LINE+1]]: {{.*}}Assertion `threadIdx.x < limit` failed.
  assert(threadIdx.x < limit);
  out[threadIdx.x] = 1;
}

int main() {
  char *name = filled<char>(3, [](int i) { return "hi"[i]; });
  print<<<1, 64>>>(name, 1.25f);
  MUST(cudaDeviceSynchronize());
  // CHECK:      hi|  -37|64  |0xff|-1099511627776|w|1.25|5.000000e-01|%
  // CHECK-NEXT: 8 arguments
  // CHECK-NEXT: positive 1.25
  // CHECK-NEXT: no arguments

  int *out = zeros<int>(8);
  insist<<<1, 8>>>(out, 8);
  // CHECK-NEXT: true assertion: ok
  expect("true assertion", out, 8, [](int) { return 1; });
  insist<<<1, 8>>>(out, 7);
  cudaError_t first = cudaDeviceSynchronize();
  // CHECK-NEXT: cudaErrorAssert cudaErrorAssert
  printf("%s %s\n", cudaGetErrorName(first),
         cudaGetErrorName(cudaDeviceSynchronize()));
}
