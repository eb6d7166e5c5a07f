// Large device code is compiled in parts. They make one object, which keeps its local names to itself.
// RUN: weft-nvcc --cpu x86-64 -v -c -DNAME=first -DSTART=1 %s -o %t.1.o 2>&1 | FileCheck %s --check-prefix=PARTS
// RUN: weft-nvcc --cpu x86-64 -c -DNAME=main -DSTART=2 -g %s -o %t.2.o
// RUN: weft-nvcc %t.1.o %t.2.o -o %t && %t | FileCheck %s
// PARTS: ld -r
// CHECK:      from 1: 0 wrong
// CHECK-NEXT: from 2: 0 wrong
#include <cstdio>
#include <initializer_list>

static __device__ unsigned start = START;

template <int n> static __host__ __device__ unsigned mix(const unsigned *table, unsigned x) {
  if constexpr (n > 0)
    x = mix<n - 1>(table, table[x % 64] + n);
  return x;
}

static __global__ void walk(unsigned *out, const unsigned *table) {
  // Within a branch, all of this runs 32 lanes wide, which makes it long on a CPU with short vectors.
  if (threadIdx.x < table[63])
    out[threadIdx.x] = __shfl_xor_sync(~0u, mix<120>(table, start + threadIdx.x), 1);
}

int first();

int NAME() {
  if (START == 2)
    first();
  unsigned *out, *table;
  cudaMallocManaged(&out, 256);
  cudaMallocManaged(&table, 256);
  for (unsigned i = 0; i < 64; ++i)
    table[i] = i * 37 + 11;
  int wrong = 0;
  // The second size has a partial warp, and no code of its own.
  for (volatile int threads : {64, 38}) {
    cudaMemset(out, 0, 256);
    walk<<<1, threads>>>(out, table);
    cudaDeviceSynchronize();
    for (int i = 0; i < threads; ++i)
      wrong += out[i] != mix<120>(table, START + (i ^ 1));
  }
  printf("from %d: %d wrong\n", START, wrong);
  return 0;
}
