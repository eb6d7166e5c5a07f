// Cooperative groups that are cut from others at run time.
// RUN: %execute
#include "../Inputs/expect.h"
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

__device__ int describe(const cg::coalesced_group &group) {
  return group.thread_rank() + 100 * group.size() +
         10000 * group.meta_group_rank() + 1000000 * group.meta_group_size();
}

// Eleven lanes, in tiles of four.
__global__ void ofCoalesced(int *out, int every) {
  int t = threadIdx.x;
  if (t % every)
    return;
  cg::coalesced_group all = cg::coalesced_threads();
  cg::coalesced_group tile = cg::tiled_partition(all, 4);
  out[t] = describe(tile);
  out[32 + t] = cg::reduce(tile, t, cg::plus<int>());
  out[64 + t] = tile.ballot(t % 2) + 16 * all.match_any(t / 12);
  const cg::thread_group &any = tile;
  cg::thread_group pair = cg::tiled_partition(any, 2);
  out[96 + t] = pair.thread_rank() + 10 * pair.size();
}

__global__ void ofBlock(int *out, int size) {
  cg::thread_group tile = cg::tiled_partition(cg::this_thread_block(), size);
  tile.sync();
  out[threadIdx.x] =
      tile.thread_rank() + 100 * tile.size() + 10000 * cg::this_thread().size();
}

__global__ void byLabel(int *out) {
  int t = threadIdx.x;
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  out[t] = describe(cg::labeled_partition(warp, 7 - t % 4));
  out[32 + t] = describe(cg::binary_partition(warp, t < 5));
}

int main() {
  int *out = zeros<int>(128);
  ofCoalesced<<<1, 32>>>(out, 3);
  // CHECK: ranks: ok
  expect("ranks", out, 32, [](int t) {
    return t % 3 ? 0 : t / 3 % 4 + (t < 24 ? 400 : 300) + t / 12 * 10000 + 3e6;
  });
  // CHECK: sums: ok
  expect("sums", out + 32, 32, [](int t) {
    return t % 3 ? 0 : t < 12 ? 18 : t < 24 ? 66 : 81;
  });
  // CHECK: votes: ok
  expect("votes", out + 64, 32, [](int t) {
    return t % 3 ? 0 : t < 24 ? 10 + 16 * (15 << t / 12 * 4) : 2 + 16 * 0x700;
  });
  // CHECK: pairs: ok
  expect("pairs", out + 96, 32, [](int t) {
    return t % 3 ? 0 : t == 30 ? 10 : t / 3 % 2 + 20;
  });

  ofBlock<<<1, 44>>>(out, 8);
  // CHECK: block: ok
  expect("block", out, 44,
         [](int t) { return t % 8 + (t < 40 ? 800 : 400) + 10000; });

  byLabel<<<1, 32>>>(out);
  // CHECK: labeled: ok
  expect("labeled", out, 32,
         [](int t) { return t / 4 + 800 + t % 4 * 10000 + 4000000; });
  // CHECK: binary: ok
  expect("binary", out + 32, 32,
         [](int t) { return 2000000 + (t < 5 ? t + 10500 : t - 5 + 2700); });
}
