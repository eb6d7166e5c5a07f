//===- Optimizer.cpp - LLVM's passes, for our own target ------------------===//

#include "weft/Target/Optimizer.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace weft;

struct Optimizer::Managers {
  PassBuilder Builder;
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager SCCs;
  ModuleAnalysisManager Modules;
};

Optimizer::Optimizer(TargetMachine *Machine)
    : State(new Managers{PassBuilder(Machine)}) {
  auto &[Builder, Loops, Functions, SCCs, Modules] = *State;
  // Kernels link with no C library, so no pass may make up a call to one.
  Functions.registerPass([Machine] {
    TargetLibraryInfoImpl Library(Machine ? Machine->getTargetTriple()
                                          : Triple());
    Library.disableAllFunctions();
    return TargetLibraryAnalysis(Library);
  });
  Builder.registerLoopAnalyses(Loops);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerCGSCCAnalyses(SCCs);
  Builder.registerModuleAnalyses(Modules);
  Builder.crossRegisterProxies(Loops, Functions, SCCs, Modules);
}

Optimizer::~Optimizer() = default;

void Optimizer::run(Function &F, const Twine &Pipeline) {
  FunctionPassManager Passes;
  cantFail(State->Builder.parsePassPipeline(Passes, Pipeline.str()));
  forget();
  Passes.run(F, State->Functions);
  forget();
}

void Optimizer::run(Module &M, const Twine &Pipeline) {
  ModulePassManager Passes;
  cantFail(State->Builder.parsePassPipeline(Passes, Pipeline.str()));
  forget();
  Passes.run(M, State->Modules);
  State->Modules.clear();
  forget();
}

FunctionAnalysisManager &Optimizer::getAnalyses() { return State->Functions; }

void Optimizer::forget() { State->Functions.clear(); }
