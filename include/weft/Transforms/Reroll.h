//===- Reroll.h - Loops that LLVM has unrolled ------------------*- C++ -*-===//

#ifndef WEFT_TRANSFORMS_REROLL_H
#define WEFT_TRANSFORMS_REROLL_H

#include "weft/Target/Optimizer.h"

namespace weft {

/// Gives a loop that was unrolled for an unknown count one body again, where
/// its remainder is seen to do the same.
void rerollLoops(llvm::Function &F, Optimizer &Passes);

} // namespace weft

#endif // WEFT_TRANSFORMS_REROLL_H
