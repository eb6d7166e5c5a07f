//===- Unroll.h - Unrolling before vectorization ----------------*- C++ -*-===//

#ifndef WEFT_TRANSFORMS_UNROLL_H
#define WEFT_TRANSFORMS_UNROLL_H

#include "weft/Target/Optimizer.h"
#include "llvm/Analysis/LoopInfo.h"

namespace weft {

/// Fully unrolls the loops without barriers that are tiny, that ask for it, or
/// whose counter indexes a private array. Returns whether it found any.
bool unrollSmallLoops(llvm::Function &F, Optimizer &Passes);

/// Unrolls \p L by \p Count, with a remainder loop if it needs one. Returns
/// whether it could.
bool unroll(llvm::Loop &L, unsigned Count, llvm::FunctionAnalysisManager &AM);

} // namespace weft

#endif // WEFT_TRANSFORMS_UNROLL_H
