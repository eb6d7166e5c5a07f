// The work of one queue, on its way through one of a GPU's streams.

#ifndef WEFT_RUNTIME_CUDA_LANE_H
#define WEFT_RUNTIME_CUDA_LANE_H

#include "Chains.h"
#include "Runs.h"

#include <list>

namespace weft::rt::cuda {

/// Work is first in the backlog, and then in flight. The last few launches in
/// flight may still be held back from the driver, to go to it together. One
/// thread at a time may use a lane.
class Lane {
public:
  bool isIdle() const { return InFlight.empty() && Backlog.empty(); }

  void append(Work &W, std::shared_ptr<KernelCache> Cache, Stream In,
              size_t Slots);
  /// Moves work from the backlog to the stream, as far as the driver would not
  /// block. Returns the work at which it would, if its turn has come. The
  /// caller may then run() that, and pass() it.
  Pending *feed() noexcept;
  /// Runs \p P to its end. Other threads may use its lane meanwhile.
  static void run(Pending &P) noexcept;
  void pass() { InFlight.splice(InFlight.end(), Backlog, Backlog.begin()); }

  /// Says that the program waits, and so will send no more for now.
  void endBurst() noexcept;
  /// Does that if the program has sent nothing for a while.
  void noticePause() noexcept;
  /// Lets the work so far be seen to end while later work is running.
  void markProgress() noexcept;
  /// Looks for work that has ended, unless some is known.
  void poll() noexcept;
  /// Moves the work that is known to have ended to the end of \p Into.
  void takeEnded(std::list<Pending> &Into) noexcept;

  /// The queue whose work it has, or had last.
  const void *Queue = nullptr;

private:
  size_t countHeld() const { return Chain.countHeld() + Run.countHeld(); }
  bool hasRoomFor(const Pending &P) const;
  bool tryToBatch(Pending &P);
  void flush() noexcept;
  size_t countEnded() const;
  void readTimes(Pending &P);

  std::list<Pending> InFlight, Backlog;
  size_t SlotsInFlight = 0;
  /// At most one of these holds anything.
  Chains Chain;
  Runs Run;
  /// When work last came, or 0 if the program has waited since.
  uint64_t LastAppended = 0;
  uint64_t LastEnded = 0;
};

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_LANE_H
