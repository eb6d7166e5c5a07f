//===- FloatAtomics.h - Sums that a program builds from swaps ---*- C++ -*-===//

#ifndef WEFT_TRANSFORMS_FLOATATOMICS_H
#define WEFT_TRANSFORMS_FLOATATOMICS_H

#include "weft/Target/Optimizer.h"

namespace weft {

/// Has a loop that adds to a float by compare-exchange use an atomic sum where
/// that gives the same bits. \p SumsFlush says that the target's sum of floats
/// takes subnormal numbers as 0. Needs the loop to be simplified to one block,
/// and leaves dead code if it returns true.
bool recognizeFloatAtomics(llvm::Function &F, Optimizer &Passes,
                           bool SumsFlush);

} // namespace weft

#endif // WEFT_TRANSFORMS_FLOATATOMICS_H
