//===- Prototype.h - What a builtin's mangled name says ---------*- C++ -*-===//

#ifndef WEFT_LIB_BUILTINS_PROTOTYPE_H
#define WEFT_LIB_BUILTINS_PROTOTYPE_H

#include "llvm/IR/Type.h"
#include <optional>

namespace weft::builtins {

/// A parameter's type in the source, whatever the target's ABI made of it.
struct ParamType {
  /// The value's type, or the pointee's. Null for an enum, an event or void.
  llvm::Type *Ty = nullptr;
  bool IsSigned = false;
  bool IsPointer = false;
  bool PointsToLocal = false;
  /// The name of a type that has no Ty, such as `ocl_image2d_ro`.
  llvm::StringRef Opaque;
};

struct Prototype {
  llvm::StringRef Name;
  llvm::SmallVector<ParamType> Params;
};

/// Reads a name as Clang mangles OpenCL C's overloads for any target. A name
/// that is not mangled has no parameters.
std::optional<Prototype> demangle(llvm::StringRef Symbol,
                                  llvm::LLVMContext &Context);

} // namespace weft::builtins

#endif // WEFT_LIB_BUILTINS_PROTOTYPE_H
