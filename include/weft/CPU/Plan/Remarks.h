//===- Remarks.h - The CPU pipeline's decisions, as remarks -----*- C++ -*-===//
//
// None of these changes IR. They say nothing of a fallback variant, since the
// usual launch does not run it.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_CPU_PLAN_REMARKS_H
#define WEFT_CPU_PLAN_REMARKS_H

#include "weft/Analysis/Context.h"
#include "weft/Analysis/Guards.h"
#include "weft/CPU/Plan/RegionPlan.h"

namespace weft {

/// A function attribute of all but one of a kernel's variants.
constexpr llvm::StringLiteral Unexplained = "weft-unexplained";

void explainContext(const llvm::Function &Kernel, const ContextPlan &Plan);
/// \p Alloca outlives a region.
void explainPrivateMemory(const llvm::AllocaInst &Alloca);
void explainGuards(const llvm::Function &Region, const Guards &Found);
/// Also covers the branches and accesses of \p Region, which starts \p At.
void explainPlan(llvm::Function &Region, const llvm::DebugLoc &At,
                 const RegionPlan &Plan);

} // namespace weft

#endif // WEFT_CPU_PLAN_REMARKS_H
