//===- Passes.h - From barriers to regions ----------------------*- C++ -*-===//

#ifndef WEFT_CPU_SPLIT_PASSES_H
#define WEFT_CPU_SPLIT_PASSES_H

#include "weft/Target/Lowering.h"

namespace weft {

/// Ends a block after each barrier.
void isolateBarriers(llvm::Function &F);

/// After barriers with members, has all items read local memory before any
/// overwrites it, where a GPU's timing would.
void protectBroadcasts(llvm::Module &M, const Lowering &With);

/// Where lock step may keep an item from one that it has to meet or waits for,
/// adds tests, and a copy of the kernel to go on in if one fails. No call has
/// members afterwards.
void allowIndependentItems(llvm::Module &M, const Lowering &With);

/// Where a sub-group is several registers wide, adds barriers between its
/// operations and long stretches of other code. Needs calls without members.
void confineLockStep(llvm::Function &Kernel, const Lowering &With);

/// Adds barriers where regions would otherwise overlap, or where the items are
/// better run inside a loop than around it. Each barrier then ends its block.
void placeBarriers(llvm::Module &M, const Lowering &With);

/// Moves each region into a function for one item. What is left of the kernel
/// calls these in turn, and a call stands for running all items of the box.
void splitAtBarriers(llvm::Module &M, const Lowering &With);

} // namespace weft

#endif // WEFT_CPU_SPLIT_PASSES_H
