//===- Passes.h - The steps of the PTX pipeline, in order -------*- C++ -*-===//

#ifndef WEFT_PTX_PASSES_H
#define WEFT_PTX_PASSES_H

#include "weft/PTX/Options.h"
#include "llvm/IR/PassManager.h"

namespace weft {

template <typename Derived>
class PTXPass : public llvm::PassInfoMixin<Derived> {
public:
  explicit PTXPass(PTXOptions Options = {}) : Options(std::move(Options)) {}
  static bool isRequired() { return true; }

protected:
  PTXOptions Options;
};

/// Makes the module the GPU's, and writes what is known of the launch into each
/// kernel for the optimizer: integer arguments, sizes, and how buffers are
/// aligned and overlap.
struct AssumeLaunchPass : PTXPass<AssumeLaunchPass> {
  using PTXPass::PTXPass;
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
};

/// Rewrites markers into markers. Each kernel gains a weft_geometry and a
/// weft_group_range as parameters, and runs those groups of that NDRange on
/// whatever grid it is itself launched on. It is still in the kernel form, and
/// has a Launcher that says which grids will do.
struct MapWorkPass : PTXPass<MapWorkPass> {
  using PTXPass::PTXPass;
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
};

/// Turns a module of mapped kernels into NVVM IR, with no markers left.
struct LowerToNVVMPass : PTXPass<LowerToNVVMPass> {
  using PTXPass::PTXPass;
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
};

/// Asks for innermost loops to be unrolled further than LLVM would. A thread
/// then has more loads in flight, and adjacent ones can merge.
class UnrollHintsPass : public llvm::PassInfoMixin<UnrollHintsPass> {
public:
  explicit UnrollHintsPass(bool OnlyFull) : OnlyFull(OnlyFull) {}
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);

private:
  bool OnlyFull;
};

/// Computes an address that lies a constant away from an earlier one from that
/// one. The copies in a jammed or unrolled body then visibly access the same or
/// adjacent memory, which LLVM cannot tell through 32-bit index arithmetic.
struct ShareAddressesPass : llvm::PassInfoMixin<ShareAddressesPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);
};

} // namespace weft

#endif // WEFT_PTX_PASSES_H
