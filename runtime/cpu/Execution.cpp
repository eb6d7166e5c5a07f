#include "cpu/Execution.h"
#include "Arithmetic.h"
#include "cpu/Host.h"
#include "cpu/Memory.h"
#include "cpu/SpareThreads.h"

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <pthread.h>

using namespace weft::rt;

/// What a tuner asks for if one thread is faster than many.
constexpr Step Unshared = {UINT32_MAX, 1, 1};

static std::atomic<unsigned> MayWait;

[[gnu::constructor(101)]] static void prepareExecutionsForFork() {
  pthread_atfork(nullptr, nullptr, [] { MayWait = 0; });
}

bool Execution::anyMayWait() { return MayWait; }

Execution::Execution(const Launch &L) : L(L) {
  if (L.Kernel->flags & WEFT_KERNEL_ORDERED_GROUPS) {
    ++MayWait;
    Counted.reset(&MayWait);
  }
  if (L.Kernel->flags & WEFT_KERNEL_CHECKED)
    Checks = std::make_unique<Checker>(L);
}

void *Execution::arena(unsigned Slot) const {
  void *Own = beginGroups(saturatingAdd(L.ScratchBytes, WEFT_ARENA_MARGIN));
  return Own ? Own : static_cast<const Arenas &>(*L.Code).of(Slot);
}

void Execution::run(const weft_geometry &Geometry,
                    const weft_group_range &Groups, unsigned Slot) const {
  DefaultFloatMode Mode;
  void *Arena = arena(Slot);
  if (Checks)
    Checks->run(Geometry, Groups, Arena);
  else if (weft_tuner *Tuner = tunerOf(*L.Kernel))
    Tuner->run(Tuner, L.Args.data(), &Geometry, &Groups, Arena);
  else
    L.Kernel->entry(L.Args.data(), &Geometry, &Groups, Arena);
}

std::optional<Error> Execution::finish() {
  Counted.reset();
  if (L.Kernel->flags & WEFT_KERNEL_PRINTS)
    fflush(stdout);
  if (Checks)
    if (Error Found = std::exchange(Checks, nullptr)->finish(); Found.Code)
      return Found;
  return std::nullopt;
}

bool Execution::isTiny(const weft_group_range &Groups) const {
  constexpr uint64_t TinyCycles = 10'000;
  uint64_t Steps = saturatingMultiply(
      groupCount(Groups), divideCeil(volume(L.Geometry.local_size), 16));
  return L.Kernel->cost && !(L.Kernel->flags & WEFT_KERNEL_ORDERED_GROUPS) &&
         saturatingMultiply(Steps, L.Kernel->cost) <= TinyCycles;
}

Step Execution::step() const {
  uint32_t Items[3] = {};
  if (weft_tuner *Tuner = tunerOf(*L.Kernel))
    Tuner->get_step(Tuner, Items);
  else if (L.Kernel->version >= 2)
    std::ranges::copy(L.Kernel->step, Items);
  if (Items[0] == Unshared[0])
    return Unshared;
  Step Groups = {1, 1, 1};
  for (int D = 0; D != 3; ++D)
    if (Items[D] > 1)
      Groups[D] = Items[D] / std::gcd(Items[D], L.Geometry.local_size[D]);
  return Groups;
}

Chunking Execution::chunking(const weft_group_range &Groups,
                             unsigned Slots) const {
  if (L.Kernel->flags & WEFT_KERNEL_ORDERED_GROUPS)
    return {1, /*Ordered=*/true};
  Step Wanted = step();
  if (Wanted == Unshared)
    return {groupCount(Groups)};
  Chunking Chunks = chooseChunking(Groups, L.Geometry.local_size, Wanted, Slots,
                                   L.Kernel->flags & WEFT_KERNEL_LONG_RANGES);
  constexpr uint64_t CostlyClaimNs = 1'000'000;
  if (L.Kernel->flags & WEFT_KERNEL_COSTLY_CALLS)
    Chunks.ShortestClaimNs = CostlyClaimNs;
  return Chunks;
}
