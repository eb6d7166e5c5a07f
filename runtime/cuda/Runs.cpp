#include "Runs.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace weft::rt::cuda {

static constexpr uint64_t MinLength = 4, MaxLength = 32;
/// The GPU may run dry while a run is collected. So that this costs little, a
/// run is no longer than this part of what came before it.
static constexpr uint64_t BurstPerLaunch = 2;

void Runs::add(Pending &P) {
  Burst = P.IsInBurst ? Burst + 1 : 0;
  if (Burst < MinLength * BurstPerLaunch || !P.kernel().canReplay()) {
    flush();
    return enqueueAlone(P);
  }
  Held.reserve(MaxLength);
  size_t Before = Key.size();
  P.kernel().describe(Key);
  size_t Hash =
      std::hash<std::string_view>()(std::string_view(Key).substr(Before));
  if (std::exchange(Recent[Hash % Recent.size()], Hash) != Hash) {
    Key.resize(Before);
    flush();
    return enqueueAlone(P);
  }
  if (Held.empty())
    Length = std::min(std::bit_floor(Burst / BurstPerLaunch), MaxLength);
  Held.push_back(&P);
  if (Held.size() == Length)
    flush();
}

void Runs::flush() noexcept {
  bool Started = false;
  try {
    if (Held.size() >= MinLength)
      Started = Held.front()->Cache->Graphs.tryToStart(Held, Key);
  } catch (const std::bad_alloc &) {
    Started = false;
  }
  if (!Started)
    for (Pending *P : Held)
      enqueueAlone(*P);
  Held.clear();
  Key.clear();
}

} // namespace weft::rt::cuda
