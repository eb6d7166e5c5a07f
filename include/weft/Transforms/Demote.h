//===- Demote.h - Leave SSA form, to rewire blocks freely -------*- C++ -*-===//

#ifndef WEFT_TRANSFORMS_DEMOTE_H
#define WEFT_TRANSFORMS_DEMOTE_H

#include "llvm/IR/Instructions.h"

namespace weft {

/// Gives each edge out of a conditional branch or switch a block of its own.
void splitBranchEdges(llvm::Function &F);

struct Demoted {
  llvm::AllocaInst *Alloca;
  /// The value that it holds. Good only as a key, since a phi is erased.
  const llvm::Value *For;
};

/// Moves each phi, and each value that is used outside its block, to a new
/// variable.
llvm::SmallVector<Demoted> demoteValues(llvm::Function &F);

/// Promotes those of \p Variables that can be.
void promoteVariables(llvm::Function &F,
                      llvm::ArrayRef<llvm::AllocaInst *> Variables);

} // namespace weft

#endif // WEFT_TRANSFORMS_DEMOTE_H
