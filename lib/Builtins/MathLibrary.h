//===- MathLibrary.h - The math functions that are bitcode ------*- C++ -*-===//

#ifndef WEFT_LIB_BUILTINS_MATHLIBRARY_H
#define WEFT_LIB_BUILTINS_MATHLIBRARY_H

#include "llvm/IR/Module.h"

namespace weft::builtins {

/// Brings functions of Library/ into a module. It reads nothing until it is
/// asked for one, and then only the bodies that are needed.
class MathLibrary {
public:
  explicit MathLibrary(llvm::Module &Dest) : Dest(Dest) {}

  /// Declares the scalar function \p Name on the floating-point type \p Ty.
  /// Returns null if there is no such function.
  llvm::Function *declare(llvm::StringRef Name, llvm::Type *Ty);

  /// Defines all that was declared, with internal linkage. Call it last.
  void link();

private:
  llvm::Module &Dest;
  std::unique_ptr<llvm::Module> Source;
};

} // namespace weft::builtins

#endif // WEFT_LIB_BUILTINS_MATHLIBRARY_H
