// The kernel that runs a fused schedule. Nothing here needs a driver.

#ifndef WEFT_RUNTIME_CUDA_DISPATCHER_H
#define WEFT_RUNTIME_CUDA_DISPATCHER_H

#include "weft/gpu_code.h"

#include <span>
#include <string>
#include <vector>

namespace weft::rt::cuda {

constexpr const char *DispatcherEntry = "weft_dispatch";

/// The dispatcher's one parameter: addresses on the device, but for the last.
struct DispatcherArgs {
  /// The vectors of Claims.
  const void *Starts, *Steps, *Waits;
  /// An argument block for each grid, and a weft_geometry for each workset.
  const void *ArgBlocks, *Geometries;
  /// The next claim, and then the counters. All start at 0.
  void *Counters;
  uint32_t ArgBlockStride, ClaimCount;
};

/// The texts that link into a dispatcher whose grid N runs \p Tasks[N].
std::vector<std::string>
writeDispatcher(std::span<const weft_gpu_code *const> Tasks);

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_DISPATCHER_H
