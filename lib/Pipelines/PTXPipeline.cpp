//===- PTXPipeline.cpp - From kernels to code for NVIDIA GPUs -------------===//

#include "weft/Pipelines/PTXPipeline.h"
#include "weft/GPU/Passes.h"
#include "weft/Normalize/Normalize.h"
#include "weft/Target/GPU.h"
#include "weft/Target/Optimizer.h"
#include "weft/Transforms/Reducible.h"

using namespace llvm;
using namespace weft;

/// LLVM's simplification, which neither vectorizes nor unrolls in part.
static constexpr StringLiteral Simplify = "thinlto-pre-link<O2>";
static constexpr StringLiteral Tidy =
    "sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg";

static auto getDefinitions(Module &M) {
  return make_filter_range(M, [](Function &F) { return !F.isDeclaration(); });
}

static void unroll(Function &F, Unrolling How, Optimizer &LLVM) {
  LLVM.run(F, "loop-mssa(loop-rotate,licm),loop(indvars)");
  hintUnrolling(F, How, LLVM.getAnalyses());
  LLVM.run(F, (How == Unrolling::Full ? "loop(loop-unroll-full),"
                                      : "loop-unroll<O3>,") +
                  Tidy);
}

/// Unrolls before the mapping, whose copies would make the loops look too big.
static void simplify(Module &M, const PTXOptions &Options, Optimizer &LLVM) {
  LLVM.run(M, "function(sroa)");
  assumeDisjointBuffers(M, Options);
  LLVM.run(M, Simplify);
  for (Function &F : getDefinitions(M))
    unroll(F, Unrolling::Full, LLVM);
}

static void optimize(Module &M, Optimizer &LLVM) {
  // With their address spaces, shared and global memory are known to be apart.
  for (Function &F : getDefinitions(M)) {
    LLVM.run(F, Tidy);
    keepMixedPointersGeneric(F);
    LLVM.run(F, "infer-address-spaces,correlated-propagation");
    unroll(F, Unrolling::Full, LLVM);
  }
  LLVM.run(M, Simplify + ",globaldce");
  for (Function &F : getDefinitions(M)) {
    unroll(F, Unrolling::FullOrPartial, LLVM);
    keepMixedPointersGeneric(F);
    LLVM.run(F, "infer-address-spaces,infer-alignment");
    shareAddresses(F);
  }
}

static void prepareForCodeGenerator(Module &M, const PTXOptions &Options,
                                    Optimizer &LLVM) {
  // It runs SROA in any case, and the rewrites below must see what that leaves.
  if (!Options.Optimize)
    LLVM.run(M, "function(sroa)");
  avoidBackendFaults(M);
  if (Options.Optimize)
    LLVM.run(M, "function(early-cse<memssa>,load-store-vectorizer,adce)");
  for (Function &F : getDefinitions(M)) {
    // NVIDIA's assembler takes a warp to be in step in a loop that its threads
    // have come into by different entries.
    makeReducible(F);
    defineAllPhiInputs(F);
    hideWrappingIndices(F);
    keepMixedPointersGeneric(F);
    separateStoresFromFloats(F);
  }
}

namespace {

/// The whole pipeline is one pass, so that LLVM's passes within it have the
/// GPU's cost model whatever target the enclosing one was set up for.
struct PTXLoweringPass : PassInfoMixin<PTXLoweringPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    if (getKernels(M).empty())
      return PreservedAnalyses::all();
    assumeLaunch(M, Options);
    std::unique_ptr<TargetMachine> Machine = createPTXMachine(M);
    Optimizer LLVM(Machine.get());
    if (Options.Optimize)
      simplify(M, Options, LLVM);
    mapKernels(M, Options, LLVM.getAnalyses());
    if (OnlyMap)
      return PreservedAnalyses::none();
    lowerToNVVM(M);
    if (Options.Optimize && !hasErrors(M))
      optimize(M, LLVM);
    prepareForCodeGenerator(M, Options, LLVM);
    if (Options.Guard)
      guardEntries(M, Options.Launch);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

  PTXOptions Options;
  bool OnlyMap;
};

} // namespace

void weft::addWorkMapping(ModulePassManager &MPM, const PTXOptions &Options) {
  MPM.addPass(PTXLoweringPass{{}, Options, /*OnlyMap=*/true});
}

void weft::addPTXLowering(ModulePassManager &MPM, const PTXOptions &Options) {
  MPM.addPass(PTXLoweringPass{{}, Options, /*OnlyMap=*/false});
}

void weft::addPTXPipeline(ModulePassManager &MPM, const PTXOptions &Options) {
  MPM.addPass(NormalizePass({/*ForGPU=*/true, Options.Optimize}));
  addPTXLowering(MPM, Options);
}
