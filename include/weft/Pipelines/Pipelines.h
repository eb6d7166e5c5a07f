//===- Pipelines.h - Weft's passes, for opt, clang and tools ----*- C++ -*-===//

#ifndef WEFT_PIPELINES_PIPELINES_H
#define WEFT_PIPELINES_PIPELINES_H

#include "weft/Target/CPUOptions.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace weft {

/// Makes every pass and pipeline in the table known to \p PB by name.
void registerPasses(llvm::PassBuilder &PB);

/// Takes the kernel form to one optimized entry and descriptor per kernel,
/// ready for the code generator. A module without kernels is left untouched.
void addCPULowering(llvm::ModulePassManager &MPM, const CPUOptions &Options);

/// `weft-cpu`: Normalize, then the above.
void addCPUPipeline(llvm::ModulePassManager &MPM, const CPUOptions &Options);

} // namespace weft

#endif // WEFT_PIPELINES_PIPELINES_H
