// What nvcc accepts and programs therefore do, though Clang alone would not.
// RUN: weft-nvcc -O2 -arch=sm_35 -DN=8 -DREAL=float -Wno-return-type %s \
// RUN:   -o %t 2>&1 | not grep -v "note: reading '<< <'"
// RUN: %t | FileCheck --match-full-lines %s

#include "Inputs/expect.h"
#include <algorithm>
#include <complex>
#include <iostream>
#include <limits>
#include <random>
#include <vector>
using namespace std;

// Stand-ins for what older GPUs lack.
#if __CUDA_ARCH__ < 600
__device__ double atomicAdd(double *p, double v) { return *p += 2 * v; }
template <class U> __device__ U __ldg(const U *p) { return *p; }
__device__ double __shfl_down(double v, int, int = 32) { return v; }
#endif
__host__ __device__ inline float max(float a, float b) { return a + b; }
inline __host__ __device__ float2 make_float2(float v) {
  return make_float2(v, v);
}
inline __host__ __device__ int2 min(int2 a, int2) { return a; }

struct Cell {
  int value;
  __device__ Cell() {}
};

template <class U> struct SharedMemory {
  __device__ operator U *() {
    extern __shared__ int raw[];
    return (U *)raw;
  }
};

__global__ void habits(double *out, const int *in, size_t n) {
  __shared__ Cell cells[N];
  REAL *scratch = SharedMemory<REAL>();
  register int t = threadIdx.x;
  int narrowed[] = {threadIdx.x, n};
  cells[t].value = scratch[t] = narrowed[0];
  __syncthreads();
  out[0] = __ldg(in) + cells[3].value + scratch[2];
  out[1] = max(1.0f, 2.0f) + min(3, 4) + std::max(5, 6) + min(n, size_t(9));
  out[2] = sqrt(16) + pow(2, 3) + pow(2.0f, 2) + fabs(-1) + abs(-1.5) +
           fmax(1.0f, 2.0);
  out[3] = std::sqrt(4.0f) + std::floor(2.5) +
           (numeric_limits<int>::max() == INT_MAX) + __any(t == 1) +
           __shfl(t, 2);
  out[4] = (complex<float>(1, 2) * complex<float>(3, 4)).imag();
  if (t == 0)
    atomicAdd(&out[5], 4.0);
#if __CUDA_ARCH__ == 350
  out[6] = 1;
#endif
  // A GPU converts to the nearest value in range, and ignores a stray read.
  out[7] = (unsigned)(float)-in[0] + in[-1] + in[1];
}

int forgetsToReturn(char *text) {
  cout << text << min(1, 2) << max(3.0, 4.0) << rsqrtf(0.25f) << endl;
}

int main() {
  // CHECK: host 142
  forgetsToReturn("host ");
  double *out;
  MUST(cudaMallocManaged(&out, N * sizeof(double)));
  // clang-format off
  habits << <1, N, N * sizeof(REAL) >> >(out, filled<int>(1, [](int) { return 7; }), 8);
  // clang-format on
  const vector<double> want = {12, 20, 20.5, 8, 10, 8, 1, 0};
  // CHECK: habits: ok
  expect("habits", out, N, [&](int i) { return want[i]; });
}
