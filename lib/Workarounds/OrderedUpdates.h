//===- OrderedUpdates.h - Updates with their order and scope ----*- C++ -*-===//

#ifndef WEFT_LIB_WORKAROUNDS_ORDEREDUPDATES_H
#define WEFT_LIB_WORKAROUNDS_ORDEREDUPDATES_H

#include "llvm/IR/Function.h"

namespace weft {

/// Rewrites the atomic updates whose order or scope the code generator would
/// drop. Needs NVPTX's scopes, and gains from address spaces being inferred.
void spellOutOrderedUpdates(llvm::Function &F);

} // namespace weft

#endif // WEFT_LIB_WORKAROUNDS_ORDEREDUPDATES_H
