//===- MemberMasks.cpp - When a warp function keeps its own mask ----------===//

#include "weft/GPU/Map/MemberMasks.h"
#include "weft/Analysis/Partings.h"
#include "weft/Analysis/Waiting.h"
#include "weft/IR/Members.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace weft;

/// A call of \p F whose members may be elsewhere, or null. Needs all blocks to
/// be reachable.
static Instruction *findPartedCall(Function &F) {
  DominatorTree DT(F);
  LoopInfo LI(DT);
  ReversePostOrderTraversal<Function *> Order(&F);
  if (containsIrreducibleCFG<BasicBlock *>(Order, LI)) {
    auto First = find_if(instructions(F), waitsForMembers);
    return First == inst_end(F) ? nullptr : &*First;
  }
  for (Loop *L : LI)
    formLCSSARecursively(*L, DT, &LI, /*SE=*/nullptr);
  // Where warps lie in the group is not known yet, so any items may share one.
  SmallVector<CallInst *> Parted = findPartedCalls(Shapes(F));
  return Parted.empty() ? nullptr : Parted.front();
}

void weft::settleMembers(Function &Kernel, bool ReusesBlock) {
  bool Keeps = false;
  if (hasSubGroupOperations(Kernel) &&
      any_of(instructions(Kernel), getMembers)) {
    Instruction *Parted = findPartedCall(Kernel);
    if (Parted && ReusesBlock)
      reportError(*Parted, "the threads of this mask may meet at different "
                           "calls, which only the direct mapping allows");
    Keeps = !ReusesBlock && (Parted || mayWaitForOtherItems(Kernel));
  }
  if (!Keeps)
    dropMembers(Kernel);
}

Value *weft::createMemberMask(IRBuilderBase &B, CallInst &Call, unsigned Arch) {
  Value *Mask = getMembers(Call);
  if (!waitsForMembers(Call))
    return B.CreateIntrinsic(Intrinsic::nvvm_activemask, {});
  if (!isa<Constant>(Mask))
    Mask =
        B.CreateSelect(B.CreateIsNull(Mask),
                       B.CreateIntrinsic(Intrinsic::nvvm_activemask, {}), Mask);
  // A reduction that is made of shuffles must not read a thread that has ended.
  if (isMarkerCall(&Call, Marker::Reduce) && Arch < 80)
    return B.CreateIntrinsic(Intrinsic::nvvm_vote_ballot_sync,
                             {Mask, B.getTrue()});
  return Mask;
}
