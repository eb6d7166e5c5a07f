//===- Normalize.cpp - Every source dialect to the kernel form ------------===//

#include "weft/Normalize/Normalize.h"
#include "weft/Builtins/Builtins.h"
#include "weft/IR/Kernel.h"
#include "weft/Normalize/Stages.h"

using namespace llvm;
using namespace weft;

PreservedAnalyses NormalizePass::run(Module &M, ModuleAnalysisManager &) {
  if (hasErrors(M) || none_of(M, isSourceKernel))
    return PreservedAnalyses::all();

  importKernels(M);
  if (hasErrors(M))
    return PreservedAnalyses::none();
  if (Options.Optimize)
    promoteScalars(M);
  flattenAddressSpaces(M);
  guardDivisions(M);
  lowerWorkItemFunctions(M);
  lowerNVVMIntrinsics(M);
  buildSharedTables(M);
  pinHintedAccesses(M);
  defineConversions(M);
  lowerMathCalls(M);
  if (!Options.ForGPU)
    flushFloats(M, /*MayUseMode=*/Options.Optimize);
  linkBuiltins(M, {.ForGPU = Options.ForGPU});
  removePoison(M);
  resolveIndirectCalls(M);
  inlineIntoKernels(M, Options.Optimize);
  if (hasErrors(M))
    return PreservedAnalyses::none();
  foldThreadIdioms(M);
  releaseHintedAccesses(M);
  wrapSharedIndices(M);
  if (!Options.ForGPU)
    flushGlobalSums(M);
  lowerPrintf(M);
  shareStructParameters(M);
  if (Options.Optimize)
    splitStructCopies(M);
  stripNoAlias(M);
  markUnwrittenBuffers(M);
  checkKernelForm(M, Options.ForGPU);
  return PreservedAnalyses::none();
}
