//===- Passes.h - Passes on one item's code for a CPU -----------*- C++ -*-===//

#ifndef WEFT_CPU_PREPARE_PASSES_H
#define WEFT_CPU_PREPARE_PASSES_H

#include "weft/Target/Lowering.h"

namespace weft {

/// Records each kernel's footprint, for its descriptor. Needs the ids to be the
/// source's still, and changes no code.
void claimFootprints(llvm::Module &M, const Lowering &With);

/// Gives each strided loop of \p Kernel a copy for the iterations that all
/// items run, and moves the items inside the copy where that reads memory in
/// order.
void interchangeLoops(llvm::Function &Kernel, Optimizer &Passes);

/// Where a loop loads what its last iteration stored, carries the value
/// instead. Needs alias scopes, and loops with preheaders.
void forwardRecurrences(llvm::Function &Kernel);

/// Whether \p F has short vectors of the item's own.
bool usesVectors(llvm::Function &F);

/// Splits the item's own vectors into their components, unless the items are to
/// run one at a time.
void scalarizeVectors(llvm::Function &Kernel, const Lowering &With);

/// Does the same if LLVM has made one vector of a whole private array, which it
/// then shuffles at great cost, or has vectorized a loop with gathers.
void scalarizeOverlongVectors(llvm::Function &Kernel, const Lowering &With);

/// Has the accesses to buffers assume only the alignment of their elements.
void relaxAlignment(llvm::Function &F);

/// Has the functions that were not inlined return structs and vectors of floats
/// as integers, where the calling convention would change their bits.
void returnFloatsAsBits(llvm::Module &M, const Lowering &With);

/// Moves the large variables of the functions that were not inlined from the
/// stack to the arena.
void moveCallFrames(llvm::Module &M, const Lowering &With);

} // namespace weft

#endif // WEFT_CPU_PREPARE_PASSES_H
