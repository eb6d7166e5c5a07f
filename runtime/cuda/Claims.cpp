#include "Claims.h"

#include "Error.h"

#include <algorithm>

namespace weft::rt::cuda {

/// A piece has at least this many items, to pay for claiming it.
static constexpr uint64_t PieceItems = 16384;
/// Bounds how much of a chain that could overlap is left to a single block.
static constexpr uint32_t MaxClaimSteps = 64;

/// Halves \p Groups, outermost dimension first, into at most \p Parts steps.
static void appendPieces(std::vector<Step> &Steps, Step Whole, uint64_t Parts) {
  for (int Dim = 2; Dim >= 0 && Parts > 1; --Dim) {
    uint64_t Length = Whole.Groups.end[Dim] - Whole.Groups.begin[Dim];
    if (Length == 1)
      continue;
    Step Rest = Whole;
    Whole.Groups.end[Dim] = Rest.Groups.begin[Dim] += Length / 2;
    appendPieces(Steps, Whole, Parts / 2);
    return appendPieces(Steps, Rest, Parts - Parts / 2);
  }
  Steps.push_back(Whole);
}

static uint64_t countItems(const weft_geometry &Geometry,
                           const weft_group_range &Groups) {
  uint64_t Items = 1;
  for (int Dim = 0; Dim < 3; ++Dim)
    Items *= (Groups.end[Dim] - Groups.begin[Dim]) * Geometry.local_size[Dim];
  return Items;
}

Claims planClaims(const weft_graph &Graph, uint32_t MaxPieces) {
  Claims C;
  // By subgrid: its steps.
  struct Placed {
    uint32_t First, Count;
  };
  std::vector<Placed> Places(Graph.Subgrids.size());
  uint32_t Previous = UINT32_MAX;

  for (uint32_t Index : Graph.Order) {
    const Subgrid &S = Graph.Subgrids[Index];
    uint32_t Grid = Graph.Worksets[S.Workset].Grid;
    uint64_t Items = countItems(Graph.Grids[Grid]->Geometry, S.Groups);
    if (std::max(C.Steps.size() + MaxPieces,
                 C.Waits.size() + S.DependencyCount) >= INT32_MAX)
      fail(WEFT_ERROR_OUT_OF_RESOURCES, "the schedule is too large for a GPU");
    uint32_t First = C.Steps.size();
    appendPieces(C.Steps, {S.Groups, Grid, S.Workset, Step::NoCounter},
                 std::min<uint64_t>(Items / PieceItems, MaxPieces));
    uint32_t Count = C.Steps.size() - First;
    Places[Index] = {First, Count};

    auto Dependencies = Graph.dependencies(S);
    bool Joins =
        Count == 1 && First > 0 && Places[Previous].Count == 1 &&
        First - C.Starts.back() < MaxClaimSteps &&
        std::ranges::count(Dependencies, Previous, &Dependency::Subgrid);
    for (uint32_t I = 0; I < Count && !Joins; ++I)
      C.Starts.push_back(First + I);
    Previous = Index;

    uint32_t FirstWait = C.Waits.size();
    for (const Dependency &D : Dependencies) {
      auto [Producer, Pieces] = Places[D.Subgrid];
      if (D.Type != WEFT_DEPENDENCY_COMPLETE || Producer >= C.Starts.back())
        continue;
      if (C.Steps[Producer].Counter == Step::NoCounter) {
        for (Step &Piece : std::span(C.Steps).subspan(Producer, Pieces))
          Piece.Counter = C.Counters;
        ++C.Counters;
      }
      C.Waits.push_back({C.Steps[Producer].Counter, Pieces});
    }
    for (Step &Piece : std::span(C.Steps).subspan(First)) {
      Piece.FirstWait = FirstWait;
      Piece.WaitCount = C.Waits.size() - FirstWait;
    }
  }
  C.Starts.push_back(C.Steps.size());
  return C;
}

} // namespace weft::rt::cuda
