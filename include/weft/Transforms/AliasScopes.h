//===- AliasScopes.h - Which accesses cannot overlap ------------*- C++ -*-===//

#ifndef WEFT_TRANSFORMS_ALIASSCOPES_H
#define WEFT_TRANSFORMS_ALIASSCOPES_H

#include "llvm/IR/Function.h"

namespace weft {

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

/// On a CPU a parameter comes to stand for all items, of which `noalias` is not
/// true.
void dropNoAliasParameters(llvm::Function &Kernel);

} // namespace weft

#endif // WEFT_TRANSFORMS_ALIASSCOPES_H
