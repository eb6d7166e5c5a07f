//===- Reroll.h - Loops that LLVM has unrolled ------------------*- C++ -*-===//

#ifndef WEFT_TRANSFORMS_REROLL_H
#define WEFT_TRANSFORMS_REROLL_H

#include "weft/Target/Optimizer.h"

namespace weft {

/// Has the remainder of a loop that was unrolled for an unknown count run all
/// iterations, and removes the unrolled loop.
void rerollLoops(llvm::Function &F, Optimizer &Passes);

} // namespace weft

#endif // WEFT_TRANSFORMS_REROLL_H
