// The lanes of a mask meet at warp functions wherever each of them calls one.
// RUN: %execute
// RUN: weft-nvcc -G %s -o %t && %t | FileCheck --match-full-lines %s
// RUN: weft-nvcc --check %s -o %t && %t | FileCheck --match-full-lines %s
#include "../Inputs/expect.h"

constexpr unsigned everyone = 0xffffffff;

__device__ int rank() { return threadIdx.y * blockDim.x + threadIdx.x; }

// Each third of the lanes has a call of its own, and does other things with it.
__global__ void threeWays(long long *out, int by) {
  int t = rank();
  long long own = (long long)t << 32 | t;
  if (t % 3 == 0)
    out[t] = __shfl_xor_sync(everyone, own, by) + 1;
  else if (t % 3 == 1)
    out[t] = -__shfl_xor_sync(everyone, 2 * own, by);
  else
    atomicAdd((unsigned long long *)out + t,
              __shfl_xor_sync(everyone, 3 * own, by));
}

__global__ void votes(unsigned *out, int limit) {
  int t = rank();
  if (t % 32 < limit) {
    out[t] = __ballot_sync(everyone, t % 2);
    out[64 + t] = !!__any_sync(everyone, false);
    out[128 + t] = __match_any_sync(everyone, t % 4);
  } else {
    out[t] = ~__ballot_sync(everyone, true);
    out[64 + t] = 2 * !!__any_sync(everyone, t == 31);
    out[128 + t] = ~__match_any_sync(everyone, t % 4);
  }
}

__global__ void reductions(int *out, int limit) {
  int t = rank(), lane = t % 32;
#if __CUDA_ARCH__ >= 800 || defined(__WEFT__)
  if (lane < limit)
    out[t] = __reduce_add_sync(everyone, t);
  else
    out[t] = -__reduce_add_sync(everyone, 1);
  unsigned half = lane < 16 ? 0xffff : 0xffff0000;
  if (lane % 2)
    out[64 + t] = __reduce_max_sync(half, t);
  else
    out[64 + t] = -__reduce_max_sync(half, 0);
#endif
}

// A lane shuffles in three of the six iterations, but which depends on it.
__global__ void skewed(int *out, int rounds) {
  int t = rank(), sum = 0, weights[4] = {1, 100, 10000, 0};
  for (int i = 0, calls = 0; i < rounds; ++i)
    if ((i + t) % 2)
      sum += weights[calls++] * __shfl_xor_sync(everyone, i, 1);
  out[t] = sum;
}

// A loop with two entries, so that the lanes are always at different calls.
__global__ void tangled(int *out, int calls) {
  int sum = 0;
  if (rank() % 2)
    goto second;
first:
  sum += __shfl_xor_sync(everyone, 1, 1);
  if (--calls == 0)
    goto done;
second:
  sum += __shfl_xor_sync(everyone, 10, 1);
  if (--calls)
    goto first;
done:
  out[rank()] = sum;
}

// The upper half has more to do by itself before all meet, in the same call.
__global__ void changingMasks(int *out, const unsigned *masks) {
  int t = rank(), value = t;
  for (const unsigned *mask = masks + (t % 32 < 16); *mask; ++mask)
    value += __shfl_sync(*mask, value, 31);
  out[t] = value;
}

// Some lanes of the mask return, and the last warp is not whole.
__global__ void leavers(unsigned *out, int keep) {
  int t = rank();
  if (t % 4 == 0) {
    out[t] = __ballot_sync(everyone, true);
    return;
  }
  if (t % 4 >= keep)
    return;
  out[t] = ~__ballot_sync(everyone, t % 8 == 1);
}

__device__ __noinline__ void handOver() { __syncwarp(); }

