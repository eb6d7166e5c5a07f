#include "Geometry.h"
#include "Arithmetic.h"
#include "Device.h"

#include <algorithm>
#include <bit>
#include <cinttypes>
#include <numeric>

using namespace weft::rt;

/// A divisor of \p Size up to \p Limit. Each distinct local size may cost a
/// compilation, so a power of two wins if it is at least \p Enough.
static uint64_t chooseDivisor(uint64_t Size, uint64_t Limit, uint64_t Enough) {
  uint64_t PowerOfTwo = std::gcd(Size, std::bit_floor(Limit));
  if (PowerOfTwo >= Enough)
    return PowerOfTwo;
  uint64_t Divisor = std::min(Size, Limit);
  while (Size % Divisor)
    --Divisor;
  return Divisor;
}

/// The choice always divides the range, since many kernels assume so.
static void chooseLocalSize(const weft_device_info &Device, weft_geometry &G) {
  bool IsCpu = Device.kind == WEFT_DEVICE_CPU;
  uint64_t Lanes = IsCpu ? 16 : Device.unit.warp_size;
  // Groups are as large as leaves every unit several to balance with.
  uint64_t Share = volume(G.global_size) / (8 * Device.compute_units);
  uint64_t Items = std::clamp<uint64_t>(std::bit_floor(Share), 4 * Lanes,
                                        IsCpu ? 1024 : 256);
  if (volume(G.global_size) < Items * Device.compute_units)
    Items = Lanes;
  Items = std::min<uint64_t>(Items, Device.max_group_items);

  // A CPU runs several rows in one step, so leave room for them.
  bool HasRows = IsCpu && G.global_size[1] > 1;
  uint64_t Width = HasRows ? std::max(Items / 8, std::min(Items, 4 * Lanes))
                           : std::min<uint64_t>(Items, 256);
  uint64_t *Local = G.local_size;
  Local[0] = chooseDivisor(G.global_size[0], Width, Lanes);
  // An awkward row is better taken in long pieces than in tiny ones.
  if (Local[0] < Lanes)
    Local[0] = chooseDivisor(G.global_size[0], Items, Lanes);
  for (int D = 1; D != 3; ++D) {
    uint64_t Used = volume(G.local_size);
    uint64_t Room = std::min<uint64_t>(Items / Used, Device.max_local_size[D]);
    Local[D] = chooseDivisor(G.global_size[D], Room, divideCeil(Lanes, Used));
  }
}

static void checkLocalSize(const weft_device_info &Device,
                           const weft_kernel &Kernel, const weft_geometry &G) {
  const uint64_t *Local = G.local_size;
  const uint32_t *Required = Kernel.required_local_size;
  if (Required[0] && !std::equal(Local, Local + 3, Required))
    fail(WEFT_ERROR_INVALID_LOCAL_SIZE,
         "kernel '%s' requires a local size of %ux%ux%u, not %" PRIu64
         "x%" PRIu64 "x%" PRIu64,
         Kernel.name, Required[0], Required[1], Required[2], Local[0], Local[1],
         Local[2]);
  if (volume(G.local_size) > Device.max_group_items)
    fail(WEFT_ERROR_INVALID_LOCAL_SIZE,
         "a group of %" PRIu64 "x%" PRIu64 "x%" PRIu64
         " items is larger than the device's limit of %u",
         Local[0], Local[1], Local[2], Device.max_group_items);
  for (int D = 0; D != 3; ++D) {
    if (!Local[D] || Local[D] > Device.max_local_size[D])
      fail(WEFT_ERROR_INVALID_LOCAL_SIZE,
           "the local size in dimension %d is %" PRIu64
           ", but must be from 1 to %u",
           D, Local[D], Device.max_local_size[D]);
    if ((Kernel.flags & WEFT_KERNEL_WHOLE_GROUPS) &&
        G.global_size[D] % Local[D])
      fail(WEFT_ERROR_INVALID_LOCAL_SIZE,
           "kernel '%s' needs whole groups, but the local size %" PRIu64
           " does not divide the global size %" PRIu64 " in dimension %d",
           Kernel.name, Local[D], G.global_size[D], D);
  }
}

static uint32_t rangeFacts(const weft_geometry &G) {
  constexpr uint64_t SmallIdLimit = (1u << 31) - (1u << 16);
  uint32_t Facts =
      WEFT_FACT_WHOLE_GROUPS | WEFT_FACT_ZERO_OFFSET | WEFT_FACT_SMALL_IDS;
  for (int D = 0; D != 3; ++D) {
    if (G.global_size[D] % G.local_size[D])
      Facts &= ~WEFT_FACT_WHOLE_GROUPS;
    if (G.global_offset[D])
      Facts &= ~WEFT_FACT_ZERO_OFFSET;
    if (G.global_offset[D] + G.global_size[D] > SmallIdLimit)
      Facts &= ~WEFT_FACT_SMALL_IDS;
  }
  return Facts;
}

weft_geometry weft::rt::makeGeometry(const weft_device_info &Device,
                                     const weft_kernel &Kernel,
                                     const weft_range &Range) {
  if (!Kernel.version || Kernel.version > WEFT_KERNEL_VERSION)
    fail(WEFT_ERROR_INVALID_KERNEL,
         "the kernel has version %u, and this runtime reads up to version %d",
         Kernel.version, WEFT_KERNEL_VERSION);
  if (Range.dims < 1 || Range.dims > 3)
    fail(WEFT_ERROR_INVALID_VALUE, "a range has 1 to 3 dimensions, not %u",
         Range.dims);

  weft_geometry G{Range.dims, 0, {1, 1, 1}, {0, 0, 0}, {1, 1, 1}};
  for (uint32_t D = 0; D != Range.dims; ++D) {
    G.global_size[D] = Range.global[D];
    G.global_offset[D] = Range.offset[D];
    if (Range.offset[D] > UINT64_MAX - Range.global[D])
      fail(WEFT_ERROR_INVALID_GLOBAL_OFFSET,
           "the offset plus the global size overflows in dimension %u", D);
  }
  uint64_t Items = volume(G.global_size);
  if (Items > INT64_MAX)
    fail(WEFT_ERROR_INVALID_GLOBAL_SIZE,
         "the range has more than 2^63 - 1 items");

  if (std::any_of(Range.local, Range.local + Range.dims, std::identity()))
    std::copy_n(Range.local, Range.dims, G.local_size);
  else if (Kernel.required_local_size[0])
    std::copy_n(Kernel.required_local_size, Range.dims, G.local_size);
  else if (Items)
    chooseLocalSize(Device, G);
  checkLocalSize(Device, Kernel, G);

  for (int D = 0; D != 3; ++D)
    G.num_groups[D] = divideCeil(G.global_size[D], G.local_size[D]);
  G.facts = rangeFacts(G);
  return G;
}

weft_result weft_get_geometry(weft_device *Device, const weft_kernel *Kernel,
                              const weft_range *Range,
                              weft_geometry *Geometry) {
  return guarded([&] {
    required(Geometry, "geometry") =
        makeGeometry(required(Device, "device").Info,
                     required(Kernel, "kernel"), required(Range, "range"));
  });
}
