//===- Pipelines.cpp - Weft's passes by name ------------------------------===//

#include "weft/Pipelines/Pipelines.h"
#include "Printers.h"
#include "weft/Builtins/Builtins.h"
#include "weft/Check/Check.h"
#include "weft/Normalize/Stages.h"
#include "weft/Pipelines/PTXPipeline.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace weft;

void weft::addCPULowering(ModulePassManager &MPM, const CPUOptions &Options) {
  MPM.addPass(CPULoweringPass(Options));
}

void weft::addCPUPipeline(ModulePassManager &MPM, const CPUOptions &Options) {
  MPM.addPass(NormalizePass({/*ForGPU=*/false, Options.Optimize}));
  addCPULowering(MPM, Options);
}

/// Adds a pass if \p Text names it, with or without parameters.
template <typename Parser, typename Adder>
static bool tryPass(StringRef Text, StringRef Name, Parser Parse, Adder Add) {
  if (!PassBuilder::checkParametrizedPassName(Text, Name))
    return false;
  auto Options = PassBuilder::parsePassParameters(Parse, Text, Name);
  if (!Options) {
    errs() << Name << ": " << toString(Options.takeError()) << "\n";
    return false;
  }
  Add(*Options);
  return true;
}

static bool parsePass(StringRef Text, ModulePassManager &MPM,
                      ArrayRef<PassBuilder::PipelineElement>) {
  auto TryStage = [&](StringRef Name, Stage Run) {
    return tryPass(Text, Name, parseCPUOptions, [&](const CPUOptions &Options) {
      MPM.addPass(CPULoweringPass(Options, Run));
    });
  };
#define PIPELINE(NAME, PARSE, ADD)                                             \
  if (tryPass(Text, NAME, PARSE, [&](auto &Options) { ADD(MPM, Options); }))   \
    return true;
#define MODULE_PASS(NAME, CREATE)                                              \
  if (Text == NAME) {                                                          \
    MPM.addPass(CREATE);                                                       \
    return true;                                                               \
  }
#define NORMALIZE_STAGE(NAME, FUNCTION)                                        \
  if (Text == NAME) {                                                          \
    MPM.addPass(NormalizeStagePass([](Module &M) { FUNCTION(M); }));           \
    return true;                                                               \
  }
#define CPU_STAGE(NAME, FUNCTION)                                              \
  if (TryStage(NAME, FUNCTION))                                                \
    return true;
#define PRINTER(NAME, FUNCTION)                                                \
  if (TryStage("print<" NAME ">", FUNCTION))                                   \
    return true;
#include "Passes.def"
  return false;
}

void weft::registerPasses(PassBuilder &PB) {
  PB.registerPipelineParsingCallback(parsePass);
}
