//===- Verifier.h - Checks the kernel form ----------------------*- C++ -*-===//

#ifndef WEFT_IR_VERIFIER_H
#define WEFT_IR_VERIFIER_H

#include "llvm/IR/Module.h"

namespace weft {

/// Reports an internal error where \p M is not valid IR, or breaks a rule of
/// Kernel.h, Markers.h or Members.h that holds from Normalize on. Regions count
/// as kernels.
void verifyKernels(llvm::Module &M);

} // namespace weft

#endif // WEFT_IR_VERIFIER_H
