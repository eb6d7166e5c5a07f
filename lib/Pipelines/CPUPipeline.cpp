//===- CPUPipeline.cpp - The steps of the CPU pipeline --------------------===//

#include "weft/Analysis/CallTree.h"
#include "weft/CPU/Stages.h"
#include "weft/IR/Variant.h"

using namespace llvm;
using namespace weft;

CPULoweringPass::CPULoweringPass(CPUOptions Options)
    : Options(std::move(Options)),
      Stages{bindVariables,      specializeKernels,     simplifyKernels,
             returnFloatsAsBits, cutLargeHelpers,       moveCallFrames,
             protectBroadcasts,  allowIndependentItems, placeBarriers,
             splitAtBarriers,    wrapInItemLoops,       emitEntries,
             declareVariables,   finishEntries,         cutLargeEntries,
             cleanUpEntries} {}

PreservedAnalyses CPULoweringPass::run(Module &M, ModuleAnalysisManager &) {
  if (getKernels(M).empty() && none_of(M, [](const Function &F) {
        return isEntry(F) || F.hasFnAttribute(SharedFunction);
      }))
    return PreservedAnalyses::all();
  Expected<std::unique_ptr<TargetMachine>> Machine =
      createTargetMachine(M, Options);
  if (!Machine) {
    M.getContext().emitError(toString(Machine.takeError()));
    return PreservedAnalyses::all();
  }
  retarget(M, **Machine);
  Optimizer Passes(Machine->get());
  for (Stage Run : Stages)
    if (!hasErrors(M))
      Run(M, {Options, **Machine, Passes});
  return PreservedAnalyses::none();
}
