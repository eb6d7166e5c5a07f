//===- Builtins.h - The OpenCL C builtin library ----------------*- C++ -*-===//

#ifndef WEFT_BUILTINS_BUILTINS_H
#define WEFT_BUILTINS_BUILTINS_H

#include "llvm/IR/Module.h"

namespace weft {

struct BuiltinOptions {
  /// Uses NVVM's approximate instructions where they are accurate enough.
  bool ForGPU = false;
};

/// Gives a body to each declaration in \p M whose mangled name is that of an
/// OpenCL C builtin, except for the work-item functions, the work-group
/// barriers and printf, which are left to the caller. So are unknown names.
///
/// A declaration may follow the C ABI of a host, and its pointers may be in any
/// address space: the name alone picks the builtin.
///
/// What this adds is internal and in address space 0. It is `alwaysinline`, but
/// for the rare paths of some math functions, and it may use markers and local
/// variables.
void linkBuiltins(llvm::Module &M, BuiltinOptions Options = {});

} // namespace weft

#endif // WEFT_BUILTINS_BUILTINS_H
