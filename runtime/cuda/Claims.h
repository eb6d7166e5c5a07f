// A graph as the tables that the blocks of a fused schedule read. Nothing here
// needs a driver.
//
// Blocks take claims from a counter, in one topological order, and a step waits
// only for steps of earlier claims. The earliest unfinished claim therefore
// belongs to a running block and can proceed, however few blocks are resident.
// That order is also all that a dependency of type `started` asks for.

#ifndef WEFT_RUNTIME_CUDA_CLAIMS_H
#define WEFT_RUNTIME_CUDA_CLAIMS_H

#include "Graph.h"

namespace weft::rt::cuda {

/// What one block runs at a time: a subgrid, or a piece of a large one.
struct alignas(16) Step {
  static constexpr uint32_t NoCounter = UINT32_MAX;

  weft_group_range Groups;
  uint32_t Grid, Workset;
  /// The counter to raise at the end, if a later claim waits for it.
  uint32_t Counter;
  uint32_t Unused;
  uint32_t FirstWait, WaitCount;
};

/// Holds until \p Counter has reached \p Pieces.
struct Wait {
  uint32_t Counter, Pieces;
};

struct Claims {
  /// Claim N is the steps from Starts[N] up to Starts[N + 1].
  std::vector<uint32_t> Starts;
  std::vector<Step> Steps;
  std::vector<Wait> Waits;
  uint32_t Counters = 0;
};

/// Cuts large subgrids into at most \p MaxPieces claims each. A small subgrid
/// joins the claim of the producer just before it, so that it needs no counter
/// and finds its input in the block's own cache.
Claims planClaims(const weft_graph &Graph, uint32_t MaxPieces);

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_CLAIMS_H
