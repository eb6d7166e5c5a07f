// A thread may wait for any other of its block, whatever else its warp does.
// RUN: %execute
// RUN: weft-nvcc -G %s -o %t && %t | FileCheck --match-full-lines %s
#include "../Inputs/expect.h"

constexpr unsigned everyone = 0xffffffff;

__device__ int rank() { return threadIdx.y * blockDim.x + threadIdx.x; }

__device__ void acquire(int *lock) {
  while (atomicCAS(lock, 0, 1))
    ;
  __threadfence();
}
__device__ void release(int *lock) {
  __threadfence();
  atomicExch(lock, 0);
}

// Locks between shuffles and barriers, several times over.
__global__ void rounds(int *locks, int *totals, int *out, int count) {
  int t = rank(), value = t;
  for (int i = 0; i < count; ++i) {
    value = __shfl_xor_sync(everyone, value, 1 << i);
    acquire(&locks[t % 3]);
    totals[t % 3] += value - (t ^ ((2 << i) - 1)) + 1;
    release(&locks[t % 3]);
    if (i == 1)
      __syncthreads();
  }
  out[t] = __shfl_sync(everyone, value, 0);
}

// The holder of a lock calls warp functions by itself.
__global__ void insideLock(int *lock, int *total) {
  acquire(lock);
  unsigned here = __activemask();
  *total += __popc(__ballot_sync(here, true));
  release(lock);
}

// Threads go in the reverse of their order, across warps too.
__global__ void chain(volatile int *turn, int *out) {
  int t = rank(), last = blockDim.x - 1;
  int own = __shfl_xor_sync(everyone, t, 1);
  while (*turn != last - t)
    ;
  out[t] = own + 1000 * *turn;
  __threadfence();
  *turn = last - t + 1;
}

// The flag comes from a later branch of the same warp.
__global__ void sibling(int *flag, int *out) {
  int t = rank();
  if (t < 8) {
    while (!atomicAdd(flag, 0))
      ;
    out[t] = __shfl_sync(0xff, atomicAdd(flag, 0), 0);
  } else {
    int sum = __popc(__ballot_sync(0xffffff00, t % 2));
    if (t == 31)
      atomicExch(flag, sum);
    out[t] = sum;
  }
}

// The first warp waits for the second, with each way to read past the cache.
// Without the fences, NVIDIA's assembler drops the loops.
__global__ void polling(int *flags, float2 *pair, int *out) {
  int t = rank();
  if (t == 0) {
    int seen;
    while (!(seen = __ldcg(flags)))
      __threadfence();
    __stcg(flags + 1, seen + 1);
    while (!(seen = __ldcv(flags + 2)))
      __threadfence();
    __stwt(pair, make_float2(0, seen + 1));
  } else if (t == 32) {
    int seen;
    __stcg(flags, 5);
    while (!(seen = __ldcv(flags + 1)))
      __threadfence();
    __stwt(flags + 2, seen + 1);
    float2 both;
    do {
      __threadfence();
      both = __ldcg(pair);
    } while (both.y == 0);
    *out = both.y;
  }
}

__global__ void streaming(const float4 *in, const char *signs, double *out) {
  float4 v = __ldcs(in + rank());
  __stcs(out + rank(), double(v.x + v.w) * __ldlu(signs + rank()));
}

int main() {
  int *locks = zeros<int>(3), *totals = zeros<int>(3), *out = zeros<int>(96);
  rounds<<<5, dim3(12, 8)>>>(locks, totals, out, 3);
  // CHECK: totals: ok
  expect("totals", totals, 3, [](int) { return 5 * 32 * 3; });
  // CHECK: shuffles: ok
  expect("shuffles", out, 96, [](int t) { return t / 32 * 32 + 7; });

  int *total = zeros<int>(1);
  insideLock<<<3, 40>>>(locks, total);
  // CHECK: inside a lock: ok
  expect("inside a lock", total, 1, [](int) { return 120; });

  chain<<<1, 64>>>(zeros<int>(1), out);
  // CHECK: chain: ok
  expect("chain", out, 64, [](int t) { return (t ^ 1) + 1000 * (63 - t); });

  sibling<<<1, 32>>>(zeros<int>(1), out);
  // CHECK: sibling: ok
  expect("sibling", out, 32, [](int) { return 12; });

  polling<<<1, 64>>>(zeros<int>(3), zeros<float2>(1), out);
  // CHECK: polling: ok
  expect("polling", out, 1, [](int) { return 8; });

  double *sums = zeros<double>(50);
  streaming<<<1, 50>>>(
      filled<float4>(50, [](int i) { return make_float4(i, 1, 2, 0.5f); }),
      filled<char>(50, [](int i) { return i % 3; }), sums);
  // CHECK: streaming: ok
  expect("streaming", sums, 50, [](int i) { return (i + 0.5) * (i % 3); });
}
