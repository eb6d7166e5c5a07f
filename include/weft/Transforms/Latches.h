//===- Latches.h - One back edge for each loop ------------------*- C++ -*-===//

#ifndef WEFT_TRANSFORMS_LATCHES_H
#define WEFT_TRANSFORMS_LATCHES_H

#include "llvm/IR/Function.h"

namespace weft {

/// Gives each loop one back edge. Needs to precede LLVM's loop passes.
void mergeLatches(llvm::Function &F);

} // namespace weft

#endif // WEFT_TRANSFORMS_LATCHES_H
