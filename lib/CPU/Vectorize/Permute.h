//===- Permute.h - Shuffles by a vector of lanes ----------------*- C++ -*-===//

#ifndef WEFT_LIB_CPU_VECTORIZE_PERMUTE_H
#define WEFT_LIB_CPU_VECTORIZE_PERMUTE_H

#include "VectorBuilder.h"

namespace weft {

/// The vector whose lane L is lane `From[L]` of \p Source. \p From is of i32,
/// each less than the width.
llvm::Value *createPermute(VectorBuilder &B, llvm::Value *Source,
                           llvm::Value *From);

/// The same for \p Words of i32 and of any length. Needs a target that has
/// PermuteWords, and eight lanes or more in \p From.
llvm::Value *createLookup(VectorBuilder &B, llvm::Value *Words,
                          llvm::Value *From);

} // namespace weft

#endif // WEFT_LIB_CPU_VECTORIZE_PERMUTE_H
