//===- OwnLoops.h - The loops inside a region -------------------*- C++ -*-===//
//
// What a plan asks of the loops that each item runs by itself.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_CPU_LOOPS_OWNLOOPS_H
#define WEFT_CPU_LOOPS_OWNLOOPS_H

#include "weft/CPU/Plan/RegionPlan.h"
#include "weft/Target/Optimizer.h"

namespace weft {

/// Unrolls the loops in which each lane of \p T walks along a row of its own,
/// so that it loads a piece of the row at a time. Returns whether it found any.
bool unrollRowWalks(llvm::Function &Region, const Tile &T, Optimizer &Passes);

/// Unrolls the short loops that run long and cannot be vectorized, for items
/// that run one at a time. Returns whether it found any.
bool unrollSerialLoops(llvm::Function &Region, Optimizer &Passes);

/// Marks the innermost loops of \p Region for LLVM's loop vectorizer, which
/// otherwise does not run.
void offerLoopsToVectorizer(llvm::Function &Region);
bool hasOfferedLoops(const llvm::Function &F);

} // namespace weft

#endif // WEFT_CPU_LOOPS_OWNLOOPS_H
