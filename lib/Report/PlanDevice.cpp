//===- PlanDevice.cpp - The devices that a plan can be made for -----------===//

#include "weft/Report/Plan.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace weft;

constexpr uint32_t KiB = 1024;

PlanDevice PlanDevice::fromRuntime(const weft_device_info &Info) {
  return {.Name = Info.name,
          .Units = Info.compute_units,
          .Unit = Info.unit,
          .MaxGroupItems = Info.max_group_items,
          .MaxLocalBytes = Info.max_local_bytes,
          .TakesRuns = Info.kind == WEFT_DEVICE_CPU};
}

std::optional<PlanDevice> PlanDevice::builtIn(StringRef Name) {
  PlanDevice D = {.Name = "NVIDIA K40",
                  .Units = 15,
                  .Unit = {.warp_size = 32,
                           .max_groups = 16,
                           .max_items = 2048,
                           .registers = 65536,
                           .max_registers_per_item = 255,
                           .register_partitions = 4,
                           .register_granularity = 256,
                           .local_bytes = 48 * KiB,
                           .local_granularity = 256},
                  .MaxGroupItems = 1024,
                  .MaxLocalBytes = 48 * KiB,
                  .LocalSplitsKiB = {48, 32, 16}};
  if (Name.equals_insensitive("k40"))
    return D;
  if (!Name.equals_insensitive("h100"))
    return std::nullopt;
  D.Name = "NVIDIA H100 SXM";
  D.Units = 132;
  D.Unit.max_groups = 32;
  D.Unit.local_bytes = 228 * KiB;
  D.Unit.local_granularity = 128;
  D.Unit.reserved_local_bytes = KiB;
  D.MaxLocalBytes = 227 * KiB;
  D.LocalSplitsKiB = {228, 196, 164, 132, 100, 64, 32, 16, 8};
  return D;
}

PlanDevice PlanDevice::abstract(uint32_t Units) {
  return {.Name = "an abstract device",
          .Units = Units,
          .Unit = {.warp_size = 1, .max_groups = 1}};
}

Error PlanDevice::splitLocalMemory(unsigned LocalKiB) {
  if (LocalSplitsKiB.empty())
    return createStringError("only k40 and h100 have a choice of split");
  if (!is_contained(LocalSplitsKiB, LocalKiB))
    return createStringError(
        Name + " can have one of these KiB of local memory: " +
        join(map_range(LocalSplitsKiB, [](unsigned N) { return utostr(N); }),
             ", "));
  Unit.local_bytes = LocalKiB * KiB;
  MaxLocalBytes = Unit.local_bytes - Unit.reserved_local_bytes;
  return Error::success();
}
