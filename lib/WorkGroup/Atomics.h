//===- Atomics.h - Atomic operations without locks --------------*- C++ -*-===//

#ifndef WEFT_LIB_WORKGROUP_ATOMICS_H
#define WEFT_LIB_WORKGROUP_ATOMICS_H

#include "llvm/IR/Function.h"

namespace weft {

/// One thread runs a whole group, so the atomics on its own memory get a single
/// thread's scope. They stay atomic until the lanes of a step are told apart.
void narrowAtomicScopes(llvm::Function &F);

/// Turns the atomics of a single thread's scope into plain accesses.
void lowerOwnAtomics(llvm::Function &Entry);

/// Has each minimum or maximum that promises no order look before it writes.
/// Most change nothing, and then the cache line stays shared.
void skipIdleUpdates(llvm::Function &Entry);

} // namespace weft

#endif // WEFT_LIB_WORKGROUP_ATOMICS_H
