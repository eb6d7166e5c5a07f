//===- NarrowShifts.h - Sums of 32 bits in an upper word --------*- C++ -*-===//

#ifndef WEFT_TRANSFORMS_NARROWSHIFTS_H
#define WEFT_TRANSFORMS_NARROWSHIFTS_H

#include "llvm/IR/Function.h"

namespace weft {

/// Gives back its 32 bits to an `int` index that is computed from `size_t` ids.
/// InstCombine writes `(int)(a * 64 + b * 4)` as `((a << 38) + (b << 34)) >>
/// 32`, which hides its terms. CodeGenPrepare scales an index in 64 bits.
void narrowShifts(llvm::Function &F);

} // namespace weft

#endif // WEFT_TRANSFORMS_NARROWSHIFTS_H
