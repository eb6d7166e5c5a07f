// The faults of one checked launch: one report for each place in the source.

#ifndef WEFT_RUNTIME_CHECK_FAULTS_H
#define WEFT_RUNTIME_CHECK_FAULTS_H

#include "weft/check.h"
#include "weft/kernel.h"

#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <string>

namespace weft::rt {

using Id3 = std::array<uint64_t, 3>;

/// The size of a group, which is smaller at the edge of the range.
Id3 getGroupSize(const weft_geometry &Geometry, const Id3 &Group);

/// Something that an item did. A null site is its absence from a barrier.
struct Action {
  const weft_check_site *Site = nullptr;
  uint64_t Item = 0;
};

struct Fault {
  enum Kind {
    OutOfBounds,
    Misaligned,
    OutsideImage,
    BeyondFootprint,
    Race,
    DivergentBarrier
  } What;
  Id3 Group;
  Action Culprit;
  /// What it conflicts with, if it is a Race or a DivergentBarrier.
  Action Other = {};
  /// The memory, unless it is a DivergentBarrier.
  const char *Object = nullptr;
  uint64_t Offset = 0, Bytes = 0, ObjectSize = 0, Alignment = 0;
  /// For an image. It has as many dimensions as sizes that are not 0.
  std::array<double, 3> Place = {};
  Id3 ImageSize = {};
};

/// Any thread may add to it.
class FaultLog {
public:
  /// Keeps the fault of the lowest item for each site and kind, so that the
  /// report does not depend on the threads' timing.
  void add(const Fault &New);

  /// A launch is cut short once this holds. A skipped load yields zero, so a
  /// loop that searches past the end of a buffer might never end otherwise.
  bool overflowed() const { return Total >= Limit; }

  size_t distinctFaults() const { return Entries.size(); }
  /// The faults in the source's order, in the style of a compiler's errors.
  std::string print(const char *Kernel, const weft_geometry &Geometry) const;

  /// Some group was not run to its end.
  std::atomic<bool> RanOutOfMemory = false;

private:
  struct Entry {
    Fault First;
    uint64_t Count;
  };
  static constexpr uint64_t Limit = 1000000;

  std::atomic<uint64_t> Total = 0;
  /// Guards Entries.
  std::mutex Lock;
  std::map<std::pair<const weft_check_site *, Fault::Kind>, Entry> Entries;
};

} // namespace weft::rt

#endif // WEFT_RUNTIME_CHECK_FAULTS_H
