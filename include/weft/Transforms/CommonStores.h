//===- CommonStores.h - One store for two arms of a branch ------*- C++ -*-===//

#ifndef WEFT_TRANSFORMS_COMMONSTORES_H
#define WEFT_TRANSFORMS_COMMONSTORES_H

#include "llvm/IR/Function.h"

namespace weft {

/// Where two paths both end with a store to one address, stores after they have
/// joined. Leaves dead code.
void sinkCommonStores(llvm::Function &F);

} // namespace weft

#endif // WEFT_TRANSFORMS_COMMONSTORES_H
