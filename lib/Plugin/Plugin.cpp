//===- Plugin.cpp - The entry point for opt and clang ---------------------===//

#include "Shield.h"
#include "weft/Normalize/Stages.h"
#include "weft/Pipelines/Pipelines.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Debug.h"

using namespace llvm;
using namespace weft;

static cl::opt<std::string> Width("weft-width",
                                  cl::desc("Work-items per vector on the CPU"));
static cl::opt<std::string>
    LocalSize("weft-local-size", cl::value_desc("XxYxZ"),
              cl::desc("The local size of every launch on the CPU"));
static cl::opt<std::string>
    Mapping("weft-mapping", cl::desc("How a GPU's threads take work-items"));
static cl::list<std::string> Disabled("weft-disable", cl::CommaSeparated,
                                      cl::value_desc("pass"),
                                      cl::desc("Optional passes to leave out"));
static cl::list<std::string>
    PrintAfter("weft-print-after", cl::CommaSeparated, cl::value_desc("pass"),
               cl::desc("Passes to print the module after"));

#ifndef NDEBUG
// LLVM as packaged has no -debug-only of its own.
static cl::opt<std::string>
    DebugOnly("weft-debug-only", cl::value_desc("pass"),
              cl::desc("The pass to show debug output of"),
              cl::callback([](const std::string &Type) {
                DebugFlag = true;
                setCurrentDebugType(Type.c_str());
              }));
#endif

static PassControls getControls() { return {Disabled, PrintAfter}; }

namespace {
/// Picks the pipeline by the module's target.
struct LowerKernelsPass : PassInfoMixin<LowerKernelsPass> {
  bool Optimize;

  Error addPipeline(ModulePassManager &MPM, const Module &M) const {
    if (Error Err = checkPassControls(getControls()))
      return Err;
    std::string Params = Optimize ? "" : "O0";
    auto Add = [&](StringRef Name, const std::string &Value) {
      if (!Value.empty())
        Params += (Params.empty() ? "" : ";") + Name.str() + "=" + Value;
    };
    if (M.getTargetTriple().isNVPTX()) {
      Add("mapping", Mapping);
      Expected<PTXOptions> Options = parsePTXOptions(Params);
      if (Options) {
        Options->Controls = getControls();
        addPTXPipeline(MPM, *Options);
      }
      return Options.takeError();
    }
    Add("width", Width);
    Add("local", LocalSize);
    Expected<CPUOptions> Options = parseCPUOptions(Params);
    if (Options) {
      Options->Controls = getControls();
      addCPUPipeline(MPM, *Options);
    }
    return Options.takeError();
  }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &AM) {
    ModulePassManager MPM;
    if (Error E = addPipeline(MPM, M))
      M.getContext().emitError("weft: " + toString(std::move(E)));
    bool HasKernels = any_of(M, isSourceKernel);
    MPM.run(M, AM);
    if (!HasKernels)
      return PreservedAnalyses::all();
    raiseShield(M);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};
} // namespace

static void registerCallbacks(PassBuilder &PB) {
  registerPasses(PB, getControls());
  // Clang's optimizer would move accesses across barriers, so Weft goes first.
  PB.registerPipelineStartEPCallback(
      [](ModulePassManager &MPM, OptimizationLevel Level) {
        MPM.addPass(LowerKernelsPass{{}, Level != OptimizationLevel::O0});
      });
  PB.registerOptimizerLastEPCallback(
      [](ModulePassManager &MPM, OptimizationLevel, ThinOrFullLTOPhase Phase) {
        // The linker runs those passes again, and does not load the plugin.
        if (Phase != ThinOrFullLTOPhase::ThinLTOPreLink &&
            Phase != ThinOrFullLTOPhase::FullLTOPreLink)
          MPM.addPass(LowerShieldPass());
      });
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Weft", WEFT_VERSION, registerCallbacks};
}
