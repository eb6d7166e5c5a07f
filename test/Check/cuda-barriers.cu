// Whole warps may meet at different calls, but not the threads of one.
// RUN: weft-nvcc --check %s -o %t
// RUN: %t 32 2>&1 | FileCheck %s --check-prefix=WARPS --implicit-check-not=error:
// RUN: not %t 40 2>&1 | FileCheck %s --check-prefix=THREADS
// WARPS: cudaSuccess 7

#include <cstdio>

__global__ void hand(int *out, unsigned producers) {
  __shared__ int cell;
  if (threadIdx.x < producers) {
    cell = 7;
    __syncthreads();
  } else {
    // THREADS: cuda-barriers.cu:{{.*}} error: divergent barrier
    __syncthreads();
    out[threadIdx.x] = cell;
  }
}

int main(int, char **argv) {
  int *out;
  cudaMallocManaged(&out, 96 * sizeof(int));
  hand<<<1, 96>>>(out, atoi(argv[1]));
  cudaError_t error = cudaDeviceSynchronize();
  printf("%s %d\n", cudaGetErrorName(error), out[95]);
}
