// A launch as slabs: runs of groups along one dimension, each with what it
// touches.

#ifndef WEFT_RUNTIME_OVERLAP_SLABS_H
#define WEFT_RUNTIME_OVERLAP_SLABS_H

#include "overlap/Footprint.h"

#include <optional>

namespace weft::rt {

/// Sorts \p Touches, drops the empty ones, and joins those of one kind that
/// meet.
void coalesce(std::vector<Touch> &Touches);
/// How many bytes are touched at all.
uint64_t distinctBytes(std::vector<Touch> Touches);
bool anyConflict(std::span<const Touch> A, std::span<const Touch> B);

struct Slab {
  weft_group_range Groups;
  std::vector<Touch> Touches;
};

/// Sorts a launch's accesses into narrow ones, which move with the slab, and
/// wide ones, of which every slab may touch much. Only the narrow ones are
/// followed slab by slab: it is for the caller to order the wide ones.
class Slicer {
public:
  /// \p L needs a footprint. Without \p Along, this takes the dimension in
  /// which slabs touch least.
  explicit Slicer(const Launch &L, std::optional<unsigned> Along = {});

  const Launch &launch() const { return L; }
  unsigned axis() const { return Axis; }
  uint64_t groupsAlongAxis() const { return L.Geometry.num_groups[Axis]; }
  /// What the whole launch touches, for each access.
  std::span<const Touch> all() const { return All; }
  uint64_t bytes() const { return distinctBytes(All); }
  /// The wide ones of those. \p WithIndirect includes WEFT_ACCESS_INDIRECT.
  std::vector<Touch> wide(bool WithIndirect = true) const;
  /// The groups from \p Begin to \p End along the axis.
  Slab slab(uint64_t Begin, uint64_t End);
  /// A part of a slab. That is not one run of memory, so it is followed through
  /// each layer of items along the axis.
  Slab tile(const weft_group_range &Groups);

private:
  weft_group_range groups(unsigned Along, uint64_t Begin, uint64_t End) const;
  void collect(const ItemBox &Items, uint64_t Share, std::vector<Touch> &Into);

  const Launch &L;
  Footprint Bytes;
  unsigned Axis = 0;
  std::vector<Touch> All;
  std::vector<bool> IsWide;
  /// How many more times collect() may halve a box.
  unsigned Bisections = 256;
};

} // namespace weft::rt

#endif // WEFT_RUNTIME_OVERLAP_SLABS_H
