//===- Deciders.h - The launch values that shape the code -------*- C++ -*-===//

#ifndef WEFT_ANALYSIS_DECIDERS_H
#define WEFT_ANALYSIS_DECIDERS_H

#include "llvm/ADT/SmallBitVector.h"
#include "llvm/IR/Function.h"
#include <array>

namespace weft {

/// The integers of a launch that feed a trip count, a stride or a divisor.
/// Code gains from having these as constants, and hardly from any other.
struct Deciders {
  /// By parameter.
  llvm::SmallBitVector Args;
  std::array<bool, 3> GlobalSize = {};
};

/// Needs the kernel form, with scalars in registers. Changes no IR.
Deciders findDeciders(llvm::Function &Kernel);

} // namespace weft

#endif // WEFT_ANALYSIS_DECIDERS_H
