// RUN: %execute
#include "../Inputs/expect.h"

constexpr int threads = 50 * 100;

__global__ void update(int *i, unsigned *u, unsigned long long *l, float *f,
                       double *d) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&i[0], t);
  atomicSub(&i[1], 2);
  atomicMin(&i[2], 7 - t);
  atomicMax(&i[3], t - 7);
  atomicAdd(&i[4], atomicExch(&i[5], 1));
  atomicInc(&u[0], 6);
  atomicDec(&u[1], 6);
  atomicOr(&u[2], 1u << t % 20);
  atomicXor(&u[3], unsigned(t) * t);
  atomicAnd(&u[4], ~(1u << t % 5));
  atomicMax(&u[5], 0x80000000u + t);
  atomicAdd(&l[0], 1ull << 32);
  unsigned long long seen = 0, old;
  while ((old = atomicCAS(&l[1], seen, seen + 3)) != seen)
    seen = old;
  atomicAdd(f, 0.5f);
  atomicAdd(d, t * 0.25);
}

__global__ void histogram(int *counts) {
  __shared__ int bins[10];
  if (threadIdx.x < 10)
    bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd_block(&bins[threadIdx.x * threadIdx.x % 10], 1);
  __syncthreads();
  if (threadIdx.x < 10)
    atomicAdd(&counts[threadIdx.x], bins[threadIdx.x]);
}

// The last block to finish adds up what the others left.
__device__ unsigned finished;
__global__ void lastBlock(volatile int *partial) {
  if (threadIdx.x != 0)
    return;
  partial[blockIdx.x] = blockIdx.x;
  __threadfence();
  if (atomicInc(&finished, gridDim.x) == gridDim.x - 1)
    for (int b = 1; b < gridDim.x; ++b)
      partial[0] = partial[0] + partial[b];
}

int main() {
  int *i = zeros<int>(6);
  unsigned *u = filled<unsigned>(6, [](int n) { return n == 4 ? ~0u : 0; });
  auto *l = zeros<unsigned long long>(2);
  float *f = zeros<float>(1);
  double *d = zeros<double>(1);
  update<<<50, 100>>>(i, u, l, f, d);

  const int sum = threads * (threads - 1) / 2;
  unsigned squares = 0;
  for (unsigned t = 0; t < threads; ++t)
    squares ^= t * t;
  const int ints[] = {sum,         -2 * threads, 8 - threads,
                      threads - 8, threads - 1,  1};
  const unsigned words[] = {threads % 7, 7 - threads % 7,      0xfffff, squares,
                            ~31u,        0x7fffffffu + threads};
  // CHECK: int: ok
  expect("int", i, 6, [&](int n) { return ints[n]; });
  // CHECK: unsigned: ok
  expect("unsigned", u, 6, [&](int n) { return words[n]; });
  // CHECK: 64 bits: ok
  expect("64 bits", l, 2, [](int n) { return threads * (n ? 3 : 1ull << 32); });
  // CHECK: float: ok
  expect("float", f, 1, [](int) { return threads / 2; });
  // CHECK: double: ok
  expect("double", d, 1, [=](int) { return sum * 0.25; });

  int *counts = zeros<int>(10);
  histogram<<<7, 100>>>(counts);
  const int perTen[] = {1, 2, 0, 0, 2, 1, 2, 0, 0, 2};
  // CHECK: shared: ok
  expect("shared", counts, 10, [&](int n) { return 70 * perTen[n]; });

  int *partial = zeros<int>(200);
  lastBlock<<<200, 32>>>(partial);
  // CHECK: fence: ok
  expect("fence", partial, 1, [](int) { return 199 * 100; });
}
