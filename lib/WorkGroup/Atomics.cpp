//===- Atomics.cpp - Atomic operations without locks ----------------------===//

#include "Atomics.h"
#include "weft/Analysis/Objects.h"
#include "weft/IR/Atomics.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using namespace weft;

void weft::narrowAtomicScopes(Function &F) {
  SyncScope::ID Group = F.getContext().getOrInsertSyncScopeID("block");
  for (Instruction &I : instructions(F)) {
    if (!I.isAtomic())
      continue;
    Value *Ptr = isa<FenceInst>(I) ? nullptr : I.getOperand(isa<StoreInst>(I));
    // Other groups may still update global memory that this one calls its own.
    bool IsOwn = Ptr ? pointsIntoGroup(Ptr) : getAtomicSyncScopeID(&I) == Group;
    setAtomicSyncScopeID(&I,
                         IsOwn ? SyncScope::SingleThread : SyncScope::System);
  }
}

void weft::lowerOwnAtomics(Function &Entry) {
  for (Instruction &I : make_early_inc_range(instructions(Entry))) {
    if (getAtomicSyncScopeID(&I) != SyncScope::SingleThread || !I.isAtomic())
      continue;
    if (auto *RMW = dyn_cast<AtomicRMWInst>(&I))
      lowerAtomicRMWInst(RMW);
    else if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
      lowerAtomicCmpXchgInst(Exchange);
    else if (auto *Load = dyn_cast<LoadInst>(&I))
      Load->setAtomic(AtomicOrdering::NotAtomic);
    else if (auto *Store = dyn_cast<StoreInst>(&I))
      Store->setAtomic(AtomicOrdering::NotAtomic);
    else
      I.eraseFromParent();
  }
}

static void lookFirst(AtomicRMWInst &RMW) {
  IRBuilder<> B(&RMW);
  LoadInst *Seen = B.CreateAlignedLoad(RMW.getType(), RMW.getPointerOperand(),
                                       RMW.getAlign());
  Seen->setAtomic(AtomicOrdering::Acquire);
  Value *Next =
      buildAtomicRMWValue(RMW.getOperation(), B, Seen, RMW.getValOperand());
  Instruction *Then =
      SplitBlockAndInsertIfThen(B.CreateICmpNE(Next, Seen), &RMW,
                                /*Unreachable=*/false);
  PHINode *Old = PHINode::Create(RMW.getType(), 2, "", RMW.getIterator());
  RMW.replaceAllUsesWith(Old);
  RMW.moveBefore(Then->getIterator());
  Old->addIncoming(Seen, Seen->getParent());
  Old->addIncoming(&RMW, RMW.getParent());
}

void weft::skipIdleUpdates(Function &Entry) {
  using Op = AtomicRMWInst;
  for (Instruction *I : to_vector(make_pointer_range(instructions(Entry))))
    if (auto *RMW = dyn_cast<AtomicRMWInst>(I);
        RMW && !promisesOrder(*RMW) &&
        is_contained({Op::Min, Op::Max, Op::UMin, Op::UMax},
                     RMW->getOperation()))
      lookFirst(*RMW);
}
