// RUN: weft-nvcc -arch=sm_90 %s -o %t && %t | FileCheck --match-full-lines %s
#include "../Inputs/expect.h"
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

__global__ void tiles(int *out) {
  __shared__ cg::block_tile_memory<192> scratch;
  auto tile = cg::tiled_partition<64>(cg::this_thread_block(scratch));
  int own = threadIdx.x, result = cg::exclusive_scan(tile, 2);
  out[own] = tile.any(own == 100) ? -result : result;
}

// The block's other tile does not come to this one's barriers.
__global__ void alone(int *out) {
  auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  if (tile.meta_group_rank() == 1)
    out[tile.thread_rank()] = tile.shfl(threadIdx.x, 40);
}

__global__ void leaders(int *out, const int *in, float4 *sum) {
  __shared__ int staged[70];
  auto block = cg::this_thread_block();
  cg::memcpy_async(block, staged, in, sizeof staged);
  cg::wait(block);
  auto warp = cg::tiled_partition<32>(block);
  cg::invoke_one(warp, [&] { atomicAdd(sum, make_float4(1, 2, 3, 4)); });
  out[threadIdx.x] = cg::invoke_one_broadcast(
      warp, [&](int by) { return staged[threadIdx.x / 32 + by]; }, 68);
}

int main(int argc, char **) {
  int *out = zeros<int>(192);
  // CHECK: tiles: ok
  // Code for a known size would double the time to compile.
  tiles<<<1, 191 + argc>>>(out);
  expect("tiles", out, 192, [](int i) {
    return i % 64 * (i / 64 == 1 ? -2 : 2);
  });
  // CHECK-NEXT: alone: ok
  alone<<<1, 127 + argc>>>(out);
  expect("alone", out, 64, [](int) { return 104; });
  // CHECK-NEXT: leaders: ok
  // CHECK-NEXT: sums: ok
  float4 *sum = zeros<float4>(1);
  leaders<<<1, 64>>>(out, filled<int>(70, [](int i) { return 3 * i; }), sum);
  expect("leaders", out, 64, [](int i) { return 3 * (i / 32 + 68); });
  expect("sums", &sum->x, 4, [](int i) { return 2 * (i + 1); });
}
