// RUN: weft-nvcc %s -o %t && %t | FileCheck --match-full-lines %s
#include "Inputs/expect.h"
#include <curand_kernel.h>

__global__ void words(uint4 *out) {
  curandState state;
  curand_init(0, 0, 0, &state);
  out[0] = curand4(&state);
  out[1] = curand4(&state);
  curand_init(0, 0, 3, &state);
  out[2] = curand4(&state);
}

__global__ void moments(double *sums) {
  curandState state;
  curand_init(1234, threadIdx.x, 0, &state);
  for (int i = 0; i < 1000; ++i) {
    float normal = curand_normal(&state);
    atomicAdd(&sums[0], curand_uniform_double(&state));
    atomicAdd(&sums[1], normal);
    atomicAdd(&sums[2], normal * normal);
  }
}

int main() {
  uint4 *out = zeros<uint4>(3);
  double *sums = zeros<double>(3);
  words<<<1, 1>>>(out);
  moments<<<1, 100>>>(sums);
  MUST(cudaDeviceSynchronize());
  // Philox's published answer for a key and counter of zero.
  // CHECK: 6627e8d5 e169c58d bc57ac4c 9b00dbd8
  printf("%08x %08x %08x %08x\n", out->x, out->y, out->z, out->w);
  // CHECK: offset: 1
  printf("offset: %d\n", out[2].x == out[0].w && out[2].w == out[1].z);
  // CHECK: 0.5 0.0 1.0
  printf("%.1f %.1f %.1f\n", sums[0] / 1e5, fabs(sums[1] / 1e5), sums[2] / 1e5);
}
