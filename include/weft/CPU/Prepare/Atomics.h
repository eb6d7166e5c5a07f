//===- Atomics.h - Atomic operations without locks --------------*- C++ -*-===//

#ifndef WEFT_CPU_PREPARE_ATOMICS_H
#define WEFT_CPU_PREPARE_ATOMICS_H

#include "llvm/IR/Function.h"

namespace weft {

/// One thread runs a whole group, so the atomics on its own memory get a single
/// thread's scope. They stay atomic until the lanes of a step are told apart.
void narrowAtomicScopes(llvm::Function &F);

/// Gives the other atomics, except tallies, the one scope that a CPU has.
void widenAtomicScopes(llvm::Function &F);

/// Turns the atomics of a single thread's scope into plain accesses.
void lowerOwnAtomics(llvm::Function &Entry);

/// Has each minimum or maximum look before it writes. Most change nothing, and
/// then the cache line stays shared. A load differs from an update that changes
/// nothing only in how it is ordered with other accesses, so this leaves alone
/// a kernel that orders any.
void skipIdleUpdates(llvm::Function &Entry);

/// Gives each FlushingSum the compare-exchange loop that the code generator
/// would, with the flushes in it. Any earlier, the loop would look like a wait.
void expandFlushingSums(llvm::Function &F);

} // namespace weft

#endif // WEFT_CPU_PREPARE_ATOMICS_H
