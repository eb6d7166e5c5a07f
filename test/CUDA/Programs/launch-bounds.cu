// RUN: %execute
// RUN: weft-nvcc -rdc=true %s -o %t && %t | FileCheck --match-full-lines %s
#include "../Inputs/outcomes.h"

__global__ void __launch_bounds__(96) fixed(int *out) { atomicAdd(out, 1); }
template <int Warps>
__launch_bounds__(Warps * 32, 2) __global__ void sized(int *out) {
  atomicAdd(out, 1);
}
__global__ void __launch_bounds__(512) declared(int *out);
__global__ void declared(int *out) { atomicAdd(out, 1); }
__global__ void unbounded(int *out) { atomicAdd(out, 1); }

void probe(const char *name, void (*kernel)(int *)) {
  cudaFuncAttributes attributes;
  MUST(cudaFuncGetAttributes(&attributes, kernel));
  int most = attributes.maxThreadsPerBlock, *threads = zeros<int>(1);
  int grid, block, fits, exceeds;
  MUST(cudaOccupancyMaxPotentialBlockSize(&grid, &block, kernel));
  MUST(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fits, kernel, most, 0));
  kernel<<<1, dim3(most / 2, 2)>>>(threads);
  MUST(cudaGetLastError());
  kernel<<<1, dim3(most / 2, 1, 3)>>>(threads);
  cudaError_t refusal = cudaGetLastError();
  MUST(cudaDeviceSynchronize());
  printf("%s: %d %d, %d %d %d\n", name, most, *threads, refusal != cudaSuccess,
         block <= most && grid > 0, fits > 0);
  if (most == 96) {
    show("refusal", refusal);
    show("occupancy", cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                          &exceeds, kernel, most + 32, 0));
    printf("too large a block is resident: %d\n", exceeds > 0);
  }
}

int main() {
  probe("fixed", fixed);
  probe("two warps", sized<2>);
  probe("five warps", sized<5>);
  probe("declared", declared);
  probe("unbounded", unbounded);
}

// CHECK: fixed: 96 96, 1 1 1
// CHECK-NEXT: refusal: InvalidValue
// CHECK-NEXT: occupancy: Success
// CHECK-NEXT: too large a block is resident: 1
// CHECK-NEXT: two warps: 64 64, 1 1 1
// CHECK-NEXT: five warps: 160 160, 1 1 1
// CHECK-NEXT: declared: 512 512, 1 1 1
// CHECK-NEXT: unbounded: 1024 1024, 1 1 1
