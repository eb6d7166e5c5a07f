//===- Schedule.h - How a region's items are run ----------------*- C++ -*-===//

#ifndef WEFT_CPU_PLAN_SCHEDULE_H
#define WEFT_CPU_PLAN_SCHEDULE_H

#include "weft/Analysis/Guards.h"
#include "weft/Target/VectorUnit.h"

namespace weft {

struct Schedule {
  Tile Step;
  /// The dimensions that need a loop. Along the others, all items would do the
  /// very same.
  std::array<bool, 3> Loops = {};
  /// Completes "because ...".
  llvm::StringRef Reason;
  /// The region's own loops are left to LLVM's vectorizer.
  bool VectorizeInside = false;
  VectorUnit Unit;

  void print(llvm::raw_ostream &OS) const;
};

/// Picks the tile that should run \p Region fastest. \p ForcedWidth is 0 or the
/// width to use wherever the region's meaning allows it. Changes no IR.
Schedule chooseSchedule(llvm::Function &Region, const VectorUnit &Unit,
                        unsigned ForcedWidth, const ExpectedItems &Items = {});

} // namespace weft

#endif // WEFT_CPU_PLAN_SCHEDULE_H
