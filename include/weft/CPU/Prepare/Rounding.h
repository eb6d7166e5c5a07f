//===- Rounding.h - The same bits under every plan --------------*- C++ -*-===//

#ifndef WEFT_CPU_PREPARE_ROUNDING_H
#define WEFT_CPU_PREPARE_ROUNDING_H

#include "llvm/IR/Function.h"

namespace weft {

/// The accuracies, in ULPs, that settleRounding leaves on `1 / sqrt(x)`: that
/// of OpenCL's rsqrt, and one that also lets subnormal numbers count as zero.
constexpr float AccurateRootULPs = 2, FastRootULPs = 5;

/// Uses, once and for all, the freedom that fast-math flags give in how results
/// are rounded, and drops the flags. LLVM would use it one way in scalar code
/// and another in vectors. Only `1 / sqrt(x)` may have an accuracy afterwards.
void settleRounding(llvm::Function &Kernel);

} // namespace weft

#endif // WEFT_CPU_PREPARE_ROUNDING_H
