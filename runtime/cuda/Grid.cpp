#include "Grid.h"
#include "Arithmetic.h"

#include <algorithm>
#include <bit>

namespace weft::rt::cuda {

static constexpr uint64_t MaxGrid[3] = {0x7fffffff, 0xffff, 0xffff};
/// Enough that starting blocks is never the bottleneck, and few enough that any
/// number of registers fits.
static constexpr uint32_t BlockThreads = 256;
/// With fewer, some units would have much more to do than others.
static constexpr uint32_t BlocksPerUnit = 8;
/// A launch too small for the device gains by spreading, even in half warps.
static constexpr uint32_t FewestThreads = 16;
static constexpr uint32_t MaxBlockDepth = 64;

static bool hasFreeItems(const weft_gpu_code &Code) {
  return Code.flags & WEFT_GPU_FREE_ITEMS;
}

/// The threads, or the blocks, that the range has a tile for.
static uint64_t countTiles(const weft_gpu_code &Code,
                           const weft_geometry &Geometry,
                           const weft_group_range &Groups, int Dim) {
  uint64_t Units = Groups.end[Dim] - Groups.begin[Dim];
  if (hasFreeItems(Code)) {
    uint64_t Local = Geometry.local_size[Dim];
    Units = std::min(Units * Local,
                     Geometry.global_size[Dim] - Groups.begin[Dim] * Local);
  }
  return divideCeil(Units, Code.tile[Dim]) * (Dim == 0 ? Code.spread : 1);
}

/// The most groups that one grid surely covers, whatever its blocks are like.
static uint64_t maxGroups(const weft_geometry &Geometry, bool FreeItems,
                          int Dim) {
  return MaxGrid[Dim] / (FreeItems ? Geometry.local_size[Dim] : 1);
}

bool fitsOneGrid(const weft_geometry &Geometry) {
  for (int Dim = 0; Dim < 3; ++Dim)
    if (Geometry.num_groups[Dim] > maxGroups(Geometry, /*FreeItems=*/true, Dim))
      return false;
  return true;
}

std::vector<weft_group_range> cutForGrids(const weft_gpu_code &Code,
                                          const weft_geometry &Geometry,
                                          const weft_group_range &Groups) {
  std::vector<weft_group_range> Parts = {Groups};
  if (Code.mapping != WEFT_MAPPING_DIRECT)
    return Parts;
  for (int Dim = 0; Dim < 3; ++Dim) {
    uint64_t Most = maxGroups(Geometry, hasFreeItems(Code), Dim);
    // The rest of a part that is too long is appended, and cut in its turn.
    for (size_t I = 0; I < Parts.size(); ++I) {
      weft_group_range Rest = Parts[I];
      if (Rest.end[Dim] - Rest.begin[Dim] <= Most)
        continue;
      Parts[I].end[Dim] = Rest.begin[Dim] += Most;
      Parts.push_back(Rest);
    }
  }
  return Parts;
}

Shape chooseBlock(const weft_gpu_code &Code, const weft_geometry &Geometry,
                  const weft_group_range &Groups, uint32_t Units) {
  if (Code.block[0])
    return {Code.block[0], Code.block[1], Code.block[2]};

  if (!hasFreeItems(Code))
    return {uint32_t(rt::volume(Geometry.local_size)), 1, 1};

  uint64_t Needed = 1;
  for (int Dim = 0; Dim < 3; ++Dim)
    Needed =
        saturatingMultiply(Needed, countTiles(Code, Geometry, Groups, Dim));
  uint32_t Threads = std::bit_floor(std::clamp<uint64_t>(
      Needed / Units / BlocksPerUnit, FewestThreads, BlockThreads));
  auto Fit = [&](int Dim, uint64_t Most) {
    return uint32_t(
        std::bit_ceil(std::min(countTiles(Code, Geometry, Groups, Dim), Most)));
  };
  // A warp lies along a row, and the rows of a block are neighbours, which in a
  // stencil or a matrix product read the same memory.
  uint32_t Warp = Fit(0, std::min<uint32_t>(Threads, WEFT_GPU_WARP_SIZE));
  uint32_t Y = Fit(1, Threads / Warp);
  uint32_t X = Fit(0, Threads / Y);
  return {X, Y, Fit(2, std::min(Threads / (X * Y), MaxBlockDepth))};
}

Shape chooseGrid(const weft_gpu_code &Code, const weft_geometry &Geometry,
                 const weft_group_range &Groups, const Shape &Block,
                 uint32_t Resident) {
  Shape Grid;
  for (int Dim = 0; Dim < 3; ++Dim) {
    uint64_t Blocks = divideCeil(countTiles(Code, Geometry, Groups, Dim),
                                 hasFreeItems(Code) ? Block[Dim] : 1);
    if (Code.mapping != WEFT_MAPPING_DIRECT) {
      uint64_t Steps = divideCeil(Blocks, Resident);
      Blocks = divideCeil(Blocks, Steps);
      Resident /= Blocks;
    }
    Grid[Dim] = Blocks;
  }
  return Grid;
}

} // namespace weft::rt::cuda