// Half of a warp produces for the other half, and a barrier follows each batch.
__global__ void pipeline(int *out, int batches) {
  __shared__ int cells[2][16], totals[32];
  int t = rank(), warp = t / 32, lane = t % 32, sum = 0;
  for (int batch = 0; batch < batches; ++batch) {
    if (lane < 16) {
      for (int i = 0; i < 3; ++i) {
        handOver();
        sum += cells[warp][lane];
        handOver();
      }
      totals[warp * 16 + lane] = sum;
    } else {
      for (int i = 0; i < 3; ++i) {
        cells[warp][lane - 16] = t * i + batch;
        handOver();
        handOver();
      }
    }
    __syncthreads();
    out[t] = totals[31 - t / 2];
    __syncthreads();
  }
}

// Only the second warp parts. The first goes on to the barrier meanwhile.
__global__ void oneWarpParts(int *out, int from) {
  __shared__ int cells[64];
  int t = rank();
  if (t < from)
    cells[t] = __shfl_xor_sync(everyone, t, 16);
  else
    cells[t] = -__shfl_xor_sync(everyone, t + 100, 16);
  __syncthreads();
  out[t] = cells[63 - t] + __syncthreads_count(t < from);
}

int main() {
  long long *wide = zeros<long long>(96);
  threeWays<<<1, dim3(12, 8)>>>(wide, 5);
  // CHECK: three ways: ok
  expect("three ways", wide, 96, [](long long t) {
    long long other = t ^ 5, got = (other % 3 + 1) * (other << 32 | other);
    return t % 3 == 0 ? got + 1 : t % 3 == 1 ? -got : got;
  });

  unsigned *bits = zeros<unsigned>(192);
  votes<<<1, 64>>>(bits, 8);
  // CHECK: ballot: ok
  expect("ballot", bits, 64,
         [](int t) { return t % 32 < 8 ? 0xffffffaa : 0x55; });
  // CHECK: any: ok
  expect("any", bits + 64, 64,
         [](int t) { return t >= 32 ? 0 : t < 8 ? 1 : 2; });
  // CHECK: match: ok
  expect("match", bits + 128, 64, [](int t) {
    return (0x11111111u << t % 4) ^ (t % 32 < 8 ? 0 : everyone);
  });

  int *out = zeros<int>(128);
  reductions<<<1, 64>>>(out, 4);
  // CHECK: sum: ok
  expect("sum", out, 64, [](int t) {
    return (t / 32 * 128 + 6 + 28) * (t % 32 < 4 ? 1 : -1);
  });
  // CHECK: maximum of halves: ok
  expect("maximum of halves", out + 64, 64,
         [](int t) { return t % 2 ? t | 15 : -(t | 15); });

  skewed<<<1, dim3(8, 8)>>>(out, 6);
  // CHECK: iterations: ok
  expect("iterations", out, 64, [](int t) { return t % 2 ? 50301 : 40200; });

  tangled<<<1, 64>>>(out, 5);
  // CHECK: goto: ok
  expect("goto", out, 64, [](int t) { return t % 2 ? 23 : 32; });

  changingMasks<<<1, 32>>>(out, filled<unsigned>(3, [](int i) {
                             return i == 0 ? 0xffff0000 : i == 1 ? everyone : 0;
                           }));
  // CHECK: changing masks: ok
  expect("changing masks", out, 32,
         [](int t) { return t + 62 + (t < 16 ? 0 : 31); });

  bits = zeros<unsigned>(40);
  leavers<<<1, 40>>>(bits, 2);
  // CHECK: returns: ok
  expect("returns", bits, 40, [](int t) {
    unsigned votes = t < 32 ? 0x13131313 : 0x13;
    return t % 4 == 0 ? votes : t % 4 == 1 ? ~votes : 0;
  });

  pipeline<<<1, 64>>>(out, 3);
  // CHECK: syncwarp: ok
  expect("syncwarp", out, 64, [](int t) {
    int slot = 31 - t / 2;
    return 9 * (slot / 16 * 32 + slot % 16 + 16) + 9;
  });

  for (int from : {64, 48}) {
    oneWarpParts<<<1, 64>>>(out, from);
    // CHECK-COUNT-2: one warp: ok
    expect("one warp", out, 64, [=](int t) {
      int owner = 63 - t, other = owner ^ 16;
      int got = other < from ? other : other + 100;
      return (owner < from ? got : -got) + from;
    });
  }
}
