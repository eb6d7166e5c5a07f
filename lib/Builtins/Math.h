//===- Math.h - Roots, which geometric functions build on -------*- C++ -*-===//

#ifndef WEFT_LIB_BUILTINS_MATH_H
#define WEFT_LIB_BUILTINS_MATH_H

#include "Builtin.h"

namespace weft::builtins {

/// 1 / sqrt(X), within 2 ULP.
llvm::Value *createReciprocalRoot(BuiltinCall &C, llvm::Value *X);

/// sqrt(X), within 3 ULP.
llvm::Value *createApproximateRoot(BuiltinCall &C, llvm::Value *X);

} // namespace weft::builtins

#endif // WEFT_LIB_BUILTINS_MATH_H
