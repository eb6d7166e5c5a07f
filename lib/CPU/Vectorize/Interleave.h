//===- Interleave.h - Between arrays of structs and vectors -----*- C++ -*-===//
//
// Memory holds N elements for each of W lanes, lane after lane, which is N
// vectors of W. The step wants one vector for each element.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_CPU_VECTORIZE_INTERLEAVE_H
#define WEFT_LIB_CPU_VECTORIZE_INTERLEAVE_H

#include "VectorBuilder.h"

namespace weft {

using Vectors = llvm::SmallVector<llvm::Value *, 4>;

/// From memory's order to one vector per element.
Vectors deinterleave(VectorBuilder &B, const Vectors &InMemory);

/// The inverse.
Vectors interleave(VectorBuilder &B, const Vectors &Elements);

} // namespace weft

#endif // WEFT_LIB_CPU_VECTORIZE_INTERLEAVE_H
