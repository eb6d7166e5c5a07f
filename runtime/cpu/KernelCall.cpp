#include "cpu/KernelCall.h"
#include "Arithmetic.h"
#include "cpu/Host.h"
#include "cpu/Memory.h"

#include <cstdio>

using namespace weft::rt;

void KernelCall::run(const weft_group_range &Groups, unsigned Seat) const {
  DefaultFloatMode Mode;
  L.Kernel->entry(L.Args.data(), &Geometry, &Groups,
                  static_cast<const Arenas &>(*L.Prepared).of(Seat));
}

bool KernelCall::isTiny(const weft_group_range &Groups) const {
  constexpr uint64_t TinyCycles = 10'000;
  uint64_t Steps = saturatingMultiply(
      groupCount(Groups), divideCeil(volume(Geometry.local_size), 16));
  return L.Kernel->cost && !(L.Kernel->flags & WEFT_KERNEL_ORDERED_GROUPS) &&
         saturatingMultiply(Steps, L.Kernel->cost) <= TinyCycles;
}

Tiling KernelCall::tiling(const weft_group_range &Groups,
                          unsigned Seats) const {
  if (L.Kernel->flags & WEFT_KERNEL_ORDERED_GROUPS)
    return {1, /*Ordered=*/true};
  return chooseTiling(Groups, Geometry.local_size, Seats);
}

void weft::rt::flushOutput(const Launch &L) {
  if (L.Kernel->flags & WEFT_KERNEL_PRINTS)
    fflush(stdout);
}
