//===- Summary.cpp - What a launcher needs to know of a kernel ------------===//

#include "weft/Analysis/Summary.h"
#include "weft/Analysis/Waiting.h"
#include "weft/IR/Images.h"
#include "weft/IR/Variant.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

unsigned weft::getSubGroupSize(const Signature &Sig, unsigned ForcedWidth) {
  if (Sig.SubGroupSize)
    return Sig.SubGroupSize;
  return ForcedWidth ? ForcedWidth : 16;
}

bool weft::hasFreeItems(Function &Kernel) {
  return findMarkerCalls(Kernel, Marker::Barrier).empty() &&
         !needsLockStep(Kernel) && getLocalVariables(Kernel).empty() &&
         none_of(Kernel.args(), [](const Argument &Arg) {
           return getParamKind(Arg) == WEFT_PARAM_LOCAL && !Arg.use_empty();
         });
}

static uint64_t estimateCost(const Function &Kernel) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(Kernel, BackEdges);
  if (!BackEdges.empty())
    return 0;
  uint64_t Cost = 1;
  for (const Instruction &I : instructions(Kernel)) {
    bool IsImageAccess = getImageAccess(I).has_value();
    if (isa<CallBase>(I) && !isa<IntrinsicInst>(I) && !getCalledMarker(&I) &&
        !IsImageAccess)
      return 0;
    if (I.isAtomic() || IsImageAccess)
      Cost += 128;
    else if (isa<LoadInst, StoreInst>(I))
      Cost += 4;
    else if (isa<BinaryOperator, IntrinsicInst>(I))
      ++Cost;
  }
  return Cost;
}

KernelSummary weft::summarize(Function &Kernel, unsigned ForcedWidth) {
  Signature Sig = getSignature(Kernel);
  const DataLayout &DL = Kernel.getDataLayout();
  KernelSummary Summary;
  Summary.SubGroupSize = getSubGroupSize(Sig, ForcedWidth);
  Summary.Cost = estimateCost(Kernel);

  const Function *Printf = Kernel.getParent()->getFunction("printf");
  for (auto [Flag, Holds] :
       {std::pair(WEFT_KERNEL_FREE_ITEMS, hasFreeItems(Kernel)),
        {WEFT_KERNEL_ORDERED_GROUPS, mayWaitForOtherItems(Kernel)},
        {WEFT_KERNEL_PRINTS, Printf && !Printf->use_empty()},
        {WEFT_KERNEL_WHOLE_GROUPS, Sig.WholeGroups},
        {WEFT_KERNEL_CHECKED, Sig.Checked}})
    if (Holds)
      Summary.Flags |= Flag;

  for (GlobalVariable *GV : getLocalVariables(Kernel))
    if (!isDynamicLocalVariable(GV) && !getStorageKind(GV))
      Summary.LocalBytes += DL.getTypeAllocSize(GV->getValueType());
  Summary.PrivateBytes = FrameSizes(Kernel).getDepth(Kernel);
  return Summary;
}
