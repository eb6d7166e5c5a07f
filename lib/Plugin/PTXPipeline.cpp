//===- PTXPipeline.cpp - From kernels to code for NVIDIA GPUs -------------===//

#include "weft/Plugin/PTXPipeline.h"
#include "weft/Normalize/Normalize.h"
#include "weft/PTX/Passes.h"
#include "weft/PTX/Target.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace weft;

namespace {

/// Runs LLVM's own passes with the GPU's cost model, whatever target the
/// enclosing pipeline was set up for.
class OnGPUPass : public PassInfoMixin<OnGPUPass> {
public:
  using Builder = void (*)(PassBuilder &, ModulePassManager &);

  explicit OnGPUPass(Builder Build) : Build(Build) {}
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    if (hasErrors(M))
      return PreservedAnalyses::all();
    std::unique_ptr<TargetMachine> Machine = createPTXMachine(M);
    PipelineTuningOptions Tuning;
    Tuning.LoopVectorization = Tuning.LoopInterleaving = false;
    Tuning.CallGraphProfile = false;
    LoopAnalysisManager LAM;
    FunctionAnalysisManager FAM;
    CGSCCAnalysisManager CGAM;
    ModuleAnalysisManager MAM;
    PassBuilder PB(Machine.get(), Tuning);
    PB.registerModuleAnalyses(MAM);
    PB.registerCGSCCAnalyses(CGAM);
    PB.registerFunctionAnalyses(FAM);
    PB.registerLoopAnalyses(LAM);
    PB.crossRegisterProxies(LAM, FAM, CGAM, MAM);
    PB.registerPipelineParsingCallback(
        [](StringRef Name, FunctionPassManager &FPM, auto) {
          if (Name == "share-addresses")
            FPM.addPass(ShareAddressesPass());
          else if (Name.consume_front("hint-"))
            FPM.addPass(UnrollHintsPass(/*OnlyFull=*/Name == "full-unroll"));
          else
            return false;
          return true;
        });
    ModulePassManager Passes;
    Build(PB, Passes);
    Passes.run(M, MAM);
    return PreservedAnalyses::none();
  }

private:
  Builder Build;
};

} // namespace

#define TIDY "instcombine<no-verify-fixpoint>,simplifycfg"
#define UNROLL_FULLY                                                           \
  "loop-mssa(loop-rotate,licm),loop(indvars),hint-full-unroll,"                \
  "loop(loop-unroll-full),sroa,early-cse<memssa>," TIDY

/// Unrolls before the mapping, whose copies would make the loops look too big.
static void buildSimplification(PassBuilder &PB, ModulePassManager &Passes) {
  Passes.addPass(PB.buildModuleSimplificationPipeline(
      OptimizationLevel::O2, ThinOrFullLTOPhase::None));
  cantFail(PB.parsePassPipeline(Passes, "function(" UNROLL_FULLY ")"));
}

/// Inferring address spaces first tells the optimizer that shared and global
/// memory never overlap.
static void buildOptimization(PassBuilder &PB, ModulePassManager &Passes) {
  cantFail(PB.parsePassPipeline(
      Passes, "function(sroa,early-cse<memssa>," TIDY ",infer-address-spaces,"
              "correlated-propagation," UNROLL_FULLY ")"));
  Passes.addPass(PB.buildModuleSimplificationPipeline(
      OptimizationLevel::O3, ThinOrFullLTOPhase::None));
  cantFail(PB.parsePassPipeline(
      Passes, "function(loop-simplify,hint-unroll,loop-unroll<O3>,sroa," TIDY
              ",infer-address-spaces,"
              "infer-alignment,share-addresses,early-cse<memssa>,"
              "load-store-vectorizer,adce),globaldce"));
}

void weft::addWorkMapping(ModulePassManager &MPM, const PTXOptions &Options) {
  MPM.addPass(AssumeLaunchPass(Options));
  if (Options.Optimize)
    MPM.addPass(OnGPUPass(buildSimplification));
  MPM.addPass(MapWorkPass(Options));
}

namespace {

/// Keeps the passes within from a module that has no kernels.
struct IfKernelsPass : PassInfoMixin<IfKernelsPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &AM) {
    return getKernels(M).empty() ? PreservedAnalyses::all() : Passes.run(M, AM);
  }
  static bool isRequired() { return true; }

  ModulePassManager Passes;
};

} // namespace

void weft::addPTXLowering(ModulePassManager &MPM, const PTXOptions &Options) {
  IfKernelsPass Lowering;
  addWorkMapping(Lowering.Passes, Options);
  Lowering.Passes.addPass(LowerToNVVMPass(Options));
  if (Options.Optimize)
    Lowering.Passes.addPass(OnGPUPass(buildOptimization));
  MPM.addPass(std::move(Lowering));
}

void weft::addPTXPipeline(ModulePassManager &MPM, const PTXOptions &Options) {
  MPM.addPass(NormalizePass({/*ForGPU=*/true, Options.Optimize}));
  addPTXLowering(MPM, Options);
}
