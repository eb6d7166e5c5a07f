#include "overlap/Settings.h"
#include "cpu/Host.h"
#include "weft/Process/Fork.h"

#include <algorithm>

using namespace weft::rt;

constexpr uint64_t KiB = 1024, MiB = 1024 * KiB;

static uint64_t plannedCacheBytes(const weft_device_info &Cpu) {
  if (std::optional<uint64_t> Given =
          readSetting("WEFT_PIPELINE_CACHE_KIB", 1, INT32_MAX))
    return *Given * KiB;
  // A small virtual machine is told of a whole server's cache, and shares it.
  return std::min(totalCacheBytes(Cpu),
                  16 * MiB * std::max(Cpu.compute_units, 2U));
}

const OverlapSettings &weft::rt::overlapSettings() {
  return weft::makeOnce([] {
    const weft_device_info &Cpu = *weft_device_get_info(weft_cpu_device());
    uint64_t Cache = plannedCacheBytes(Cpu);
    // A core's own cache holds a slab, and what is prefetched for the next.
    uint64_t Slab = std::min(Cpu.unit_cache_bytes / 2, Cache / 64);
    return new OverlapSettings{
        .Enabled = readSetting("WEFT_PIPELINE", 0, 1) != 0,
        .Threads = Cpu.compute_units,
        .CacheBytes = Cache,
        .LargeLaunchBytes = std::min(Cache / 8, 2 * MiB * Cpu.compute_units),
        .SlabBytes = Slab,
        // No first-level cache has under 32 KiB.
        .PieceBytes = std::min(16 * KiB, 4 * Slab),
        .RunBytes = std::min(16 * KiB, Slab / 8)};
  });
}
