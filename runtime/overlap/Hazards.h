// Orders the slabs of successive launches wherever they touch the same bytes
// and one of them writes.

#ifndef WEFT_RUNTIME_OVERLAP_HAZARDS_H
#define WEFT_RUNTIME_OVERLAP_HAZARDS_H

#include "overlap/Slabs.h"

#include <map>

namespace weft::rt {

/// Slabs are numbered from 0, in the order in which they are added. It goes by
/// address, so it does not matter through which buffer memory is reached.
class Hazards {
public:
  /// Appends the slabs that one with \p Touches must wait for, perhaps twice.
  /// Others that it conflicts with come before one of those.
  void find(std::span<const Touch> Touches, std::vector<uint32_t> &Into) const;
  /// Adds the slabs of one launch, which need no order among themselves.
  void add(std::span<const Slab> Slabs);

private:
  /// The slabs of the last launch to write some bytes, and those that have
  /// read them since.
  struct Users {
    std::vector<uint32_t> Writers, Readers;
  };
  using SegmentMap = std::map<uintptr_t, Users>;

  SegmentMap::iterator splitAt(uintptr_t Address);
  void note(const Touch &T, uint32_t Number);

  /// Each segment reaches from its key to the next.
  SegmentMap Segments{{0, {}}};
  uint32_t Count = 0;
};

} // namespace weft::rt

#endif // WEFT_RUNTIME_OVERLAP_HAZARDS_H
