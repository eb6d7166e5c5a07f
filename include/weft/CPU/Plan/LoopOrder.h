//===- LoopOrder.h - Loops that share their work among items ----*- C++ -*-===//
//
// In `for (i = id; i < n; i += items)`, all items run all iterations but the
// last few, and those need no masks.
//
// In a grid-stride loop, an item's next element is also far away. Run to its
// end for one step's items, the loop would take a few cache lines from each
// page. With the items inside it, memory is read in order (Kim et al., CGO
// 2015).
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_CPU_PLAN_LOOPORDER_H
#define WEFT_CPU_PLAN_LOOPORDER_H

#include "weft/Analysis/Shapes.h"

namespace weft {

/// `for (Index = start; Index < Limit; Index += Step)`, which only its header
/// leaves. Limit and Step are uniform, and can be computed before the loop. The
/// test may extend the index, and may let it reach the limit.
struct StridedLoop {
  llvm::Loop *L;
  llvm::PHINode *Index = nullptr;
  llvm::Value *Limit = nullptr, *Step = nullptr;
  bool IsLimitSigned = false;
  bool IsLimitExcluded = false;
  /// Bounds on the iterations of any item.
  uint64_t MinTrips = 0, MaxTrips = UINT64_MAX;
  /// The first dimension in which the box has several items.
  unsigned Dim = 0;
  /// How much later each item starts than its neighbour, in each dimension.
  std::array<uint64_t, 3> Spacing = {};
  /// Its iterations are better run for the whole box, one after another. Then
  /// all items reach it.
  bool GoesOutside = false;
  /// If so, the accesses that follow the index, and their bytes for each unit
  /// of it.
  llvm::SmallVector<std::pair<llvm::Instruction *, int64_t>, 4> Streams;

  void print(llvm::raw_ostream &OS) const;
};

/// The strided loops of a kernel that have no barrier, and lie in no other that
/// repeats. \p S describes the box. Rotated loops are not recognized.
llvm::SmallVector<StridedLoop, 1> findStridedLoops(const Shapes &S);

} // namespace weft

#endif // WEFT_CPU_PLAN_LOOPORDER_H
