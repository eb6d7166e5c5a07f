// RUN: %execute
#include "../Inputs/expect.h"
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuComplex.h>
#include <cuda.h>
#include <cuda_fp16.h>
#include <cuda_profiler_api.h>
#include <device_launch_parameters.h>
#include <math_constants.h>

namespace cg = cooperative_groups;

__device__ int sumOver(cg::thread_group group, int *cells, int value) {
  int rank = group.thread_rank();
  for (int step = group.size() / 2; step > 0; step /= 2) {
    cells[rank] = value;
    group.sync();
    if (rank < step)
      value += cells[rank + step];
    group.sync();
  }
  return rank == 0 ? value : 0;
}

__global__ void groups(int *out) {
  __shared__ int cells[64];
  cg::thread_block block = cg::this_thread_block();
  int t = block.thread_rank();
  out[t] = sumOver(block, cells, t);
  cg::sync(block);
  out[64 + t] = sumOver(cg::tiled_partition(block, 16), cells + t / 16 * 16, t);

  cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
  out[128 + t] =
      cg::reduce(tile, t, cg::plus<int>()) + 1000 * tile.meta_group_rank();
  out[192 + t] = cg::exclusive_scan(tile, 2) + 100 * tile.ballot(t % 8 == 2);
  if (t % 4 == 1) {
    cg::coalesced_group active = cg::coalesced_threads();
    out[256 + t] =
        active.shfl(t, 2) + 100 * active.thread_rank() + 1000 * active.size();
  }
}

__global__ void halves(float *out, const __half *in) {
  int t = threadIdx.x;
  half2 pair = __hfma2(__half2half2(in[t]), __floats2half2_rn(2, 3),
                       __float2half2_rn(1));
  __half sum = __low2half(pair) + __high2half(pair);
  sum += hsqrt(__float2half(4));
  // 2049 is the first integer that a half cannot hold.
  out[t] = __half2float(__shfl_xor_sync(~0u, sum, 1)) +
           __half2float(__int2half_rn(2049));
}

__global__ void complexes(double *out) {
  cuDoubleComplex z = make_cuDoubleComplex(3, 4);
  cuDoubleComplex square = cuCmul(z, z);
  out[0] = cuCreal(square);
  out[1] = cuCabs(cuConj(z));
  out[2] = round(cuCimag(cuCdiv(square, z)) + CUDART_PI);
}

int main() {
  int *out = zeros<int>(320);
  groups<<<1, 64>>>(out);
  // CHECK: block: ok
  expect("block", out, 64, [](int t) { return t ? 0 : 2016; });
  // CHECK: dynamic tile: ok
  expect("dynamic tile", out + 64, 64,
         [](int t) { return t % 16 ? 0 : 16 * t + 120; });
  // CHECK: reduce: ok
  expect("reduce", out + 128, 64, [](int t) { return t / 8 * 1064 + 28; });
  // CHECK: scan: ok
  expect("scan", out + 192, 64, [](int t) { return t % 8 * 2 + 400; });
  // CHECK: coalesced: ok
  expect("coalesced", out + 256, 64, [](int t) {
    return t % 4 == 1 ? t / 32 * 32 + 9 + t % 32 / 4 * 100 + 8000 : 0;
  });

  float *floats = zeros<float>(32);
  halves<<<1, 32>>>(
      floats, filled<__half>(32, [](int i) { return __float2half(i / 2.0f); }));
  // CHECK: half: ok
  expect("half", floats, 32, [](int t) { return 2.5f * (t ^ 1) + 4 + 2048; });

  double *doubles = zeros<double>(3);
  complexes<<<1, 1>>>(doubles);
  // CHECK: complex: ok
  expect("complex", doubles, 3, [](int i) {
    return i == 0 ? -7 : i == 1 ? 5 : 7;
  });
}
