//===- EqualPhis.h - Phis that choose between equal values ------*- C++ -*-===//

#ifndef WEFT_TRANSFORMS_EQUALPHIS_H
#define WEFT_TRANSFORMS_EQUALPHIS_H

#include "llvm/IR/Function.h"

namespace weft {

/// Replaces each phi whose inputs all compute the same integer or address with
/// that computation. GVN leaves such phis, and they hide a stride.
void mergeEqualPhis(llvm::Function &F);

} // namespace weft

#endif // WEFT_TRANSFORMS_EQUALPHIS_H
