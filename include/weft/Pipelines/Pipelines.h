//===- Pipelines.h - Weft's passes, for opt, clang and tools ----*- C++ -*-===//

#ifndef WEFT_PIPELINES_PIPELINES_H
#define WEFT_PIPELINES_PIPELINES_H

#include "weft/Target/CPUOptions.h"
#include "weft/Target/PTXOptions.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace weft {

/// Makes every pass and pipeline in the table known to \p PB by name.
void registerPasses(llvm::PassBuilder &PB, const PassControls &Controls = {});

/// Refuses a name that no pass has, and leaving out a pass that is required.
llvm::Error checkPassControls(const PassControls &Controls);

struct NormalizeOptions {
  /// Picks the GPU's version of those builtins that have two.
  bool ForGPU = false;
  /// False keeps variables in memory, and calls wherever the form allows.
  bool Optimize = true;
  PassControls Controls;
};

/// Puts the module's kernels into the form that weft/IR/Kernel.h describes.
/// Leaves a module without source kernels untouched, so it may run twice.
void addNormalize(llvm::ModulePassManager &MPM,
                  const NormalizeOptions &Options);

/// Takes the kernel form to one optimized entry and descriptor per kernel,
/// ready for the code generator. A module without kernels is left untouched.
void addCPULowering(llvm::ModulePassManager &MPM, const CPUOptions &Options);

/// `weft-cpu`: Normalize, then the above.
void addCPUPipeline(llvm::ModulePassManager &MPM, const CPUOptions &Options);

/// `weft-map`: takes the kernel form to mapped kernels, which are in that form
/// too, so that either pipeline can go on from them.
void addWorkMapping(llvm::ModulePassManager &MPM, const PTXOptions &Options);

/// Takes the kernel form, normalized for a GPU, to optimized NVVM IR that is
/// ready for the code generator. A module without kernels is left untouched.
void addPTXLowering(llvm::ModulePassManager &MPM, const PTXOptions &Options);

/// `weft-ptx`: Normalize, then the above.
void addPTXPipeline(llvm::ModulePassManager &MPM, const PTXOptions &Options);

} // namespace weft

#endif // WEFT_PIPELINES_PIPELINES_H
