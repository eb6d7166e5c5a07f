//===- Atomics.h - Atomic operations without locks --------------*- C++ -*-===//

#ifndef WEFT_CPU_PREPARE_ATOMICS_H
#define WEFT_CPU_PREPARE_ATOMICS_H

#include "llvm/IR/Function.h"

namespace weft {

/// One thread runs a whole group, so the atomics on its own memory get a single
/// thread's scope. They stay atomic until the lanes of a step are told apart.
void narrowAtomicScopes(llvm::Function &F);

/// Gives the other atomics, except reductions, the one scope that a CPU has.
void widenAtomicScopes(llvm::Function &F);

/// Turns the atomics of a single thread's scope into plain accesses.
void lowerOwnAtomics(llvm::Function &Entry);

} // namespace weft

#endif // WEFT_CPU_PREPARE_ATOMICS_H
