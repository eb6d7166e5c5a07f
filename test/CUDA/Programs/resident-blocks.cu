// As many blocks as the properties call resident can wait for each other.
// RUN: %execute
// RUN: env WEFT_THREADS=1 %t | FileCheck --match-full-lines %s
// RUN: weft-nvcc --check %s -o %t && %t | FileCheck --match-full-lines %s
#include "../Inputs/outcomes.h"
#include <algorithm>

constexpr int rounds = 5;

__device__ void meet(unsigned *arrived, unsigned round) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(arrived, 1);
    while (*(volatile unsigned *)arrived < round * gridDim.x) {
    }
    __threadfence();
  }
  __syncthreads();
}

// Each round, every block takes the value of the next.
__global__ void __launch_bounds__(1024, 2)
    rotate(volatile int *values, unsigned *arrived) {
  __shared__ int own;
  for (int round = 0; round < rounds; ++round) {
    if (threadIdx.x == 1)
      own = values[(blockIdx.x + 1) % gridDim.x];
    meet(arrived, 2 * round + 1);
    if (threadIdx.x == 2)
      values[blockIdx.x] = own;
    meet(arrived, 2 * round + 2);
  }
}

__global__ void waitForHost(volatile int *flag) {
  while (!*flag) {
  }
}
__global__ void count(int *out, int n) {
  for (int i = 0; i < n; ++i)
    atomicAdd(out, 1);
}

// The blocks of one kernel fill the cores, and wait for those of another.
__global__ void meetAll(unsigned *arrived, unsigned all) {
  __shared__ bool done;
  if (threadIdx.x == 0)
    atomicAdd(arrived, 1);
  for (bool seen = false; !seen;) {
    if (threadIdx.x == 0)
      done = atomicAdd(arrived, 0) == all;
    __syncthreads();
    seen = done;
    __syncthreads();
  }
}

// The first block waits for the last, each time in a loop of another form.
__device__ __noinline__ unsigned peek(volatile unsigned *flag) { return *flag; }
__device__ __noinline__ unsigned peekDown(volatile unsigned *flag, int depth) {
  return depth ? peekDown(flag, depth - 1) | peekDown(flag, depth / 2) : *flag;
}
__device__ unsigned (*volatile peeker)(volatile unsigned *) = peek;

enum Form { Call, Pointer, Recursion, TwoEntries, Long };
template <Form form>
__global__ void awaitLast(volatile unsigned *flag, unsigned *scratch) {
  if (blockIdx.x == gridDim.x - 1)
    *flag = 7;
  unsigned seen = 0, mixed = threadIdx.x;
  if (form == TwoEntries && scratch[0])
    goto second;
  while (!seen) {
    if (form == Long) {
#pragma unroll
      for (int i = 0; i < 600; ++i)
        mixed = (mixed ^ mixed >> (i % 13 + 1)) * (2 * i + 1) + scratch[i % 7];
    }
    mixed += scratch[mixed % 8];
  second:
    seen = form == Call        ? peek(flag)
           : form == Pointer   ? peeker(flag)
           : form == Recursion ? peekDown(flag, scratch[1] + 2)
                               : *flag;
  }
  scratch[8 + blockIdx.x] = seen;
  scratch[8 + gridDim.x + blockIdx.x] = mixed;
}

int main() {
  cudaDeviceProp p;
  MUST(cudaGetDeviceProperties(&p, 0));
  for (int threads : {1024, 256, 32}) {
    int blocks = p.multiProcessorCount *
                 std::min(p.maxBlocksPerMultiProcessor,
                          p.maxThreadsPerMultiProcessor / threads);
    int *values = filled<int>(blocks, [](int i) { return i; });
    rotate<<<blocks, threads>>>(values, zeros<unsigned>(1));
    expect("rotated", values, blocks,
           [&](int i) { return (i + rounds) % blocks; });
  }

  // The thread that waits for one stream must not get caught in the other's.
  int *cells;
  MUST(cudaMallocHost(&cells, 2 * sizeof(int)));
  cells[0] = cells[1] = 0;
  load(waitForHost, count);
  cudaStream_t waiting = makeStream(), working = makeStream();
  waitForHost<<<1, 1, 0, waiting>>>(cells);
  count<<<1, 1, 0, working>>>(cells + 1, 100);
  MUST(cudaStreamSynchronize(working));
  *(volatile int *)cells = 100;
  expect("beside a waiting kernel", cells, 2, [](int) { return 100; });

  unsigned *arrived = zeros<unsigned>(1), each = 2 * p.multiProcessorCount;
  meetAll<<<each, 64, 0, waiting>>>(arrived, 2 * each);
  meetAll<<<each, 64, 0, working>>>(arrived, 2 * each);
  expect("two kernels", arrived, 1, [&](int) { return 2 * each; });

  int blocks = 2 * p.multiProcessorCount + 1;
  for (auto kernel : {awaitLast<Call>, awaitLast<Pointer>, awaitLast<Recursion>,
                      awaitLast<TwoEntries>, awaitLast<Long>}) {
    unsigned *scratch = zeros<unsigned>(8 + 2 * blocks);
    kernel<<<blocks, 1>>>(zeros<unsigned>(1), scratch);
    expect("awaited", scratch + 8, blocks, [](int) { return 7u; });
  }
}

// CHECK: rotated: ok
// CHECK-NEXT: rotated: ok
// CHECK-NEXT: rotated: ok
// CHECK-NEXT: beside a waiting kernel: ok
// CHECK-NEXT: two kernels: ok
// CHECK-COUNT-5: awaited: ok
