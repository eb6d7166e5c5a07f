//===- Validation.h - Khronos's validator -----------------------*- C++ -*-===//

#ifndef WEFT_LIB_SPIRV_VALIDATION_H
#define WEFT_LIB_SPIRV_VALIDATION_H

#include "Binary.h"

namespace weft::spirv {

/// Checks the rules that the translation does not depend on. Needs a module
/// that the Reader has accepted.
llvm::Error validate(const Binary &Module);

} // namespace weft::spirv

#endif // WEFT_LIB_SPIRV_VALIDATION_H
