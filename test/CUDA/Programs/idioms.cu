// Common idioms that lean on how a GPU runs.
// RUN: %execute
#include "../Inputs/expect.h"

// Threads past the end skip the barrier, and return without another.
__global__ void guardedBarrier(int *out, int n) {
  __shared__ int tile[64];
  int i = __mul24(blockIdx.x, blockDim.x) + threadIdx.x;
  if (i < n) {
    tile[threadIdx.x] = i;
    __syncthreads();
    out[i] = tile[threadIdx.x / 2];
  } else {
    out[i] = -1;
  }
}

// Threads make different numbers of rounds, and so leave one by one.
__global__ void unevenRounds(int *out, int n) {
  __shared__ int tile[64];
  int sum = 0;
  for (int i = threadIdx.x; i < n; i += 64) {
    tile[threadIdx.x] = i;
    __syncthreads();
    sum += tile[threadIdx.x / 2];
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}

// A warp's threads write with their tags until each has seen its own stay.
__global__ void taggedHistogram(unsigned *out) {
  __shared__ volatile unsigned bins[2][4];
  volatile unsigned *own = bins[threadIdx.x / 32];
  unsigned lane = threadIdx.x % 32, bin = lane % 3, tagged;
  if (lane < 4)
    own[lane] = 0;
  __syncthreads();
  do {
    tagged = lane << 27 | ((own[bin] & 0x7ffffff) + 1);
    own[bin] = tagged;
  } while (own[bin] != tagged);
  __syncthreads();
  if (threadIdx.x < 4)
    out[lane] = (bins[0][lane] & 0x7ffffff) + (bins[1][lane] & 0x7ffffff);
}

__global__ void warpScan(int *out) {
  __shared__ volatile int cells[128];
  int at = 2 * threadIdx.x - threadIdx.x % 32;
  cells[at] = 0;
  at += 32;
  cells[at] = threadIdx.x;
  for (int by = 1; by < 32; by *= 2)
    cells[at] = cells[at] + cells[at - by];
  out[threadIdx.x] = cells[at];
}

__global__ void spinLock(int *lock, volatile int *total) {
  while (atomicCAS(lock, 0, 1) != 0)
    ;
  __threadfence();
  *total = *total + 1;
  __threadfence();
  atomicExch(lock, 0);
}

// One thread of each warp takes the lock for the warp's sum.
__global__ void warpThenLock(int *lock, volatile int *total) {
  int sum = 1;
  for (int by = 16; by; by /= 2)
    sum += __shfl_down_sync(~0u, sum, by);
  if (threadIdx.x % 32 == 0) {
    while (atomicCAS(lock, 0, 1) != 0)
      ;
    *total = *total + sum;
    __threadfence();
    atomicExch(lock, 0);
  }
}

// A kernel reaches one array both by its parameter and through a struct.
struct View {
  int *data;
};
__global__ void twoPaths(int *data, View view, int **table) {
  int t = threadIdx.x;
  data[t] = 1;
  view.data[t] += 10;
  table[0][t] += 100;
  data[t] *= 2;
}

// A shift by 32 or more moves every bit out.
__global__ void laneMasks(unsigned *out, int lanes) {
  int t = threadIdx.x;
  out[t] = ~0u >> (32 - t);
  out[32 + t] = (1u << lanes) - 1;
  out[64 + t] = -t >> lanes;
}

int main() {
  int *out = zeros<int>(128);
  guardedBarrier<<<2, 64>>>(out, 100);
  // CHECK: guarded barrier: ok
  expect("guarded barrier", out, 128,
         [](int i) { return i < 100 ? i / 64 * 64 + i % 64 / 2 : -1; });
  unevenRounds<<<1, 64>>>(out, 150);
  // CHECK: uneven rounds: ok
  expect("uneven rounds", out, 64,
         [](int t) { return t < 22 ? t / 2 * 3 + 192 : t / 2 * 2 + 64; });

  unsigned *counts = zeros<unsigned>(4);
  taggedHistogram<<<1, 64>>>(counts);
  // CHECK: tagged histogram: ok
  expect("tagged histogram", counts, 4, [](int b) {
    return b < 2 ? 22 : b == 2 ? 20 : 0;
  });
  warpScan<<<1, 64>>>(out);
  // CHECK: warp scan: ok
  expect("warp scan", out, 64,
         [](int t) { return t * (t + 1) / 2 - (t < 32 ? 0 : 496); });

  int *lock = zeros<int>(1), *total = zeros<int>(1);
  spinLock<<<4, 64>>>(lock, total);
  warpThenLock<<<4, 64>>>(lock, total);
  // CHECK: locks: ok
  expect("locks", total, 1, [](int) { return 512; });

  twoPaths<<<1, 64>>>(out, {out}, filled<int *>(1, [=](int) { return out; }));
  // CHECK: two paths: ok
  expect("two paths", out, 64, [](int) { return 222; });

  unsigned *masks = zeros<unsigned>(96);
  laneMasks<<<1, 32>>>(masks, 32);
  // CHECK: lane masks: ok
  expect("lane masks", masks, 96, [](int i) { return i < 32 ? (1u << i) - 1 : i == 64 ? 0 : ~0u; });
}
