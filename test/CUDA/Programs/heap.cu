// Kernels allocate no more than cudaLimitMallocHeapSize.
// RUN: %execute
#include "../Inputs/expect.h"

__global__ void take(char **held, int megabytes) {
  *held = (char *)malloc(size_t(megabytes) << 20);
}
__global__ void giveBack(char **held) { free(*held); }

bool gets(char **held, int megabytes) {
  take<<<1, 1>>>(held, megabytes);
  MUST(cudaDeviceSynchronize());
  return *held;
}

int main() {
  char **held = zeros<char *>(2);
  // CHECK: too much: 0
  printf("too much: %d\n", gets(held, 64));
  MUST(cudaDeviceReset());
  MUST(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 100 << 20));
  held = zeros<char *>(2);
  // CHECK-NEXT: first: 1
  printf("first: %d\n", gets(held, 64));
  // CHECK-NEXT: second: 0
  printf("second: %d\n", gets(held + 1, 64));
  giveBack<<<1, 1>>>(held);
  // CHECK-NEXT: after free: 1
  printf("after free: %d\n", gets(held + 1, 64));
}
