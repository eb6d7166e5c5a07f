//===- Conversion.h - Conversions with a rounding mode ----------*- C++ -*-===//

#ifndef WEFT_LIB_BUILTINS_CONVERSION_H
#define WEFT_LIB_BUILTINS_CONVERSION_H

#include "Builtin.h"

namespace weft::builtins {

/// Removes a suffix such as `_rtz` from \p Name, and returns its mode.
std::optional<llvm::RoundingMode> consumeRoundingMode(llvm::StringRef &Name);

/// Rounds the floating-point value \p V to the narrower type \p To.
llvm::Value *createRoundedTrunc(BuiltinCall &C, llvm::Value *V, llvm::Type *To,
                                llvm::RoundingMode Mode);

} // namespace weft::builtins

#endif // WEFT_LIB_BUILTINS_CONVERSION_H
