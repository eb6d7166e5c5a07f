//===- Counters.h - One narrow counter for each loop ------------*- C++ -*-===//

#ifndef WEFT_TRANSFORMS_COUNTERS_H
#define WEFT_TRANSFORMS_COUNTERS_H

#include "weft/Target/Optimizer.h"

namespace weft {

/// Undoes LLVM's widening and strength reduction of counters. The pointers and
/// further integers that a loop steps become functions of the iteration's
/// number, which has 32 bits if those are enough. Returns whether any did.
bool restoreCounters(llvm::Function &F, Optimizer &Passes);

} // namespace weft

#endif // WEFT_TRANSFORMS_COUNTERS_H
