#include "Replays.h"

#include "Pending.h"

namespace weft::rt::cuda {

/// Making a graph takes as long as launching its kernels three times.
static constexpr unsigned SightingsPerGraph = 3;
static constexpr size_t MaxReplays = 256;

/// Null if the driver cannot make it.
static Owned<CUgraphExec_st> makeGraph(std::span<Pending *const> Run) {
  const PrimaryContext &Primary = Run.front()->device().Primary;
  CUgraph_st *Draft = nullptr;
  if (driver().cuGraphCreate(&Draft, 0) != Result::Success)
    return nullptr;
  Owned<CUgraph_st> Owner = Primary.own(Draft, driver().cuGraphDestroy);
  GraphNode Last = nullptr;
  for (Pending *P : Run)
    if (!(Last = P->kernel().addTo(Draft, P->launch()->allGroups(), Last)))
      return nullptr;
  CUgraphExec_st *Graph = nullptr;
  if (driver().cuGraphInstantiateWithFlags(&Graph, Draft, 0) != Result::Success)
    return nullptr;
  return Primary.own(Graph, driver().cuGraphExecDestroy);
}

bool Replays::tryToStart(std::span<Pending *const> Run,
                         const std::string &Key) {
  std::lock_guard Guard(Lock);
  if (Known.size() == MaxReplays && !Known.contains(Key))
    Known.clear();
  Replay &Found = Known[Key];
  if (Found.Sightings < SightingsPerGraph &&
      ++Found.Sightings == SightingsPerGraph) {
    for (Pending *P : Run)
      Found.Kernels.push_back(P->kernel().loaded());
    Found.Graph = makeGraph(Run);
  }
  return Found.Graph &&
         driver().cuGraphLaunch(Found.Graph.get(), Run.front()->In) ==
             Result::Success;
}

void Replays::clear() noexcept {
  // Unloading may wait for the device, so it follows the lock's release.
  decltype(Known) Unused;
  std::lock_guard Guard(Lock);
  Unused.swap(Known);
}

} // namespace weft::rt::cuda
