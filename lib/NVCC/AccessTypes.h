//===- AccessTypes.h - The alignment that an access's type needs *- C++ -*-===//
//
// Clang gives `*(float4 *)&tile[i]` the alignment of `tile[i]`, which always
// holds. A GPU needs that of a float4, so checked mode must know the type, and
// only the tags of type-based alias analysis tell it.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_NVCC_ACCESSTYPES_H
#define WEFT_LIB_NVCC_ACCESSTYPES_H

#include "llvm/IR/Module.h"

namespace weft::nvcc {

/// Raises each access to the alignment of its scalar or vector type. Needs the
/// tags of `-new-struct-path-tbaa`.
void alignToAccessTypes(llvm::Module &Device);

/// CUDA programs pun types freely, so no optimization may see the tags.
void dropAccessTypes(llvm::Module &Device);

} // namespace weft::nvcc

#endif // WEFT_LIB_NVCC_ACCESSTYPES_H
