#include "overlap/Settings.h"
#include "cpu/Host.h"
#include "weft/Process/Fork.h"

#include <algorithm>
#include <cstdlib>

using namespace weft::rt;

const OverlapSettings &weft::rt::overlapSettings() {
  return weft::makeOnce([] {
    const weft_device_info &Cpu = *weft_device_get_info(weft_cpu_device());
    uint64_t Cache = readSetting("WEFT_PIPELINE_CACHE_KIB", 1, INT32_MAX)
                         .value_or(totalCacheBytes(Cpu) >> 10)
                     << 10;
    // A core's own cache holds a slab, and what is prefetched for the next.
    uint64_t Slab = std::min(Cpu.unit_cache_bytes / 2, Cache / 64);
    return new OverlapSettings{readSetting("WEFT_PIPELINE", 0, 1) != 0,
                               Cpu.compute_units, Cache, Slab};
  });
}
