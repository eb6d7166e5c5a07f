// What the overlapping of launches takes from the host and the environment.

#ifndef WEFT_RUNTIME_OVERLAP_SETTINGS_H
#define WEFT_RUNTIME_OVERLAP_SETTINGS_H

#include <cstdint>

namespace weft::rt {

struct OverlapSettings {
  bool Enabled;
  unsigned Threads;
  /// All the cache that those threads have.
  uint64_t CacheBytes;
  /// A launch that touches less opens no window.
  uint64_t LargeLaunchBytes;
  /// What one slab of one launch should touch.
  uint64_t SlabBytes;
  /// The same for one piece of a fused launch.
  uint64_t PieceBytes;
  /// The shortest run of memory that the hardware prefetches well.
  uint64_t RunBytes;
};

/// The first call may throw.
const OverlapSettings &overlapSettings();

} // namespace weft::rt

#endif // WEFT_RUNTIME_OVERLAP_SETTINGS_H
