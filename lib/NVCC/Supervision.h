//===- Supervision.h - Puts kernels under the runtime's control -*- C++ -*-===//

#ifndef WEFT_LIB_NVCC_SUPERVISION_H
#define WEFT_LIB_NVCC_SUPERVISION_H

#include "llvm/IR/Module.h"

namespace weft::nvcc {

/// Needs device code that is lowered for the CPU, and all its descriptors.
/// Afterwards no kernel starts once one has failed, a trap ends its kernel and
/// not the process, and a block that waits lets later ones start.
void superviseKernels(llvm::Module &Device,
                      llvm::ArrayRef<llvm::GlobalVariable *> Descriptors);

} // namespace weft::nvcc

#endif // WEFT_LIB_NVCC_SUPERVISION_H
