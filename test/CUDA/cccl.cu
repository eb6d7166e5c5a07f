// NVIDIA's own headers, as Debian has them. The algorithms for a whole device
// take long to compile, so `tools/bench/bench.py thrust` checks those.
// RUN: weft-nvcc -arch=sm_80 %s -o %t && %t | FileCheck --match-full-lines %s
#include "Inputs/expect.h"
#include <cub/block/block_scan.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <thrust/complex.h>
#include <thrust/execution_policy.h>
#include <thrust/tabulate.h>

__global__ void scan(int *data) {
  using Scan = cub::BlockScan<int, 128, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  Scan(storage).ExclusiveSum(data[threadIdx.x], data[threadIdx.x]);
}

__global__ void meet(int *out, cuda::atomic<int> *arrivals) {
  using Barrier = cuda::barrier<cuda::thread_scope_block>;
  __shared__ __align__(8) char bytes[sizeof(Barrier)];
  auto *barrier = reinterpret_cast<Barrier *>(bytes);
  if (threadIdx.x == 0)
    init(barrier, blockDim.x);
  __syncthreads();
  arrivals->fetch_add(1);
  barrier->arrive_and_wait();
  out[threadIdx.x] = arrivals->load() + __builtin_hypotf(out[threadIdx.x], 0);
}

int main() {
  int *data = zeros<int>(1000);
  // CHECK: tabulate: ok
  thrust::tabulate(thrust::device, data, data + 1000, [] __device__(int i) {
    return int(thrust::abs(thrust::complex<float>(3 * i, 4 * i)) + 0.5f);
  });
  expect("tabulate", data, 1000, [](int i) { return 5 * i; });
  // CHECK-NEXT: scan: ok
  scan<<<1, 128>>>(data);
  expect("scan", data, 128, [](int i) { return 5 * i * (i - 1) / 2; });
  // CHECK-NEXT: barrier: ok
  meet<<<1, 64>>>(data, reinterpret_cast<cuda::atomic<int> *>(zeros<int>(1)));
  expect("barrier", data, 64, [](int i) { return 64 + 5 * i * (i - 1) / 2; });
}
