//===- Jam.h - Interleave several items in one thread -----------*- C++ -*-===//

#ifndef WEFT_LIB_GPU_MAP_JAM_H
#define WEFT_LIB_GPU_MAP_JAM_H

#include "llvm/IR/Function.h"

namespace weft {

/// Whether a thread can run several items of \p Kernel, which has one return,
/// in step: none waits for another but at a barrier that they all reach.
bool canJam(llvm::Function &Kernel);

struct Variance;

/// Whether all that varies in \p V comes from ids, by integer arithmetic.
bool followsFromIds(llvm::Value *V, const Variance &Differs);

/// Makes the function that holds \p Index do the work of \p Copies executions,
/// in which \p Index is 0, 1, 2 and so on. It erases \p Index.
///
/// What does not depend on the index is done once, and the rest once per copy,
/// side by side, so that the copies share loads and have theirs in flight
/// together. Where they disagree on a branch, each takes the detour in turn.
void jam(llvm::Instruction &Index, unsigned Copies);

} // namespace weft

#endif // WEFT_LIB_GPU_MAP_JAM_H
