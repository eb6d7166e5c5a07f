// The addresses that a part of a launch may read and write.

#ifndef WEFT_RUNTIME_OVERLAP_FOOTPRINT_H
#define WEFT_RUNTIME_OVERLAP_FOOTPRINT_H

#include "Launch.h"
#include "overlap/Interval.h"

#include <span>

namespace weft::rt {

/// A box of work-items, counted from the launch's offset. `End` is exclusive.
struct ItemBox {
  uint64_t Begin[3], End[3];
};

ItemBox itemsOf(const weft_geometry &Geometry, const weft_group_range &Groups);

/// `End` is exclusive.
struct Touch {
  uint64_t bytes() const { return End - Begin; }
  bool conflictsWith(const Touch &Other) const {
    return (Writes || Other.Writes) &&
           std::max(Begin, Other.Begin) < std::min(End, Other.End);
  }

  uintptr_t Begin = 0, End = 0;
  bool Writes = false;
};

/// The argument of a pointer parameter.
uintptr_t pointerAt(const Launch &L, uint32_t Param);

/// What the compiler says of the launch's kernel, or null if it says nothing.
const weft_footprint *footprintOf(const Launch &L);
std::span<const weft_term> termsOf(const weft_footprint &Program);
std::span<const weft_access> accessesOf(const weft_footprint &Program);

// Footprints do not have the addresses of a program's variables, which may be
// anywhere outside the runtime's allocations. Both of these need a footprint.
bool readsVariables(const Launch &L);
bool mayWriteVariables(const Launch &L);

/// Evaluates the footprint of a launch, which must have one and outlive this.
class Footprint {
public:
  explicit Footprint(const Launch &L);

  std::span<const weft_access> accesses() const { return accessesOf(Program); }
  /// For each access, all that \p Items may touch.
  /// Allocates nothing. The result lasts until the next call.
  std::span<const Touch> of(const ItemBox &Items);
  /// What each term was in that call.
  std::span<const Interval> values() const { return Values; }

private:
  Interval evaluateLeaf(const weft_term &Term, const ItemBox &Items) const;

  const Launch &L;
  const weft_footprint &Program;
  std::vector<Interval> Values;
  /// For each access. The extent of a null pointer is null.
  std::vector<const Extent *> Extents;
  std::vector<Touch> Touches;
};

} // namespace weft::rt

#endif // WEFT_RUNTIME_OVERLAP_FOOTPRINT_H
