// Runs neighbouring element-wise launches as one.
//
// A slab fits a core's second-level cache, and cheap kernels wait even for
// that. So where each item needs only what the same place of earlier launches
// left, a thread takes a piece of a few KiB through them all, and meanwhile
// fetches the next. Pieces are too many to be nodes of a graph.

#ifndef WEFT_RUNTIME_OVERLAP_FUSION_H
#define WEFT_RUNTIME_OVERLAP_FUSION_H

#include "Graph.h"
#include "cpu/Execution.h"

namespace weft::rt {

/// All its launches have equally many pieces, and different pieces of two of
/// them never conflict.
class Fusion {
public:
  /// Of no launches.
  Fusion() = default;
  /// Of as many of the first of \p Next as it can be, or none if that is one.
  /// They need footprints.
  explicit Fusion(std::span<const Launch *const> Next);

  /// For each of its launches.
  std::span<const uint64_t> groupsPerPiece() const { return Groups; }
  /// Runs the pieces that \p Part of the first launch has. \p Runs begins with
  /// that launch.
  void run(std::span<const Execution> Runs, const weft_group_range &Part,
           unsigned Slot) const;

private:
  /// A cache line of the second piece, and how far it is to that of the next.
  struct Prefetch {
    uintptr_t Address, Stride;
  };

  std::vector<uint64_t> Groups;
  std::vector<Prefetch> Lines;
};

/// The `Code` of a window's graph.
struct Fusions final : DeviceCode {
  std::vector<Fusion> OfWorkset;
};

/// Null unless the workset of a graph for the CPU stands for several launches.
inline const Fusion *findFusion(const weft_graph &Graph, uint32_t Workset) {
  if (!Graph.Code)
    return nullptr;
  const Fusion &Found = static_cast<Fusions &>(*Graph.Code).OfWorkset[Workset];
  return Found.groupsPerPiece().empty() ? nullptr : &Found;
}

} // namespace weft::rt

#endif // WEFT_RUNTIME_OVERLAP_FUSION_H
