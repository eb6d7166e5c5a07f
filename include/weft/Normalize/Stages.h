//===- Stages.h - The steps from a dialect to the kernel form ---*- C++ -*-===//
//
// NormalizePass runs these in the order in which they are declared. Each is
// also a pass of its own. A stage that cannot do its job calls reportError.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_NORMALIZE_STAGES_H
#define WEFT_NORMALIZE_STAGES_H

#include "weft/Normalize/Normalize.h"

namespace weft {

/// Whether \p F is a kernel as Clang or MLIR wrote it.
bool isSourceKernel(const llvm::Function &F);

/// Gives each source kernel its signature, and marks the local variables. All
/// other functions become internal, and are dropped if no kernel needs them.
/// Needs the source's address spaces.
void importKernels(llvm::Module &M);

/// Moves every pointer into address space 0. Needs them all to be 64 bits wide.
void flattenAddressSpaces(llvm::Module &M);

/// Makes integer division total: no divisor is 0, nor -1 if it is signed.
void guardDivisions(llvm::Module &M);

/// Replaces OpenCL's work-item functions, barriers and address-space casts with
/// markers. Needs flat pointers.
void lowerWorkItemFunctions(llvm::Module &M);

/// Replaces NVVM's registers, barriers and warp operations with markers, and
/// its fences and atomics with LLVM's own.
void lowerNVVMIntrinsics(llvm::Module &M);

/// Replaces libdevice's functions, and the math that LLVM would leave to the C
/// library, with calls of OpenCL's builtins.
void lowerMathCalls(llvm::Module &M);

/// Inlines into each kernel whatever reaches a marker or a local variable. With
/// \p Optimize, inlines the other calls too, smallest first, within a budget.
void inlineIntoKernels(llvm::Module &M, bool Optimize = true);

/// Finds the global id and size in CUDA's index arithmetic, and turns NVVM's
/// `exit` into a return. Needs the helpers that compute them to be inlined.
void foldThreadIdioms(llvm::Module &M);

/// Rewrites OpenCL's printf and CUDA's vprintf as calls of C's printf. Inlining
/// first makes more of the formats constant.
void lowerPrintf(llvm::Module &M);

/// Makes kernels read their struct parameters in place, and copy one only to
/// change it.
void shareStructParameters(llvm::Module &M);

/// Replaces small copies in kernels with loads and stores of their fields.
void splitStructCopies(llvm::Module &M);

/// Drops `noalias` from the functions in which another item's stores may become
/// visible.
void stripNoAlias(llvm::Module &M);

/// Reports whatever the kernel form has no place for.
void checkKernelForm(llvm::Module &M, bool ForGPU = false);

/// One stage, as a pass.
class NormalizeStagePass : public llvm::PassInfoMixin<NormalizeStagePass> {
public:
  using Stage = void (*)(llvm::Module &);
  explicit NormalizeStagePass(Stage Run) : Run(Run) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &) {
    Run(M);
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

private:
  Stage Run;
};

} // namespace weft

#endif // WEFT_NORMALIZE_STAGES_H
