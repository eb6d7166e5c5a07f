//===- Normalize.h - Every source dialect to the kernel form ----*- C++ -*-===//

#ifndef WEFT_NORMALIZE_NORMALIZE_H
#define WEFT_NORMALIZE_NORMALIZE_H

#include "llvm/IR/PassManager.h"

namespace weft {

struct NormalizeOptions {
  /// Picks the GPU's version of those builtins that have two.
  bool ForGPU = false;
  /// False keeps variables in memory, and calls wherever the form allows.
  bool Optimize = true;
};

/// Puts the module's kernels into the form that weft/IR/Kernel.h describes.
/// Leaves a module without source kernels untouched, so it may run twice.
class NormalizePass : public llvm::PassInfoMixin<NormalizePass> {
public:
  explicit NormalizePass(NormalizeOptions Options = {}) : Options(Options) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
  static bool isRequired() { return true; }

private:
  NormalizeOptions Options;
};

} // namespace weft

#endif // WEFT_NORMALIZE_NORMALIZE_H
