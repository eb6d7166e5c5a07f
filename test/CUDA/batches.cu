// Kernels that share nothing are lowered apart, beside those that do share.
// RUN: weft-nvcc -v -c %s -o %t.o 2>&1 | grep 'in [3-9] batches'
// RUN: weft-nvcc %t.o -o %t && %t | FileCheck %s
// RUN: taskset -c $(%python -c 'import os; print(min(os.sched_getaffinity(0)))') weft-nvcc -c %s -o %t.1.o
// RUN: cmp %t.o %t.1.o
// RUN: weft-nvcc -dc %s -o %t.o && weft-nvcc %t.o -o %t && %t | FileCheck %s
// CHECK-COUNT-8: apart: ok
// CHECK-NEXT: from a batch
// CHECK-NEXT: sharing: ok
#include "Inputs/expect.h"
#include <utility>

__device__ unsigned total;
__constant__ unsigned factor;

template <int n> __host__ __device__ unsigned mix(unsigned x) {
  if constexpr (n > 0)
    x = mix<n - 1>((x ^ x >> (n % 11 + 1)) * (2 * n + 1) + n);
  return x;
}

template <int k> __global__ void apart(unsigned *out, bool prints) {
  extern __shared__ unsigned dynamic[];
  __shared__ unsigned fixed[32];
  const unsigned table[] = {3, 1, 4, 1, 5, 9, 2, 6};
  fixed[threadIdx.x] = mix<250 + k>(out[threadIdx.x]);
  dynamic[threadIdx.x] = table[out[threadIdx.x] % 8];
  __syncthreads();
  out[threadIdx.x] = fixed[31 - threadIdx.x] + dynamic[threadIdx.x ^ 1];
  if (k == 0 && prints && threadIdx.x == 0)
    printf("from a batch\n");
}

__global__ void add() { atomicAdd(&total, mix<100>(factor)); }
__global__ void take(unsigned *out) { *out = mix<100>(total); }

template <int k> void check() {
  unsigned *out = filled<unsigned>(32, [](int i) { return i; });
  apart<k><<<1, 32, 32 * sizeof(unsigned)>>>(out, false);
  expect("apart", out, 32, [](int i) {
    return mix<250 + k>(31 - i) + ("31415926"[(i ^ 1) % 8] - '0');
  });
}

template <int... k> void checkAll(std::integer_sequence<int, k...>) {
  (check<k>(), ...);
}

int main() {
  checkAll(std::make_integer_sequence<int, 8>());
  unsigned seven = 7, *out = zeros<unsigned>(32);
  apart<0><<<1, 32, 32 * sizeof(unsigned)>>>(out, true);
  MUST(cudaMemcpyToSymbol(factor, &seven, sizeof seven));
  add<<<1, 3>>>();
  take<<<1, 1>>>(out);
  expect("sharing", out, 1, [](int) { return mix<100>(3 * mix<100>(7)); });
}
