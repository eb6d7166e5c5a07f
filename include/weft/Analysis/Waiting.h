//===- Waiting.h - Loops that wait for another item -------------*- C++ -*-===//

#ifndef WEFT_ANALYSIS_WAITING_H
#define WEFT_ANALYSIS_WAITING_H

#include "weft/Analysis/CallTree.h"

namespace weft {

/// Whether \p F has a loop whose exit depends on an atomic or volatile read,
/// other than a plain compare-exchange retry, or an unknown call that could
/// hold one. In lock step, the item that such a loop waits for could be waiting
/// for the loop to end.
bool mayWaitForOtherItems(llvm::Function &F);

/// The headers of those loops in \p F itself that hold no barrier.
llvm::SmallVector<llvm::BasicBlock *> findSpinLoops(llvm::Function &F);

/// The functions for which findSpinLoops finds any.
FunctionSet findFunctionsWithSpinLoops(llvm::Module &M);

bool hasSubGroupOperations(const llvm::Function &F);

/// Whether the items of a sub-group must go through \p F in lock step.
bool needsLockStep(llvm::Function &F);

} // namespace weft

#endif // WEFT_ANALYSIS_WAITING_H
