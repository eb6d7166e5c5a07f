//===- ItemLoops.h - A region inside loops over its items -------*- C++ -*-===//

#ifndef WEFT_LIB_CPU_LOOPS_ITEMLOOPS_H
#define WEFT_LIB_CPU_LOOPS_ITEMLOOPS_H

#include "weft/CPU/Loops/Bounds.h"
#include "weft/CPU/Plan/RegionPlan.h"

namespace weft {

/// An item's place in the box, as i32.
using ItemIndex = std::array<llvm::Value *, 3>;

/// Emits the loops that run \p Region for all items of \p Ranges, none of which
/// is empty. Leaves the region as it is. If the steps \p TakeTurns, one that
/// spins gives way to the others.
void emitItemLoops(llvm::IRBuilderBase &B, llvm::Function &Region,
                   const RegionPlan &Plan, llvm::ArrayRef<llvm::Value *> Args,
                   const ItemRanges &Ranges, bool TakeTurns);

/// Moves in the body of \p Step, a function for the items from \p At on.
void insertStep(llvm::IRBuilderBase &B, llvm::Function &Step,
                llvm::ArrayRef<llvm::Value *> Args, const ItemIndex &At);

} // namespace weft

#endif // WEFT_LIB_CPU_LOOPS_ITEMLOOPS_H
