#include "cpu/Cores.h"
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

  cpu_set_t Allowed;
  if (sched_getaffinity(0, sizeof(Allowed), &Allowed) != 0)
    return;
  cpu_set_t Free = Allowed;
  for (int Used : OfSeat)
    if (Used != Unknown)
      CPU_CLR(Used, &Free);
  if (CPU_COUNT(&Free) && sched_setaffinity(0, sizeof(Free), &Free) == 0) {
    sched_setaffinity(0, sizeof(Allowed), &Allowed);
    note(Seat);
  }
}
