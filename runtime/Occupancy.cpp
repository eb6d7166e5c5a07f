// How many groups fit on a compute unit at once.

#include "Arithmetic.h"
#include "weft/weft.h"

#include <algorithm>

using namespace weft::rt;

/// Reads a limit for which 0 means that there is none.
static uint64_t orOne(uint32_t Value) { return std::max(Value, 1u); }

weft_occupancy weft_get_occupancy(const weft_unit_limits *Unit,
                                  uint32_t GroupItems,
                                  uint32_t RegistersPerItem,
                                  uint64_t LocalBytes) {
  uint64_t WarpSize = orOne(Unit->warp_size);
  uint32_t Warps = divideCeil(orOne(GroupItems), WarpSize);
  weft_occupancy Result{UINT32_MAX, WEFT_LIMIT_GROUPS, Warps};
  auto Bound = [&](weft_limit Limit, uint64_t Groups) {
    if (Groups < Result.groups)
      Result = {uint32_t(Groups), Limit, Warps};
  };

  if (Unit->max_groups)
    Bound(WEFT_LIMIT_GROUPS, Unit->max_groups);
  if (Unit->max_items)
    Bound(WEFT_LIMIT_ITEMS, Unit->max_items / WarpSize / Warps);
  if (Unit->max_registers_per_item &&
      RegistersPerItem > Unit->max_registers_per_item)
    Bound(WEFT_LIMIT_REGISTERS, 0);
  if (Unit->registers && RegistersPerItem) {
    uint64_t Parts = orOne(Unit->register_partitions);
    uint64_t PerWarp =
        roundUp(RegistersPerItem * WarpSize, orOne(Unit->register_granularity));
    Bound(WEFT_LIMIT_REGISTERS,
          Unit->registers / Parts / PerWarp * Parts / Warps);
  }
  uint64_t PerGroup =
      roundUp(saturatingAdd(LocalBytes, Unit->reserved_local_bytes),
              orOne(Unit->local_granularity));
  if (Unit->local_bytes && PerGroup)
    Bound(WEFT_LIMIT_LOCAL_MEMORY, Unit->local_bytes / PerGroup);
  return Result;
}

uint32_t weft_get_register_budget(const weft_unit_limits *Unit,
                                  uint32_t GroupItems, uint32_t Groups) {
  uint64_t WarpSize = orOne(Unit->warp_size);
  uint64_t Parts = orOne(Unit->register_partitions);
  uint64_t Warps = divideCeil(orOne(GroupItems), WarpSize) * orOne(Groups);
  uint64_t PerWarp = Unit->registers / Parts / divideCeil(Warps, Parts);
  PerWarp -= PerWarp % orOne(Unit->register_granularity);
  uint32_t Budget = PerWarp / WarpSize;
  return Unit->max_registers_per_item
             ? std::min(Budget, Unit->max_registers_per_item)
             : Budget;
}
