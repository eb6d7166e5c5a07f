//===- NarrowPhis.h - Counters that only seem to be wide --------*- C++ -*-===//

#ifndef WEFT_TRANSFORMS_NARROWPHIS_H
#define WEFT_TRANSFORMS_NARROWPHIS_H

#include "weft/Target/Optimizer.h"

namespace weft {

/// Gives 32 bits to each 64-bit phi of which no more are used. InstCombine
/// makes those of an `int` that starts at a `size_t` id, which hides its step.
/// Returns whether it found any.
bool narrowPhis(llvm::Function &F, Optimizer &Passes);

} // namespace weft

#endif // WEFT_TRANSFORMS_NARROWPHIS_H
