#include "cuda/Grid.h"

#include <gtest/gtest.h>

using namespace weft::rt::cuda;

namespace {

struct Range {
  Range(std::array<uint64_t, 3> Global, std::array<uint64_t, 3> Local) {
    for (int D = 0; D < 3; ++D) {
      Geometry.global_size[D] = Global[D];
      Geometry.local_size[D] = Local[D];
      Geometry.num_groups[D] = All.end[D] =
          (Global[D] + Local[D] - 1) / Local[D];
    }
  }
  weft_geometry Geometry = {};
  weft_group_range All = {};
};

} // namespace

static weft_gpu_code code(weft_gpu_mapping Mapping, uint32_t Flags,
                          uint32_t Chunk = 1) {
  return {
      .flags = Flags, .mapping = Mapping, .tile = {Chunk, 1, 1}, .spread = 1};
}

TEST(Grid, SmallGroupsOfFreeItemsAreMerged) {
  Range R({1 << 20, 1, 1}, {1, 1, 1});
  weft_gpu_code Code = code(WEFT_MAPPING_DIRECT, WEFT_GPU_FREE_ITEMS, 4);
  Shape Block = chooseBlock(Code, R.Geometry, R.All, 100);
  EXPECT_EQ(Block, (Shape{256, 1, 1}));
  EXPECT_EQ(chooseGrid(Code, R.Geometry, R.All, Block, 8), (Shape{1024, 1, 1}));
}

TEST(Grid, BlocksFollowTheShapeOfTheRange) {
  weft_gpu_code Code = code(WEFT_MAPPING_DIRECT, WEFT_GPU_FREE_ITEMS);
  auto Choose = [&](std::array<uint64_t, 3> Global) {
    Range R(Global, {1, 1, 1});
    return chooseBlock(Code, R.Geometry, R.All, 100);
  };
  EXPECT_EQ(Choose({4096, 4096, 1}), (Shape{32, 8, 1}));
  EXPECT_EQ(Choose({2, 1 << 20, 1}), (Shape{2, 128, 1}));
  EXPECT_EQ(Choose({1, 1, 1 << 20}), (Shape{1, 1, 64}));
  EXPECT_EQ(Choose({9600, 1, 1}), (Shape{16, 1, 1}));
}

TEST(Grid, AGroupIsARowOfThreads) {
  Range R({20, 30, 400}, {2, 3, 100});
  EXPECT_EQ(chooseBlock(code(WEFT_MAPPING_DIRECT, 0), R.Geometry, R.All, 100),
            (Shape{600, 1, 1}));
}

TEST(Grid, ALoopingGridIsResidentAndEven) {
  Range R({1001 * 64, 1, 1}, {64, 1, 1});
  EXPECT_EQ(chooseGrid(code(WEFT_MAPPING_GRID_STRIDE, 0), R.Geometry, R.All,
                       {64, 1, 1}, 1000),
            (Shape{501, 1, 1}));
}

TEST(Grid, DirectRangesAreCutToTheHardwareLimits) {
  Range R({4, 70000, 70000}, {4, 1, 1});
  EXPECT_FALSE(fitsOneGrid(R.Geometry));
  EXPECT_EQ(
      cutForGrids(code(WEFT_MAPPING_CHUNKED, 0), R.Geometry, R.All).size(), 1u);
  uint64_t Groups = 0;
  for (const weft_group_range &Part :
       cutForGrids(code(WEFT_MAPPING_DIRECT, 0), R.Geometry, R.All)) {
    uint64_t Y = Part.end[1] - Part.begin[1], Z = Part.end[2] - Part.begin[2];
    EXPECT_LE(std::max(Y, Z), 65535u);
    Groups += Y * Z;
  }
  EXPECT_EQ(Groups, 70000ull * 70000);
}
