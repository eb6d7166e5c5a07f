//===- Planning.h - A region, made ready and planned ------------*- C++ -*-===//

#ifndef WEFT_CPU_LOOPS_PLANNING_H
#define WEFT_CPU_LOOPS_PLANNING_H

#include "weft/CPU/Loops/CutIndex.h"
#include "weft/CPU/Plan/KernelPlan.h"
#include "weft/Target/Lowering.h"

namespace weft {

struct ReadyRegion {
  PlannedRegion Planned;
  /// What the first plan is for: the region, or a copy for a box that is cut,
  /// which the caller must erase.
  llvm::Function *Body;
  /// Set if that box is a segment.
  std::optional<IndexCut> Segments;
  /// It may spin, and its steps then give way to each other.
  bool TakeTurns;
  /// The private memory that needs a slot for each item of a step.
  llvm::SmallVector<llvm::GlobalVariable *> Private;
};

/// Moves the private memory of \p Region into the arena, takes out its guards,
/// and lists its plans. \p KeepBounds sees the guards while they are still
/// there. Reports an error if the options' plan cannot be read.
ReadyRegion planRegion(llvm::Function &Region, const Lowering &With,
                       llvm::function_ref<void(const Guards &)> KeepBounds);

/// Chooses the ItemForm of \p Kernel, and gives it that form: either its short
/// vectors are split into components, or what it does to neighbouring elements
/// is joined into more of them.
void chooseItemForm(llvm::Function &Kernel, const Lowering &With);

/// Calls \p Use with what planRegion makes of a copy of \p Region, and the
/// copy.
void planCopy(
    llvm::Function &Region, const Lowering &With,
    llvm::function_ref<void(llvm::Function &, const Candidates &)> Use);

/// Prints what planRegion makes of a copy of \p Region.
void printPlans(llvm::raw_ostream &OS, llvm::Function &Region,
                const Lowering &With);

/// Readies \p Region for analysis, after each change to it.
void tidyRegion(llvm::Function &Region, const Lowering &With);

} // namespace weft

#endif // WEFT_CPU_LOOPS_PLANNING_H
