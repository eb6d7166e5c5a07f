//===- PTXPipeline.h - From kernels to code for NVIDIA GPUs -----*- C++ -*-===//

#ifndef WEFT_PIPELINES_PTXPIPELINE_H
#define WEFT_PIPELINES_PTXPIPELINE_H

#include "weft/Target/PTXOptions.h"
#include "llvm/IR/PassManager.h"

namespace weft {

/// `weft-map`: takes the kernel form to mapped kernels, which are in that form
/// too, so that either pipeline can go on from them.
void addWorkMapping(llvm::ModulePassManager &MPM, const PTXOptions &Options);

/// Takes the kernel form, normalized for a GPU, to optimized NVVM IR that is
/// ready for the code generator. A module without kernels is left untouched.
void addPTXLowering(llvm::ModulePassManager &MPM, const PTXOptions &Options);

/// `weft-ptx`: Normalize, then the above.
void addPTXPipeline(llvm::ModulePassManager &MPM, const PTXOptions &Options);

} // namespace weft

#endif // WEFT_PIPELINES_PTXPIPELINE_H
