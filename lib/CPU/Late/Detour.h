//===- Detour.h - An instruction that runs only where needed ----*- C++ -*-===//

#ifndef WEFT_LIB_CPU_LATE_DETOUR_H
#define WEFT_LIB_CPU_LATE_DETOUR_H

#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace weft {

/// Runs \p I only if \p IsNeeded. Its users get \p Otherwise if not.
inline void runOnlyIf(llvm::Instruction &I, llvm::Value *IsNeeded,
                      llvm::Value *Otherwise, llvm::MDNode *Weights = nullptr) {
  llvm::BasicBlock *Before = I.getParent();
  llvm::Instruction *Then = llvm::SplitBlockAndInsertIfThen(
      IsNeeded, &I, /*Unreachable=*/false, Weights);
  auto *Result = llvm::PHINode::Create(I.getType(), 2, "", I.getIterator());
  I.replaceAllUsesWith(Result);
  I.moveBefore(Then->getIterator());
  Result->addIncoming(Otherwise, Before);
  Result->addIncoming(&I, I.getParent());
}

} // namespace weft

#endif // WEFT_LIB_CPU_LATE_DETOUR_H
