#include "cpu/Cores.h"
#include "cpu/CoreSet.h"
#include "weft/weft.h"

#include <algorithm>
#include <sched.h>

using namespace weft::rt;

/// On a crowded machine the system may well move a thread straight back.
constexpr uint64_t NanosecondsBetweenMoves = 1'000'000;

Cores::Cores(unsigned Seats) : OfSeat(Seats) {
  std::fill(OfSeat.begin(), OfSeat.end(), Unknown);
}

int Cores::note(unsigned Seat) {
  int Core = sched_getcpu();
  // Every thread reads this line, so write it only when it changes.
  if (OfSeat[Seat] != Core)
    OfSeat[Seat] = Core;
  return Core;
}

void Cores::spread(unsigned Seat) {
  int Core = note(Seat);
  if (Core == Unknown || !std::count(&OfSeat[0], &OfSeat[Seat], Core))
    return;
  static thread_local uint64_t LastMove;
  uint64_t Now = weft_time_ns();
  if (Now - LastMove < NanosecondsBetweenMoves)
    return;
  LastMove = Now;

  try {
    CoreSet Allowed = CoreSet::of(0), Free = Allowed;
    for (int Used : OfSeat)
      if (Used != Unknown)
        Free.remove(Used);
    if (Free.count() && Free.apply()) {
      Allowed.apply();
      note(Seat);
    }
  } catch (const std::bad_alloc &) {
    // Sharing a core is only slower.
  }
}
