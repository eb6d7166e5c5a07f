// Keeps the pool's threads on different cores, without pinning them.
//
// Linux often wakes a thread on its waker's core, above all in a virtual
// machine, and may take tens of milliseconds to part the two. That is longer
// than many a batch of launches, which would then run at half speed.

#ifndef WEFT_RUNTIME_CPU_CORES_H
#define WEFT_RUNTIME_CPU_CORES_H

#include <atomic>
#include <vector>

namespace weft::rt {

class Cores {
public:
  explicit Cores(unsigned Slots);

  /// Records the calling thread's core as that of \p Slot, and returns it.
  int note(unsigned Slot);
  void forget(unsigned Slot) { OfSlot[Slot] = Unknown; }
  /// Moves the calling thread to a core that no slot uses, if it shares its own
  /// with an earlier slot. So slot 0, the program's own thread, never moves.
  void spread(unsigned Slot);

private:
  static constexpr int Unknown = -1;
  std::vector<std::atomic<int>> OfSlot;
};

} // namespace weft::rt

#endif // WEFT_RUNTIME_CPU_CORES_H
