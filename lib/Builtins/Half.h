//===- Half.h - Math and geometric functions of halves ----------*- C++ -*-===//

#ifndef WEFT_LIB_BUILTINS_HALF_H
#define WEFT_LIB_BUILTINS_HALF_H

#include "Builtin.h"

namespace weft::builtins {

/// Whether \p Row is written for floats and doubles, and \p C has halves.
bool isMathOnHalves(const BuiltinCall &C, const Builtin &Row);

/// Stands in for the Emit of such a row.
llvm::Value *emitForHalves(BuiltinCall &C, const Builtin &Row);

} // namespace weft::builtins

#endif // WEFT_LIB_BUILTINS_HALF_H
