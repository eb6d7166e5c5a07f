//===- LaneMasks.h - The lanes that reach a block together ------*- C++ -*-===//

#ifndef WEFT_LIB_GPU_NVVM_LANEMASKS_H
#define WEFT_LIB_GPU_NVVM_LANEMASKS_H

#include "weft/Analysis/Variance.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Dominators.h"

namespace weft {

/// The threads of a warp need not meet again after they part, so asking which
/// are active may give too few. This follows the masks along the control flow
/// instead, with a ballot at each branch, and asks only where the flow has no
/// structure to follow.
class LaneMasks {
public:
  /// \p Launched is the mask at the entry. The control flow must not change.
  LaneMasks(llvm::Function &Kernel, llvm::Value *Launched);

  /// An i32 that is available in \p BB, or from its first insertion point.
  llvm::Value *get(llvm::BasicBlock *BB);

private:
  llvm::Value *compute(llvm::BasicBlock *BB);
  llvm::Value *getOnEdge(llvm::BasicBlock *From, llvm::BasicBlock *To);
  bool runInTurn(llvm::BasicBlock *First, llvm::BasicBlock *Second) const;

  llvm::DominatorTree DT;
  llvm::PostDominatorTree PDT;
  llvm::LoopInfo Loops;
  Variance Items;
  llvm::DenseMap<llvm::BasicBlock *, llvm::Value *> Masks;
};

} // namespace weft

#endif // WEFT_LIB_GPU_NVVM_LANEMASKS_H
