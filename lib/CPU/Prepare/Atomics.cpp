//===- Atomics.cpp - Atomic operations without locks ----------------------===//

#include "weft/CPU/Prepare/Atomics.h"
#include "weft/Analysis/KernelEffects.h"
#include "weft/Analysis/Objects.h"
#include "weft/IR/Atomics.h"
#include "weft/IR/Scopes.h"
#include "weft/IR/Subnormals.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using namespace weft;

void weft::narrowAtomicScopes(Function &F) {
  SyncScope::ID Group = getGroupScope(F.getContext());
  for (Instruction &I : instructions(F)) {
    if (!I.isAtomic())
      continue;
    Value *Ptr = isa<FenceInst>(I) ? nullptr : I.getOperand(isa<StoreInst>(I));
    // Other groups may still update global memory that this one calls its own.
    bool IsOwn = Ptr ? pointsIntoGroup(Ptr) : getAtomicSyncScopeID(&I) == Group;
    if (IsOwn)
      setAtomicSyncScopeID(&I, SyncScope::SingleThread);
  }
}

void weft::widenAtomicScopes(Function &F) {
  SyncScope::ID Tally = getTallyScope(F.getContext());
  for (Instruction &I : instructions(F))
    if (I.isAtomic() && getAtomicSyncScopeID(&I) != SyncScope::SingleThread &&
        getAtomicSyncScopeID(&I) != Tally)
      setAtomicSyncScopeID(&I, SyncScope::System);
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

static bool isExtremum(const Instruction &I) {
  using Op = AtomicRMWInst;
  const auto *RMW = dyn_cast<AtomicRMWInst>(&I);
  return RMW && is_contained({Op::Min, Op::Max, Op::UMin, Op::UMax},
                             RMW->getOperation());
}

void weft::skipIdleUpdates(Function &Entry) {
  auto Updates = to_vector(
      make_pointer_range(make_filter_range(instructions(Entry), isExtremum)));
  if (Updates.empty() || findEffects(Entry).OrdersAccesses)
    return;
  // Last first, because splitting a block moves all that follows.
  for (Instruction *I : reverse(Updates))
    lookFirst(cast<AtomicRMWInst>(*I));
}

static void expandFlushingSum(AtomicRMWInst &Sum) {
  IRBuilder<> B(&Sum);
  Value *Address = Sum.getPointerOperand();
  LoadInst *First =
      B.CreateAlignedLoad(B.getInt32Ty(), Address, Sum.getAlign());
  First->setAtomic(AtomicOrdering::Monotonic);
  BasicBlock *Loop = Sum.getParent()->splitBasicBlock(&Sum, "sum");
  BasicBlock *Done = Loop->splitBasicBlock(&Sum, "summed");
  Loop->getTerminator()->eraseFromParent();

  B.SetInsertPoint(Loop);
  PHINode *Seen = B.CreatePHI(B.getInt32Ty(), 2);
  Value *Old = B.CreateBitCast(Seen, Sum.getType());
  Value *New =
      createFlush(B, B.CreateFAdd(createFlush(B, Old), Sum.getValOperand()));
  Value *Outcome = B.CreateAtomicCmpXchg(
      Address, Seen, B.CreateBitCast(New, B.getInt32Ty()), Sum.getAlign(),
      Sum.getOrdering(),
      AtomicCmpXchgInst::getStrongestFailureOrdering(Sum.getOrdering()));
  Seen->addIncoming(First, First->getParent());
  Seen->addIncoming(B.CreateExtractValue(Outcome, 0), Loop);
  B.CreateCondBr(B.CreateExtractValue(Outcome, 1), Done, Loop);
  Sum.replaceAllUsesWith(Old);
  Sum.eraseFromParent();
}

void weft::expandFlushingSums(Function &F) {
  auto Sums =
      filter_to_vector(make_pointer_range(instructions(F)), [](Instruction *I) {
        return isa<AtomicRMWInst>(I) && I->hasMetadata(FlushingSum);
      });
  for (Instruction *Sum : reverse(Sums))
    expandFlushingSum(cast<AtomicRMWInst>(*Sum));
}
