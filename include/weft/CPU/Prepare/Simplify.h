//===- Simplify.h - Optimize the code of one item ---------------*- C++ -*-===//

#ifndef WEFT_CPU_PREPARE_SIMPLIFY_H
#define WEFT_CPU_PREPARE_SIMPLIFY_H

#include "weft/Target/Optimizer.h"

namespace weft {

/// Puts \p F into the form that Shapes and the vectorizer need: reducible
/// control flow, simplified loops, LCSSA and no unreachable block.
void canonicalize(llvm::Function &F, Optimizer &Passes);

/// Replaces each switch of many cases with a search for a switch of few.
void splitLargeSwitches(llvm::Function &F);

/// Ends a block after each barrier.
void isolateBarriers(llvm::Function &F);

/// Drops the metadata that holds only within one call, one iteration or one
/// item's run from barrier to barrier. `restrict` on an inlined helper says
/// nothing of its next call, and local memory may change its type at a barrier.
/// Neither would survive being copied, split into regions and put in loops.
void dropSourceAliasHints(llvm::Function &Kernel);

/// Tells the optimizer, on each load and store, which others it cannot overlap.
/// Unlike `noalias` on a parameter, this says nothing of what a barrier does.
/// A scope stands for an object, so it holds between any two accesses of any
/// items.
void addAliasScopes(llvm::Function &Kernel, bool DisjointBuffers);

/// Gives each strided loop of \p Kernel a copy for the iterations that all
/// items run, and moves the items inside the copy where that reads memory in
/// order.
void interchangeLoops(llvm::Function &Kernel, Optimizer &Passes);

} // namespace weft

#endif // WEFT_CPU_PREPARE_SIMPLIFY_H
