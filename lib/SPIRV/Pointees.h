//===- Pointees.h - What a pointer without a type is used for ---*- C++ -*-===//

#ifndef WEFT_LIB_SPIRV_POINTEES_H
#define WEFT_LIB_SPIRV_POINTEES_H

#include "llvm/IR/Argument.h"

namespace weft::spirv {

/// The one type that is loaded and stored through \p Pointer, or null.
llvm::Type *inferPointee(const llvm::Argument &Pointer);

} // namespace weft::spirv

#endif // WEFT_LIB_SPIRV_POINTEES_H
