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
  /// What one slab of one launch should touch.
  uint64_t SlabBytes;
};

/// The first call may throw.
const OverlapSettings &overlapSettings();

} // namespace weft::rt

#endif // WEFT_RUNTIME_OVERLAP_SETTINGS_H
