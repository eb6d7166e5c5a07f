//===- Strides.h - The stride of one instruction ----------------*- C++ -*-===//

#ifndef WEFT_LIB_ANALYSIS_STRIDES_H
#define WEFT_LIB_ANALYSIS_STRIDES_H

#include "weft/Analysis/Shapes.h"

namespace weft {

using StrideOf = llvm::function_ref<Stride(const llvm::Value *)>;

/// The stride of \p I along \p Along, given those of its operands. \p I is no
/// phi and no per-item operation, and none of its operands is unvisited.
Stride deriveStride(const llvm::Instruction &I, const Axis &Along,
                    const Variant &Assumed, StrideOf Operand);

/// What holds of a value that is \p A in one execution and \p B in another.
Stride meet(Stride A, Stride B);

/// The same, where items may differ in which of the two they hold.
Stride blend(Stride A, Stride B);

} // namespace weft

#endif // WEFT_LIB_ANALYSIS_STRIDES_H
