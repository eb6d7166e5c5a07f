//===- Reducible.h - One entry for every cycle ------------------*- C++ -*-===//

#ifndef WEFT_TRANSFORMS_REDUCIBLE_H
#define WEFT_TRANSFORMS_REDUCIBLE_H

#include "llvm/IR/Function.h"

namespace weft {

/// Makes the control flow of \p F reducible. Copies no block, and so no
/// barrier.
void makeReducible(llvm::Function &F);

} // namespace weft

#endif // WEFT_TRANSFORMS_REDUCIBLE_H
