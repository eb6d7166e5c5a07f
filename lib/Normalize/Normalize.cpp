//===- Normalize.cpp - Every source dialect to the kernel form ------------===//

#include "weft/Normalize/Normalize.h"
#include "weft/Builtins/Builtins.h"
#include "weft/IR/Kernel.h"
#include "weft/Normalize/Stages.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace weft;

/// Most of what Clang emits moves scalars to and from the stack. Without that,
/// the other stages see constants and have a third of the code to copy.
static void promoteScalars(Module &M) {
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    SmallVector<AllocaInst *> Slots;
    for (Instruction &I : F.getEntryBlock())
      if (auto *Slot = dyn_cast<AllocaInst>(&I);
          Slot && isAllocaPromotable(Slot))
        Slots.push_back(Slot);
    if (Slots.empty())
      continue;
    DominatorTree DT(F);
    PromoteMemToReg(Slots, DT);
  }
}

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
  lowerMathCalls(M);
  linkBuiltins(M, {.ForGPU = Options.ForGPU});
  inlineIntoKernels(M, Options.Optimize);
  if (hasErrors(M))
    return PreservedAnalyses::none();
  foldThreadIdioms(M);
  lowerPrintf(M);
  shareStructParameters(M);
  if (Options.Optimize)
    splitStructCopies(M);
  stripNoAlias(M);
  checkKernelForm(M, Options.ForGPU);
  return PreservedAnalyses::none();
}
