//===- Distribute.h - Loops with more sums than registers -------*- C++ -*-===//

#ifndef WEFT_LIB_CPU_LATE_DISTRIBUTE_H
#define WEFT_LIB_CPU_LATE_DISTRIBUTE_H

#include "weft/Target/VectorUnit.h"
#include "llvm/IR/Function.h"

namespace weft {

/// Splits each loop that stores nothing, and carries more vectors than \p Unit
/// has registers for, into loops that each compute some of its results.
void distributeLoops(llvm::Function &F, const VectorUnit &Unit);

} // namespace weft

#endif // WEFT_LIB_CPU_LATE_DISTRIBUTE_H
