// Plans how a window, which is some neighbouring launches of an in-order queue,
// runs as one graph of slabs.

#ifndef WEFT_RUNTIME_OVERLAP_WINDOW_H
#define WEFT_RUNTIME_OVERLAP_WINDOW_H

#include "Graph.h"
#include "overlap/Footprint.h"

namespace weft::rt {

using Launches = std::span<const Launch *const>;

/// The most launches in a window. Each one more saves less, and delays the
/// events of those before it.
constexpr size_t MaxWindowLaunches = 32;

/// Whether anything but its accesses keeps \p L from overlapping others.
bool runsAlone(const Launch &L);
/// The bytes that \p L touches if it may open a window, and otherwise 0. That
/// is quick to tell for a small launch.
uint64_t bytesIfLarge(const Launch &L);

struct WindowPlan {
  /// How many launches it is for: at least one.
  size_t Length;
  /// Its worksets refer to them, and it has no `Grids`. Null if they are better
  /// run one by one.
  Ref<weft_graph> Graph;
  /// Those of each launch, if there is a graph.
  std::vector<std::vector<Touch>> Touches;
};

/// None of \p Next may be one that runsAlone(). Sets \p Seen to how many of
/// them the plan follows from.
WindowPlan planWindow(Launches Next, size_t &Seen);

} // namespace weft::rt

#endif // WEFT_RUNTIME_OVERLAP_WINDOW_H
