// Whole warps meet at whichever __syncthreads() each comes to next.
// RUN: %execute
// RUN: weft-nvcc -G %s -o %t && %t | FileCheck --match-full-lines %s
// Checked mode knows no locks, so it reports the last kernel's sum, and no more.
// RUN: weft-nvcc --check %s -o %t && not %t 2>&1 | FileCheck %s --check-prefix=CHECKED --implicit-check-not=divergent
// CHECKED: data race: read {{.*}} 'total'
#include "../Inputs/expect.h"

__device__ int rank() { return threadIdx.y * blockDim.x + threadIdx.x; }

// Each warp is one stage of a pipeline, and has its own loop.
__global__ void stages(int *out, int rounds) {
  __shared__ int first[2][32], second[2][32];
  int t = rank(), lane = t % 32, sum = 0;
  switch (t / 32) {
  case 0:
    for (int i = 0; i < rounds; ++i) {
      first[i % 2][lane] = lane + i;
      __syncthreads();
    }
    return;
  case 1:
    for (int i = 0; i < rounds; ++i) {
      __syncthreads();
      second[i % 2][lane] = __shfl_xor_sync(~0u, first[i % 2][lane], 1) * 10;
    }
    __syncthreads();
    return;
  default:
    __syncthreads();
    for (int i = 0; i < rounds; ++i) {
      __syncthreads();
      sum += second[i % 2][lane];
    }
    out[blockIdx.x * 32 + lane] = sum;
  }
}

// One call, which the warps come to in different iterations.
__global__ void skewed(int *out, int rounds) {
  __shared__ int cells[4][64];
  int t = rank(), sum = 0, passed = 0;
  for (int i = 0; i < rounds; ++i)
    if ((i + t / 32) % 2) {
      cells[passed][t] = i;
      __syncthreads();
      sum = sum * 10 + cells[passed++][t ^ 32];
    }
  out[t] = sum;
}

__global__ void votes(int *out, int limit) {
  int t = rank();
  if (t < limit) {
    int count = __syncthreads_count(t % 2);
    int all = __syncthreads_and(true);
    out[t] = count + 1000 * !!all + 2000 * !!__syncthreads_or(false);
  } else {
    int count = __syncthreads_count(t % 4 == 0);
    int all = __syncthreads_and(t != 70);
    out[t] = -count - 1000 * !!all - 2000 * !!__syncthreads_or(t == 70);
  }
}

// The warps agree for some rounds, which a compiler cannot know, and then not.
__global__ void partLate(int *out, const int *ways, int rounds) {
  __shared__ int cells[64];
  int t = rank(), value = t;
  for (int i = 0; i < rounds; ++i) {
    if (ways[2 * i + t / 32]) {
      cells[t] = value + 1;
      __syncthreads();
      value = cells[63 - t];
    } else {
      cells[t] = value * 2;
      __syncthreads();
      value = cells[63 - t] + 1;
    }
    __syncthreads();
  }
  out[t] = value;
}

// The threads that wait at a barrier also take a lock.
__global__ void withLock(int *out, int limit) {
  __shared__ int lock, total;
  int t = rank();
  lock = total = 0;
  __syncthreads();
  if (t < limit) {
    __syncthreads();
    out[t] = total;
  } else {
    while (atomicCAS(&lock, 0, 1))
      ;
    __threadfence_block();
    total += t;
    __threadfence_block();
    atomicExch(&lock, 0);
    __syncthreads();
    out[t] = -total;
  }
}

int main() {
  int *out = zeros<int>(96);
  stages<<<3, dim3(12, 8)>>>(out, 5);
  // CHECK: stages: ok
  expect("stages", out, 96, [](int i) { return (i % 32 ^ 1) * 50 + 100; });

  skewed<<<1, 64>>>(out, 8);
  // CHECK: iterations: ok
  expect("iterations", out, 64, [](int t) { return t < 32 ? 246 : 1357; });

  votes<<<1, 80>>>(out, 32);
  // CHECK: count, and, or: ok
  expect("count, and, or", out, 80,
         [](int t) { return t < 32 ? 2028 : -2028; });

  int *ways = filled<int>(10, [](int i) { return 0x24b >> i & 1; });
  for (int rounds : {1, 5}) {
    partLate<<<1, 64>>>(out, ways, rounds);
    // CHECK-COUNT-2: late: ok
    expect("late", out, 64, [=](int t) {
      int owner = rounds % 2 ? 63 - t : t, value = owner;
      for (int i = 0; i < rounds; ++i, owner = 63 - owner) {
        value = ways[2 * i + owner / 32] ? value + 1 : value * 2;
        value += !ways[2 * i + (63 - owner) / 32];
      }
      return value;
    });
  }

  withLock<<<1, 64>>>(out, 32);
  // CHECK: lock: ok
  expect("lock", out, 64, [](int t) { return t < 32 ? 1520 : -1520; });
}
