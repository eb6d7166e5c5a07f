//===- Passes.h - Passes on finished entries --------------------*- C++ -*-===//

#ifndef WEFT_CPU_LATE_PASSES_H
#define WEFT_CPU_LATE_PASSES_H

#include "weft/Target/Lowering.h"

namespace weft {

/// Cuts the functions that were not inlined into pieces, if they are too large
/// for LLVM to compile quickly.
void cutLargeHelpers(llvm::Module &M, const Lowering &With);

/// Does the same for the entries. From here on each piece counts as an entry.
void cutLargeEntries(llvm::Module &M, const Lowering &With);

/// Splits each loop that stores nothing, and carries more vectors than \p Unit
/// has registers for, into loops that each compute some of its results.
void distributeLoops(llvm::Function &F, const VectorUnit &Unit);

/// Branches around each masked access whose address may be far from any memory
/// when no lane is active.
void skipWildAccesses(llvm::Function &Entry);

/// Where \p Unit has no cheap masked load or store, replaces those of \p Entry
/// with what it does better.
void cheapenMaskedAccesses(llvm::Function &Entry, const VectorUnit &Unit);

/// Where a block moves a long run of a buffer, prefetches the run of a later
/// step of the same thread. Grows the arena.
void prefetchLongRuns(llvm::Function &Entry);

/// Extends a vector after a phi, where all of its inputs are extended.
void narrowJoinedIndices(llvm::Function &Entry);

/// Where \p Unit has no cheap gather or scatter, does those of \p Entry one
/// lane after another, with no branch between lanes.
void expandGathers(llvm::Function &Entry, const VectorUnit &Unit);

/// Where a vector of indices is taken apart, moves 64 bits at a time to the
/// scalar registers. That is several times as fast as one lane at a time.
void extractIndicesInWords(llvm::Function &Entry);

/// Rewrites the operations of \p F for which the code generator would pick slow
/// instructions. Must follow InstCombine, which would undo some of it.
void cheapenFloatingPoint(llvm::Function &F,
                          const llvm::TargetMachine &Machine);

/// Does the same for the minima and maxima of scalars that order the zeros.
void cheapenScalarExtremes(llvm::Function &F,
                           const llvm::TargetMachine &Machine);

/// Has the processor flush subnormal numbers while \p Entry runs, if the
/// function allows that for every type. They are slow on many x86 processors.
void flushSubnormals(llvm::Function &Entry, const llvm::TargetMachine &Machine);

/// Without mask registers, the code generator packs a mask into the narrowest
/// vector, and unpacks it at each use. This computes and carries as words the
/// masks that have a lane for each word of a register. InstCombine would undo
/// it.
void widenMasks(llvm::Function &F, const VectorUnit &Unit);

/// Has each minimum, maximum or swap look before it writes. Most change
/// nothing, and then the cache line stays shared. A load differs from an update
/// that changes nothing only in how it is ordered with other accesses, so this
/// leaves alone a kernel that orders any.
void skipIdleUpdates(llvm::Function &Entry);

/// Gives each FlushingSum the compare-exchange loop that the code generator
/// would, with the flushes in it.
void expandFlushingSums(llvm::Function &F);

/// Puts what a shuffle by a variable mask consists of into one block.
void sinkShuffleIndices(llvm::Function &Entry);

} // namespace weft

#endif // WEFT_CPU_LATE_PASSES_H
