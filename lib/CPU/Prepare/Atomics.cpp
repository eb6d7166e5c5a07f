//===- Atomics.cpp - Atomic operations without locks ----------------------===//

#include "weft/CPU/Prepare/Atomics.h"
#include "weft/Analysis/Objects.h"
#include "weft/IR/Atomics.h"
#include "weft/IR/Scopes.h"
#include "llvm/IR/InstIterator.h"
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
  SyncScope::ID Reduction = getPrivatizedScope(F.getContext());
  for (Instruction &I : instructions(F))
    if (I.isAtomic() && getAtomicSyncScopeID(&I) != SyncScope::SingleThread &&
        getAtomicSyncScopeID(&I) != Reduction)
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
