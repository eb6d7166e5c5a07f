// What no rule promises of shared and volatile memory, and every GPU does.
// RUN: %execute
// RUN: weft-nvcc -G -DUNOPTIMIZED %s -o %t && %t | FileCheck --match-full-lines %s
#include "../Inputs/expect.h"

__device__ int before(const int *row, unsigned i) { return row[i - 1]; }

struct Halo {
  int *cells;
  __device__ int &operator[](unsigned i) { return cells[i]; }
};

// Unsigned indices that wrap below zero.
__global__ void wrapping(int *out, unsigned one) {
  __shared__ int grid[3][34], other[34];
  extern __shared__ int loose[];
  unsigned t = threadIdx.x;
  for (unsigned i = t; i < 34; i += 32) {
    for (int row = 0; row < 3; ++row)
      grid[row][i] = 100 * row + i;
    loose[i] = 1000 + i;
    other[i] = 2000 + i;
  }
  __syncthreads();
  int (*middle)[34] = grid + 1;
  out[t] = middle[t % 2 - one][t];
  out[32 + t] = before(loose + 1, t);
  Halo halo = {other + 2};
  auto read = [&](unsigned i) { return halo[i - 2]; };
  // Unoptimized, nothing shows that this pointer is to shared memory.
#ifdef UNOPTIMIZED
  out[64 + t] = halo.cells[int(t) - 2];
#else
  out[64 + t] = read(t);
#endif
  size_t wide = t - one;
  out[96 + t] = loose[wide + 2];
  int *sides[2] = {loose + 1, other + 1};
  out[128 + t] = sides[t % 2 * one][int(t - one)];
}

__device__ int slowly(const int *data, int count) {
  int sum = 0;
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    sum += data[i];
  return sum;
}

// All read a result, and then reuse its array with no barrier between.
__global__ void reuse(const int *ones, int *out, int count, int at) {
  extern __shared__ int cells[];
  int t = threadIdx.x;
  cells[t] = t + 7;
  __syncthreads();
  int first = cells[0], chosen = cells[at];
  cells[t] = slowly(ones, count) + first * chosen;
  __syncthreads();
  out[t] = cells[127 - t];
}

// The next round's value is written before this round has a second barrier.
__global__ void rounds(const int *ones, int *out, int count, int rounds) {
  __shared__ int slot;
  int sum = 0;
  for (int round = 1; round <= rounds; ++round) {
    if (threadIdx.x == 0)
      slot = round;
    __syncthreads();
    int factor = slot;
    sum += factor * slowly(ones + round, count);
  }
  out[threadIdx.x] = sum;
}

__device__ int sumOfBlock(int value) {
  __shared__ int partial[32];
  int lane = threadIdx.x % 32;
  for (int by = 16; by; by /= 2)
    value += __shfl_xor_sync(~0u, value, by);
  if (lane == 0)
    partial[threadIdx.x / 32] = value;
  __syncthreads();
  value = lane < blockDim.x / 32 ? partial[lane] : 0;
  for (int by = 16; by; by /= 2)
    value += __shfl_xor_sync(~0u, value, by);
  return value;
}

// The second sum overwrites what each warp reads of the first.
__global__ void twoSums(const int *ones, int *out, int count) {
  int first = sumOfBlock(threadIdx.x);
  out[threadIdx.x] = first + sumOfBlock(slowly(ones, count));
}

// A warp scans in place, through a volatile pointer to global memory.
__global__ void scan(volatile int *data) {
  int lane = threadIdx.x % 32;
  volatile int *own = data + threadIdx.x / 32 * 48 + 16 + lane;
  for (int by = 1; by < 32; by *= 2)
    *own = *own + own[-by];
}

int main() {
  int *out = zeros<int>(160);
  wrapping<<<1, 32, 34 * sizeof(int)>>>(out, 1);
  // CHECK: rows: ok
  expect("rows", out, 32, [](int t) { return t % 2 * 100 + t; });
  // CHECK: helper: ok
  expect("helper", out + 32, 32, [](int t) { return 1000 + t; });
  // CHECK: struct: ok
  expect("struct", out + 64, 32, [](int t) { return 2000 + t; });
  // CHECK: size_t: ok
  expect("size_t", out + 96, 32, [](int t) { return 1001 + t; });
  // CHECK: table: ok
  expect("table", out + 128, 32, [](int t) { return 1000 + t % 2 * 1000 + t; });

  int *ones = filled<int>(12800, [](int) { return 1; });
  reuse<<<1, 128, 128 * sizeof(int)>>>(ones, out, 12800, 3);
  // CHECK: reuse: ok
  expect("reuse", out, 128, [](int) { return 170; });
  rounds<<<1, 128>>>(ones, out, 6400, 3);
  // CHECK: rounds: ok
  expect("rounds", out, 128, [](int) { return 300; });
  twoSums<<<1, 128>>>(ones, out, 12800);
  // CHECK: two sums: ok
  expect("two sums", out, 128, [](int) { return 8128 + 12800; });

  int *data = filled<int>(96, [](int i) { return i % 48 >= 16; });
  scan<<<1, 64>>>(data);
  // CHECK: volatile scan: ok
  expect("volatile scan", data, 96, [](int i) { return max(i % 48 - 15, 0); });
}
