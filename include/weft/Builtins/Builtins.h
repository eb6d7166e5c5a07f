//===- Builtins.h - The OpenCL C builtin library ----------------*- C++ -*-===//

#ifndef WEFT_BUILTINS_BUILTINS_H
#define WEFT_BUILTINS_BUILTINS_H

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace weft {

struct BuiltinOptions {
  /// Picks the GPU's version of those builtins that have two.
  bool ForGPU = false;
};

/// Replaces each call of an OpenCL C builtin in \p M with code. It leaves the
/// work-item and sub-group ids and sizes, the barriers, to_global and its like,
/// printf, and any name that it does not know.
///
/// The mangled name alone picks the builtin, so a call may follow the C ABI of
/// a host. A call with other types is an error. Needs flat pointers.
///
/// The new code may use markers and local variables, and call new internal
/// functions. Those are `alwaysinline`, but for the rare paths of some math.
void linkBuiltins(llvm::Module &M, BuiltinOptions Options = {});

/// Reports that \p Call does not have the type of the builtin that it names.
void reportWrongType(const llvm::CallInst &Call);

/// Replaces the accesses of weft/IR/Images.h with loads and stores. The code is
/// far smaller and faster where formats and samplers are constants by now.
void expandImageAccesses(llvm::Module &M, BuiltinOptions Options = {});

} // namespace weft

#endif // WEFT_BUILTINS_BUILTINS_H
