// Joins the slabs of successive launches into a graph.
//
// Under the locality policy, a thread takes a slab of the first launch, and
// then all the slabs that this has made ready. In a stencil each launch thus
// trails the one before by a slab or so, and what lies between the first and
// the last must stay in the cache. That limits the length of a window.

#ifndef WEFT_RUNTIME_OVERLAP_SLABGRAPH_H
#define WEFT_RUNTIME_OVERLAP_SLABGRAPH_H

#include "overlap/Cuts.h"
#include "overlap/Hazards.h"

namespace weft::rt {

class SlabGraph {
public:
  /// \p Written has all that any of the launches writes, and must outlive this.
  explicit SlabGraph(std::span<const Touch> Written) : Written(Written) {}

  /// Appends the next launch, or those of \p Fused. Refuses if a slab would
  /// need more than \p MaxLag of the first launch to have run ahead, as a part
  /// of the whole. Nothing can be added after that.
  bool add(Cut Next, Fusion Fused, double MaxLag);
  /// Whether \p Tile would wait for nothing beyond the first band.
  bool staysInFirstBand(const Slab &Tile) const;
  Ref<weft_graph> finish();

private:
  /// Of the slabs of the first launch that a slab comes after: the first and
  /// last place along the axis, and the last band.
  struct Cone {
    uint32_t First, Last, Band;
  };
  Cone coneOf(std::span<const uint32_t> Needed) const;
  bool addSlabs(const Cut &Next);

  std::span<const Touch> Written;
  Ref<weft_graph> Graph = makeRef<weft_graph>();
  std::unique_ptr<Fusions> Code = std::make_unique<Fusions>();
  Hazards Earlier;
  std::vector<Cone> Cones;
  uint32_t Launches = 0, Roots = 0;
};

} // namespace weft::rt

#endif // WEFT_RUNTIME_OVERLAP_SLABGRAPH_H
