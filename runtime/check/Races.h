// Finds races on the local memory of the group that one thread is running.
//
// Every access gets the next tick of a clock. Two accesses by different items
// are ordered if a barrier of the group, or of a sub-group that holds both,
// ticked between them. Old history is thus harmless, and is never cleared.

#ifndef WEFT_RUNTIME_CHECK_RACES_H
#define WEFT_RUNTIME_CHECK_RACES_H

#include "check/Faults.h"

#include <memory>
#include <optional>
#include <vector>

namespace weft::rt {

class RaceDetector {
public:
  explicit RaceDetector(uint32_t SubGroupSize);

  /// Also call it when a group starts.
  void groupBarrier() { LastGroupBarrier = Clock; }
  void subGroupBarrier(uint64_t Item) {
    LastSubGroupBarrier[Item >> SubGroupShift] = Clock;
  }

  /// Records an access at \p Offset in the arena, and returns an earlier one
  /// that it races with. Writes of one value do not race with each other.
  std::optional<Action> access(Action Now, uint64_t Offset, uint64_t Bytes,
                               uint64_t Value);

private:
  struct Stamp {
    const weft_check_site *Site = nullptr;
    uint64_t Time : 48 = 0;
    uint64_t Item : 16 = 0;
  };
  /// The latest access of one kind, and the latest of another item: if any
  /// item's access races with a new one, then one of these two does.
  using Witnesses = std::array<Stamp, 2>;
  struct History {
    Stamp Write;
    /// What Write stored, if ValueBytes is not 0.
    uint64_t Value, ValueBytes;
    Witnesses Reads, AtomicWrites, AtomicReads;
  };
  static constexpr size_t PageUnits = 256;

  History &getHistory(uint64_t Unit);
  bool sameSubGroup(uint64_t A, uint64_t B) const {
    return A >> SubGroupShift == B >> SubGroupShift;
  }
  bool unordered(const Stamp &Earlier, uint64_t Item) const;
  const Stamp *findConflict(const History &Past, Action Now,
                            bool Repeats) const;
  void record(Witnesses &Past, Stamp Now) const;

  unsigned SubGroupShift;
  uint64_t Clock = 0, LastGroupBarrier = 0;
  std::vector<uint64_t> LastSubGroupBarrier;
  /// Made on demand, since local memory may be a small part of the arena.
  std::vector<std::unique_ptr<History[]>> Pages;
};

} // namespace weft::rt

#endif // WEFT_RUNTIME_CHECK_RACES_H
