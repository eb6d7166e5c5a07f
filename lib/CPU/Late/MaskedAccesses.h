//===- MaskedAccesses.h - Loads and stores without masks --------*- C++ -*-===//

#ifndef WEFT_LIB_CPU_LATE_MASKEDACCESSES_H
#define WEFT_LIB_CPU_LATE_MASKEDACCESSES_H

#include "weft/Target/VectorUnit.h"
#include "llvm/IR/Function.h"

namespace weft {

/// Where \p Unit has no cheap masked load or store, replaces those of \p Entry
/// with what it does better.
void cheapenMaskedAccesses(llvm::Function &Entry, const VectorUnit &Unit);

/// Where \p Unit has no cheap gather or scatter, does those of \p Entry one
/// lane after another, with no branch between lanes.
void expandGathers(llvm::Function &Entry, const VectorUnit &Unit);

/// Where a vector of indices is taken apart, moves 64 bits at a time to the
/// scalar registers. That is several times as fast as one lane at a time.
void extractIndicesInWords(llvm::Function &Entry);

} // namespace weft

#endif // WEFT_LIB_CPU_LATE_MASKEDACCESSES_H
