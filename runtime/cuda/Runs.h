// Collects the launches that a program repeats in a quick loop, so that a run
// of them can be replayed.

#ifndef WEFT_RUNTIME_CUDA_RUNS_H
#define WEFT_RUNTIME_CUDA_RUNS_H

#include "Pending.h"

namespace weft::rt::cuda {

/// Follows the launches of one stream. Needs its context to be current.
class Runs {
public:
  /// Puts \p P, whose code is loaded, in the stream: now, or with a later call.
  void add(Pending &P);
  /// Puts what is held in the stream.
  void flush() noexcept;
  size_t countHeld() const { return Held.size(); }

private:
  /// The hashes of recent launches, each at its remainder.
  std::array<size_t, 509> Recent = {};
  /// The launches since the program last waited or paused.
  uint64_t Burst = 0;
  std::vector<Pending *> Held;
  /// How many to hold, and all that tells those from any others.
  size_t Length = 0;
  std::string Key;
};

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_RUNS_H
