#include "overlap/SlabGraph.h"
#include "Arithmetic.h"

#include <algorithm>

using namespace weft::rt;

/// How many slabs one may wait for, and how many may touch a byte, on average.
/// It bounds the time to plan, and the memory of the plans.
constexpr uint64_t MaxNeighbours = 64;

/// Whether few slabs touch each byte.
static bool areApart(std::span<const Slab> Slabs) {
  std::vector<Touch> All;
  uint64_t Sum = 0;
  for (const Slab &S : Slabs)
    for (const Touch &T : S.Touches) {
      Sum = saturatingAdd(Sum, T.bytes());
      All.push_back(T);
    }
  return Sum / MaxNeighbours <= distinctBytes(std::move(All));
}

SlabGraph::Cone SlabGraph::coneOf(std::span<const uint32_t> Needed) const {
  Cone All = {UINT32_MAX, 0, 0};
  for (uint32_t Other : Needed)
    All = {std::min(All.First, Cones[Other].First),
           std::max(All.Last, Cones[Other].Last),
           std::max(All.Band, Cones[Other].Band)};
  return All;
}

bool SlabGraph::staysInFirstBand(const Slab &Tile) const {
  std::vector<uint32_t> Needed;
  Earlier.find(Tile.Touches, Needed);
  return coneOf(Needed).Band == 0;
}

bool SlabGraph::addSlabs(const Cut &Next) {
  weft_graph &G = *Graph;
  size_t Count = Next.Slabs.size();
  size_t MaxEdges =
      G.Dependencies.size() + MaxNeighbours * std::max<size_t>(Count, Roots);
  std::vector<uint32_t> Needed;
  for (size_t I = 0; I != Count && G.Dependencies.size() <= MaxEdges; ++I) {
    Needed.clear();
    Earlier.find(Next.Slabs[I].Touches, Needed);
    // Threads divide the roots by place, so a later launch must have none.
    if (Launches && Needed.empty())
      Needed.push_back(I * Roots / Count);
    G.addSubgrid(Next.Slabs[I].Groups, G.Worksets.size(), Needed);
    auto [Band, Along] = Next.Places[I];
    Cones.push_back(Launches ? coneOf(Needed) : Cone{Along, Along, Band});
  }
  return G.Dependencies.size() <= MaxEdges;
}

bool SlabGraph::add(Cut Next, Fusion Fused, double MaxLag) {
  for (Slab &S : Next.Slabs)
    std::erase_if(S.Touches, [&](const Touch &T) {
      return !T.Writes && !anyConflict({&T, 1}, Written);
    });
  if (!areApart(Next.Slabs))
    return false;
  weft_graph &G = *Graph;
  size_t SubgridsBefore = G.Subgrids.size(),
         EdgesBefore = G.Dependencies.size();
  if (!Launches)
    Roots = Next.Slabs.size();
  auto IsNear = [&](const Cone &Needed) {
    // A cone reaches both ways, and only one of them lies ahead. The slab
    // itself and its neighbour behind are in use too.
    return !Needed.Band &&
           ((Needed.Last - Needed.First) / 2.0 + 1.5) / Roots <= MaxLag;
  };
  if (!addSlabs(Next) ||
      (Launches && !IsNear(Cones[SubgridsBefore + Next.Sample]))) {
    G.Subgrids.resize(SubgridsBefore);
    G.Dependencies.resize(EdgesBefore);
    return false;
  }
  Earlier.add(Next.Slabs);
  G.Worksets.push_back({Launches, {}});
  Launches += std::max<size_t>(Fused.groupsPerPiece().size(), 1);
  Code->OfWorkset.push_back(std::move(Fused));
  return true;
}

Ref<weft_graph> SlabGraph::finish() {
  Graph->Policy = WEFT_POLICY_LOCALITY;
  Graph->Code = std::move(Code);
  Graph->link();
  return Graph;
}
