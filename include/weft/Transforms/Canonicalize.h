//===- Canonicalize.h - The control flow that analyses need -----*- C++ -*-===//

#ifndef WEFT_TRANSFORMS_CANONICALIZE_H
#define WEFT_TRANSFORMS_CANONICALIZE_H

#include "weft/Target/Optimizer.h"

namespace weft {

/// Puts \p F into the form that Shapes and the vectorizer need: reducible
/// control flow, simplified loops, LCSSA and no unreachable block.
void canonicalize(llvm::Function &F, Optimizer &Passes);
/// For assertions.
bool isCanonical(llvm::Function &F);

/// Whether LLVM's loop passes will be quick on \p F. If not, its loops had
/// better stay as they were written.
bool canAffordLoopPasses(const llvm::Function &F);

} // namespace weft

#endif // WEFT_TRANSFORMS_CANONICALIZE_H
