// Plans how a window, which is some neighbouring launches of an in-order queue,
// runs as one graph of slabs.

#ifndef WEFT_RUNTIME_OVERLAP_WINDOW_H
#define WEFT_RUNTIME_OVERLAP_WINDOW_H

#include "Graph.h"

#include <list>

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

/// The latest plans of one queue, since programs repeat their launches.
class WindowPlans {
public:
  /// A graph that has no `Grids`, and a workset for each of the first few of
  /// \p Next, or null if the first is better run alone. None of them may be one
  /// that runsAlone(). The graph lasts until the next call.
  const weft_graph *get(Launches Next);

private:
  struct Plan {
    /// All that the graph depends on.
    std::vector<uint64_t> Key;
    Ref<weft_graph> Graph;
  };
  /// The latest first.
  std::list<Plan> Plans;
};

} // namespace weft::rt

#endif // WEFT_RUNTIME_OVERLAP_WINDOW_H
