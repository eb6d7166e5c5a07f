//===- BuiltinCalls.h - Calls of OpenCL C's builtins ------------*- C++ -*-===//
//
// Whatever OpenCL C does with a builtin, the reader does with the same one, so
// that both get the same code.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_SPIRV_BUILTINCALLS_H
#define WEFT_LIB_SPIRV_BUILTINCALLS_H

#include "Reader.h"

namespace weft::spirv {

/// An argument, with what its LLVM type does not say of its type in OpenCL C.
struct Passed {
  Passed(llvm::Value *V, bool IsSigned = false, llvm::Type *Pointee = nullptr)
      : V(V), IsSigned(IsSigned), Pointee(Pointee) {}

  llvm::Value *V;
  bool IsSigned;
  /// Null for `void`.
  llvm::Type *Pointee;
};

/// Calls the overload of \p Name for \p Args.
llvm::Value *callBuiltin(Reader &R, const llvm::Twine &Name, llvm::Type *Result,
                         llvm::ArrayRef<Passed> Args = {});

/// Declares a builtin by its symbol.
llvm::Function *declareBuiltin(Reader &R, llvm::StringRef Symbol,
                               llvm::FunctionType *Ty);

/// Such as "uint4". Empty if OpenCL C has no such scalar or vector.
std::string spellType(llvm::Type *Ty, bool IsSigned);

/// Such as "_rtz", for SPIR-V's FPRoundingMode.
llvm::StringRef spellRounding(Reader &R, uint32_t Mode);

/// The `!fpmath` that Clang gives a division or root of \p Ty, or null.
llvm::MDNode *getAccuracy(Reader &R, llvm::Type *Ty, float ULPs);

} // namespace weft::spirv

#endif // WEFT_LIB_SPIRV_BUILTINCALLS_H
