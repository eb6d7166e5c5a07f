// RUN: %execute
// RUN: weft-nvcc -G %s -o %t && %t | FileCheck --match-full-lines %s
#include "../Inputs/expect.h"

constexpr unsigned everyone = 0xffffffff;

// Rows of 12 threads, so that warps span rows.
__global__ void shuffles(long long *out) {
  int t = threadIdx.y * blockDim.x + threadIdx.x;
  out[t] = __shfl_sync(everyone, t, 5);
  out[96 + t] = __shfl_up_sync(everyone, float(t), 3);
  out[192 + t] = __shfl_down_sync(everyone, double(t), 3, 8);
  out[288 + t] = __shfl_xor_sync(everyone, (long long)t << 32 | t, 9);
  out[384 + t] = __shfl_sync(everyone, t, t + 1, 16) + warpSize;
}

__global__ void votes(unsigned *out) {
  int t = threadIdx.x, lane = t % 32;
  unsigned half = lane < 16 ? 0xffff : 0xffff0000;
  out[t] = __ballot_sync(everyone, t % 3 == 0);
  out[64 + t] = !!__any_sync(half, t == 20) + 2 * !!__all_sync(half, t != 40) +
                4 * !!__uni_sync(half, t < 56);
  unsigned odd = __ballot_sync(everyone, lane & 1);
  if (lane & 1)
    out[128 + t] = __ballot_sync(odd, lane > 8);
  out[192 + t] = __match_any_sync(everyone, t / 4);
#if __CUDA_ARCH__ >= 800 || defined(__WEFT__)
  out[256 + t] = __reduce_add_sync(everyone, t) + __reduce_max_sync(half, t);
#endif
}

// The idiom from before __syncwarp, which needs a warp to move in lock step.
__device__ void finishSum(volatile int *sums, int t) {
  sums[t] += sums[t + 32];
  sums[t] += sums[t + 16];
  sums[t] += sums[t + 8];
  sums[t] += sums[t + 4];
  sums[t] += sums[t + 2];
  sums[t] += sums[t + 1];
}

__global__ void volatileSum(int *out) {
  extern __shared__ int sums[];
  int t = threadIdx.x;
  sums[t] = blockIdx.x * blockDim.x + t;
  __syncthreads();
  for (int step = blockDim.x / 2; step > 32; step /= 2) {
    if (t < step)
      sums[t] += sums[t + step];
    __syncthreads();
  }
  if (t < 32)
    finishSum(sums, t);
  if (t == 0)
    out[blockIdx.x] = sums[0];
}

__global__ void exchange(int *out) {
  __shared__ int cells[40];
  int t = threadIdx.x;
  unsigned members = t < 32 ? everyone : 0xff;
  cells[t] = t * t;
  __syncwarp(members);
  out[t] = cells[t ^ 7] + __popc(__ballot_sync(members, 1));
}

int main() {
  long long *moved = zeros<long long>(480);
  shuffles<<<1, dim3(12, 8)>>>(moved);
  // CHECK: shfl: ok
  expect("shfl", moved, 96, [](int t) { return t / 32 * 32 + 5; });
  // CHECK: shfl_up: ok
  expect("shfl_up", moved + 96, 96,
         [](int t) { return t % 32 < 3 ? t : t - 3; });
  // CHECK: shfl_down: ok
  expect("shfl_down", moved + 192, 96,
         [](int t) { return t % 8 < 5 ? t + 3 : t; });
  // CHECK: shfl_xor: ok
  expect("shfl_xor", moved + 288, 96,
         [](long long t) { return (t ^ 9) << 32 | (t ^ 9); });
  // CHECK: segments: ok
  expect("segments", moved + 384, 96,
         [](int t) { return t / 16 * 16 + (t + 1) % 16 + 32; });

  unsigned *voted = zeros<unsigned>(320);
  votes<<<1, 64>>>(voted);
  // CHECK: ballot: ok
  expect("ballot", voted, 64,
         [](int t) { return t < 32 ? 0x49249249 : 0x92492492; });
  // CHECK: any, all, uni: ok
  expect("any, all, uni", voted + 64, 64, [](int t) {
    return (t / 16 == 1) + 2 * (t / 16 != 2) + 4 * (t / 16 != 3);
  });
  // CHECK: divergent ballot: ok
  expect("divergent ballot", voted + 128, 64,
         [](int t) { return t & 1 ? 0xaaaaaa00 : 0; });
  // CHECK: match: ok
  expect("match", voted + 192, 64,
         [](int t) { return 15u << (t % 32 / 4 * 4); });
  // CHECK: reduce: ok
  expect("reduce", voted + 256, 64,
         [](int t) { return 496 + t / 32 * 1024 + (t | 15); });

  int *out = zeros<int>(40);
  volatileSum<<<5, 256, 256 * sizeof(int)>>>(out);
  // CHECK: volatile sum: ok
  expect("volatile sum", out, 5, [](int b) { return b * 65536 + 255 * 128; });

  exchange<<<1, 40>>>(out);
  // CHECK: syncwarp: ok
  expect("syncwarp", out, 40,
         [](int t) { return (t ^ 7) * (t ^ 7) + (t < 32 ? 32 : 8); });
}
