// What is wrong or unportable, but works on a GPU.
// RUN: weft-nvcc %s -o %t && %t | FileCheck %s

#include <cstdio>

// The first thread reads before the array, and drops what it read.
__global__ void stencil(int *out) {
  __shared__ int tile[64];
  int t = threadIdx.x;
  tile[t] = t;
  __syncthreads();
  int sum = ((volatile int *)tile)[t - 40] + tile[t];
  out[t] = t < 40 ? 0 : sum;
}

__global__ void waitForLaterWarp(int *out) {
  __shared__ volatile int message;
  if (threadIdx.x == 0)
    message = 0;
  __syncthreads();
  if (threadIdx.x == 64)
    message = 7;
  if (threadIdx.x == 0) {
    while (!message) {
    }
    *out = message;
  }
}

int main() {
  int *out;
  cudaMallocManaged(&out, 64 * sizeof *out);
  stencil<<<1, 64>>>(out);
  waitForLaterWarp<<<1, 128>>>(out);
  cudaDeviceSynchronize();
  // CHECK: 7 60
  printf("%d %d\n", out[0], out[50]);
}
