// Where the launches of a window are cut.
//
// A slab is at least one group thick, so in three dimensions a few of them may
// fill the cache. The range is then also cut across, into bands, and a thread
// takes one band through all the launches before the next. The borders of each
// launch's bands lie a little before those of the last launch's, so that no
// band waits for a later one.

#ifndef WEFT_RUNTIME_OVERLAP_CUTS_H
#define WEFT_RUNTIME_OVERLAP_CUTS_H

#include "overlap/Fusion.h"
#include "overlap/Slabs.h"

namespace weft::rt {

/// The slabs of a launch, in the order in which threads should come to them.
struct Cut {
  struct Place {
    uint32_t Band, Along;
  };
  std::vector<Slab> Slabs;
  /// For each slab.
  std::vector<Place> Places;
  /// One of the first band, away from the edges, which are often special.
  size_t Sample = 0;
};

/// About \p Count slabs, in one band.
Cut cutIntoSlabs(Slicer &Stage, uint64_t Count);
/// The same for the launches of \p Fused, with which \p Stages begins.
Cut cutIntoSlabs(std::span<Slicer> Stages, const Fusion &Fused, uint64_t Count);

/// The dimension that bands divide.
inline unsigned acrossOf(const Slicer &Stage) { return Stage.axis() != 1; }

/// Each band has `Width` items, but all borders lie `Shift` items earlier. That
/// is less than `Width`.
struct Bands {
  uint64_t Count, Width, Shift = 0;
};

/// About \p Count slabs in each band. Nothing if a band would have no group.
std::optional<Cut> cutIntoBands(Slicer &Stage, uint64_t Count, const Bands &By);
/// Just what would be its sample.
std::optional<Slab> sampleBands(Slicer &Stage, uint64_t Count, const Bands &By);

} // namespace weft::rt

#endif // WEFT_RUNTIME_OVERLAP_CUTS_H
