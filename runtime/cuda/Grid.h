// The physical grid on which mapped code runs a range of groups. Nothing here
// needs a driver.

#ifndef WEFT_RUNTIME_CUDA_GRID_H
#define WEFT_RUNTIME_CUDA_GRID_H

#include "weft/gpu_code.h"

#include <array>
#include <vector>

namespace weft::rt::cuda {

using Shape = std::array<uint32_t, 3>;

inline uint32_t volume(const Shape &S) { return S[0] * S[1] * S[2]; }

/// Whether one grid of the direct mapping is sure to reach all of the launch.
bool fitsOneGrid(const weft_geometry &Geometry);

/// Cuts \p Groups into parts that one grid each can run: just itself, unless
/// the mapping is direct and the hardware's grids are too small.
std::vector<weft_group_range> cutForGrids(const weft_gpu_code &Code,
                                          const weft_geometry &Geometry,
                                          const weft_group_range &Groups);

/// The block that the code demands. Failing that, one whose rows the range
/// fills, and which is small enough to give each of the device's \p Units some.
Shape chooseBlock(const weft_gpu_code &Code, const weft_geometry &Geometry,
                  const weft_group_range &Groups, uint32_t Units);

/// Covers the range if the mapping is direct. Otherwise it has no more than
/// \p Resident blocks, with shares that are as even as can be.
Shape chooseGrid(const weft_gpu_code &Code, const weft_geometry &Geometry,
                 const weft_group_range &Groups, const Shape &Block,
                 uint32_t Resident);

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_GRID_H
