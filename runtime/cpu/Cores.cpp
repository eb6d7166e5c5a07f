#include "cpu/Cores.h"
#include "cpu/CoreSet.h"
#include "weft/weft.h"

#include <algorithm>
#include <sched.h>

using namespace weft::rt;

/// On a crowded machine the system may well move a thread straight back.
constexpr uint64_t NanosecondsBetweenMoves = 1'000'000;

Cores::Cores(unsigned Slots) : OfSlot(Slots) {
  std::fill(OfSlot.begin(), OfSlot.end(), Unknown);
}

int Cores::note(unsigned Slot) {
  int Core = sched_getcpu();
  // Every thread reads this line, so write it only when it changes.
  if (OfSlot[Slot] != Core)
    OfSlot[Slot] = Core;
  return Core;
}

void Cores::spread(unsigned Slot) {
  int Core = note(Slot);
  if (Core == Unknown || !std::count(&OfSlot[0], &OfSlot[Slot], Core))
    return;
  static thread_local uint64_t LastMove;
  uint64_t Now = weft_time_ns();
  if (Now - LastMove < NanosecondsBetweenMoves)
    return;
  LastMove = Now;

  try {
    CoreSet Allowed = CoreSet::of(0), Free = Allowed;
    for (int Used : OfSlot)
      if (Used != Unknown)
        Free.remove(Used);
    if (Free.count() && Free.apply()) {
      Allowed.apply();
      note(Slot);
    }
  } catch (const std::bad_alloc &) {
    // Sharing a core is only slower.
  }
}
