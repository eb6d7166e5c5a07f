// RUN: %execute
#include "../Inputs/expect.h"

__global__ void reverse(int *data) {
  __shared__ int tile[100];
  tile[threadIdx.x] = data[blockIdx.x * 100 + threadIdx.x];
  __syncthreads();
  data[blockIdx.x * 100 + threadIdx.x] = tile[99 - threadIdx.x];
}

// Both names stand for the same dynamic memory, apart from the static.
__global__ void dynamic(int *out) {
  extern __shared__ int words[];
  extern __shared__ unsigned char bytes[];
  __shared__ int base;
  words[threadIdx.x] = threadIdx.x << 8;
  if (threadIdx.x == 0)
    base = 1000 * blockIdx.x;
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] =
      base + bytes[(threadIdx.x + 1) % blockDim.x * 4 + 1];
}

template <class T> __device__ T rotate(T value) {
  __shared__ T ring[64];
  __syncthreads();
  ring[threadIdx.x] = value;
  __syncthreads();
  return ring[(threadIdx.x + 1) % 64];
}

__global__ void helpers(double *out) {
  out[threadIdx.x] =
      rotate(rotate<int>(threadIdx.x)) + rotate(threadIdx.x / 128.0);
}

// The first threads leave at once, and more in each round.
__global__ void earlyReturn(int *out) {
  __shared__ int values[96];
  if (threadIdx.x < 10)
    return;
  values[threadIdx.x] = threadIdx.x;
  for (int round = 1; round <= 3; ++round) {
    __syncthreads();
    int next = values[threadIdx.x < 95 ? threadIdx.x + 1 : 95];
    __syncthreads();
    out[threadIdx.x] = values[threadIdx.x] = next;
    if (threadIdx.x < 20 * round)
      return;
  }
}

__global__ void votes(int *out) {
  int t = threadIdx.x, total = 0;
  for (int round = 1; round <= 3; ++round)
    total += __syncthreads_count(t % round == 0);
  out[t] =
      total +
      1000 * (!!__syncthreads_and(t < 70) + 2 * !!__syncthreads_and(t != 33) +
              4 * !!__syncthreads_or(t == 69) + 8 * !!__syncthreads_or(t > 69));
}

__global__ void restricted(int *__restrict__ cells, int *__restrict__ out) {
  cells[threadIdx.x] = 1;
  __syncthreads();
  cells[(threadIdx.x + 1) % blockDim.x] = 2;
  __syncthreads();
  out[threadIdx.x] = cells[threadIdx.x];
}

int main() {
  int *data = filled<int>(300, [](int i) { return i; });
  reverse<<<3, 100>>>(data);
  // CHECK: static: ok
  expect("static", data, 300,
         [](int i) { return i / 100 * 100 + 99 - i % 100; });

  dynamic<<<4, 75, 75 * sizeof(int)>>>(data);
  // CHECK: dynamic: ok
  expect("dynamic", data, 300,
         [](int i) { return i / 75 * 1000 + (i + 1) % 75; });

  double *rotated = zeros<double>(64);
  helpers<<<1, 64>>>(rotated);
  // CHECK: helpers: ok
  expect("helpers", rotated, 64,
         [](int i) { return (i + 2) % 64 + (i + 1) % 64 / 128.0; });

  int *out = zeros<int>(96);
  earlyReturn<<<1, 96>>>(out);
  // CHECK: early return: ok
  expect("early return", out, 96, [](int i) {
    return i < 10 ? 0 : min(i + (i < 20 ? 1 : i < 40 ? 2 : 3), 95);
  });

  votes<<<1, 70>>>(out);
  // CHECK: count, and, or: ok
  expect("count, and, or", out, 70, [](int) { return 70 + 35 + 24 + 5000; });

  restricted<<<1, 96>>>(data, out);
  // CHECK: restrict: ok
  expect("restrict", out, 96, [](int) { return 2; });
}
