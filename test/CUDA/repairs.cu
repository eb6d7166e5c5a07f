// What nvcc only warns of, and is an error to Clang whatever its options.
// RUN: weft-nvcc %s -o %t -Xcompiler -fconserve-stack,-fschedule-insns2 \
// RUN:   -Xcompiler -std=c99 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NOTE --implicit-check-not=warning:
// RUN: %t | FileCheck --match-full-lines %s
// RUN: not weft-nvcc -c -DBROKEN %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BROKEN --implicit-check-not=error:
// RUN: weft run %s --kernel quote --global 1 | grep -xF 'k<< <1, 1>> >();'

// NOTE-DAG: note: ignoring the option '-fconserve-stack'
// NOTE-DAG: launch.cuh:3: note: reading '<< <' and '>> >' as a launch

#include "Inputs/expect.h"

template <class T> __global__ void increment(T *out) { ++out[threadIdx.x]; }
#include "Inputs/launch.cuh"

__global__ void pragmas(int *out, int n) {
// NOTE-DAG: repairs.cu:[[#@LINE+1]]: note: ignoring this #pragma
#pragma unroll
  int sum = 0;
#pragma unroll - 1
  for (int i = 0; i < n; ++i)
    sum += i;
#pragma unroll
#pragma unroll 2
  for (int i = 0; i < n; ++i)
    sum += i;
#pragma unroll
  if (n)
    sum += n;
  out[threadIdx.x] = sum;
}

template <class T> struct Pair {
  __host__ __device__ Pair(T first = 0, T second = 0);
  __device__ T sum() const;
  T first, second;
};
template <class T>
Pair<T>::Pair(T first, T second) : first(first), second(second) {}
// NOTE-DAG: repairs.cu:[[#@LINE+1]]: note: taking this definition as
template <class T> T Pair<T>::sum() const { return first + second; }

int twice(int);
// NOTE-DAG: repairs.cu:[[#@LINE+1]]: note: taking this function as
__host__ __device__ int twice(int n) { return 2 * n; }
__global__ void spaces(int *out) {
  out[threadIdx.x] = twice(Pair<int>(threadIdx.x, 1).sum());
}

template <class T> __global__ void constructors(int *out) {
  // NOTE-DAG: repairs.cu:[[#@LINE+1]]: note: running no constructor
  static __shared__ Pair<T> a[4], b[2][2];
  __shared__ dim3 size;
  int t = threadIdx.x;
  a[t] = Pair<T>(t, 10);
  b[t / 2][t % 2] = Pair<T>(100, 0);
  if (t == 0)
    size = blockDim;
  __syncthreads();
  out[t] +=
      a[3 - t].sum() + b[1][1].first + 1000 * size.x + sizeof(a) / sizeof(*a);
}

// NOTE-DAG: repairs.cu:[[#@LINE+1]]: note: compiling this function
__host__ __device__ int onlyHostCalls(const char *text) { return atoi(text); }

template <class Index> __device__ int across(Index index) { return index.x; }
__device__ int acrossBlock(const uint3 &index) { return index.x; }
template <class Index>
__device__ __noinline__ int byReference(const Index &index) {
  return index.x;
}
__host__ __device__ int thread() { return threadIdx.x; }

__global__ void locals(int *out) {
  // NOTE-DAG: repairs.cu:[[#@LINE+1]]: note: taking this variable as
  __device__ __shared__ int cells[4];
  const int table[] = {10, 20, 30, 40};
  auto index = threadIdx;
  cells[index.x] =
      table[across(threadIdx)] + acrossBlock(blockDim) + byReference(gridDim);
  __syncthreads();
  // NOTE-DAG: repairs.cu:[[#@LINE+1]]: note: taking the low bits
  out[thread()] = cells[3 - thread()] + ((int)(out + thread()) & 15);
}

// The repair of one instance must not change another.
template <class T> T *advance(T *start, int count) { return start + count; }

// A lambda copies no shared variable, repaired or not.
__global__ void captures(int *out) {
  __shared__ Pair<int> pair;
  pair.first = 1;
  auto read = [=] { return pair.first; };
  pair.first = 2;
  *out = read();
}

