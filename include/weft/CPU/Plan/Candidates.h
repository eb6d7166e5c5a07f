//===- Candidates.h - The plans that a region could have --------*- C++ -*-===//

#ifndef WEFT_CPU_PLAN_CANDIDATES_H
#define WEFT_CPU_PLAN_CANDIDATES_H

#include "weft/Analysis/Guards.h"
#include "weft/CPU/Plan/RegionPlan.h"

namespace weft {

struct PlanRequest {
  VectorUnit Unit;
  /// 0, or the width to use wherever the region's meaning allows it.
  unsigned ForcedWidth = 0;
  ExpectedItems Items;
  /// A plan to list first, if the region can follow it.
  std::optional<RegionPlan> Forced;
  /// The item's own vectors take the place of lanes.
  bool HasOwnVectors = false;
  /// If not 0, the strides that are guessed along x hold for so many items.
  unsigned RunLength = 0;
};

using Candidates = llvm::SmallVector<RegionPlan, 0>;

/// Lists plans for \p Region, the best first. There is at least one, and all
/// give the same results. Needs the form that Shapes does. Changes no IR.
Candidates findCandidates(llvm::Function &Region, const PlanRequest &Request);

/// The first plan with its accesses, and then the cost of each.
void printCandidates(llvm::raw_ostream &OS, llvm::Function &Region,
                     llvm::ArrayRef<RegionPlan> Plans);

} // namespace weft

#endif // WEFT_CPU_PLAN_CANDIDATES_H