struct Staging {
  int count, slots[4];
};
// NOTE-DAG: repairs.cu:[[#@LINE+1]]: note: laying this variable over
extern __shared__ Staging staging;
__global__ void overlays(int *out) {
  extern __shared__ int words[5], unsized[];
  int lane;
  // NOTE-DAG: repairs.cu:[[#@LINE+1]]: note: reading '%' before a name
  asm("{ .reg .u32 %lane; mov.u32 %lane, %laneid;"
      "  add.u32 %0, %lane, %%laneid; }"
      : "=r"(lane));
  staging.slots[threadIdx.x] = lane;
  __syncthreads();
  out[threadIdx.x] = words[4 - threadIdx.x] + unsized[2] + sizeof words;
}

// NOTE-DAG: repairs.cu:[[#@LINE+1]]: note: taking this deduction guide
__host__ Pair(const char *) -> Pair<const char *>;
static_assert(sizeof(Pair("text")) == 2 * sizeof(char *));

// clang-format off
#define LAUNCH(kernel, argument) kernel << <1, 1 >> >(argument)
__global__ void quote() { printf("k<< <1, 1>> >();\n"); }
// clang-format on

#ifdef BROKEN
__global__ void typed() {
  // BROKEN: repairs.cu:[[#@LINE+1]]:24: error: initialization is not supported
  __shared__ Pair<int> pair;
  decltype(pair) copy = pair;
}

__global__ void initialized() {
  // BROKEN: repairs.cu:[[#@LINE+1]]:18: error: initialization is not supported
  __shared__ int count = 1;
}
#endif

int main() {
  int *out = zeros<int>(4);
  launchTwice(out);
  // CHECK: chevrons: ok
  expect("chevrons", out, 4, [](int) { return 2; });
  // clang-format off
  pragmas << <1, 4 >> >(out, 5);
  // clang-format on
  // CHECK: pragmas: ok
  expect("pragmas", out, 4, [](int) { return 25; });
  spaces<<<1, 4>>>(out);
  // CHECK: spaces: ok
  expect("spaces", out, 4, [](int t) { return twice(t + 1); });

  void *bytes = out;
  // NOTE-DAG: repairs.cu:[[#@LINE+1]]: note: counting in bytes
  MUST(cudaMemset(bytes + 2 * sizeof(int), 0, 2 * sizeof(int)));
  // CHECK: void pointers: ok
  expect("void pointers", static_cast<int *>(bytes + 8 - 4), 3,
         [](int i) { return i ? 0 : 4; });

  MUST(cudaMemset(out, 0, 4 * sizeof(int)));
  constructors<int><<<1, 4>>>(out);
  constructors<double><<<1, 4>>>(out);
  // CHECK: constructors: ok
  expect("constructors", out, 4, [](int t) { return 2 * (4117 - t); });

  int count = onlyHostCalls("4");
  // NOTE-DAG: repairs.cu:[[#@LINE+1]]: note: filling this
  int cleared[count] = {0};
  locals<<<1, 4>>>(out);
  // CHECK: locals: ok
  expect("locals", out, 4, [&](int t) { return 45 - 6 * t + cleared[t]; });

  // CHECK: instances: 8 2
  printf("instances: %d %d\n", int((char *)advance(bytes, 8) - (char *)out),
         int(advance(out, 2) - out));
  LAUNCH(captures, out);
  // CHECK: captures: ok
  expect("captures", out, 1, [](int) { return 2; });
  overlays<<<1, 4, sizeof(Staging)>>>(out);
  // CHECK: overlays: ok
  expect("overlays", out, 4, [](int t) { return 2 * (3 - t) + 22; });
  // clang-format off
  quote<<<1, 1>> >();
  // CHECK: k<< <1, 1>> >();
  // clang-format on
  MUST(cudaDeviceSynchronize());
#ifdef BROKEN
  // BROKEN: repairs.cu:[[#@LINE+1]]:3: error: use of undeclared
  missing();
#endif
}
