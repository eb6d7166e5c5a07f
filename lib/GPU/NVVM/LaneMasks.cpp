//===- LaneMasks.cpp - The lanes that reach a block together --------------===//

#include "LaneMasks.h"
#include "weft/GPU/Map/Attendance.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace weft;

LaneMasks::LaneMasks(Function &Kernel, Value *Launched)
    : DT(Kernel), PDT(Kernel), Loops(DT), Items(findItemVariance(Kernel)) {
  Masks[&Kernel.getEntryBlock()] = Launched;
  for (CallInst *Barrier : findMarkerCalls(Kernel, Marker::Barrier))
    if (Barrier->hasMetadata(AttendedByAll))
      Masks[Barrier->getParent()] = Launched;
}

Value *LaneMasks::get(BasicBlock *BB) {
  if (Value *Known = Masks.lookup(BB))
    return Known;
  Value *Mask = compute(BB);
  return Masks[BB] = Mask;
}

static bool repeatsWithout(BasicBlock *BB, BasicBlock *Avoided) {
  df_iterator_default_set<BasicBlock *> Seen;
  Seen.insert(Avoided);
  return any_of(successors(BB), [&](BasicBlock *Next) {
    return is_contained(depth_first_ext(Next, Seen), BB);
  });
}

/// Whether a thread runs \p Second once after each run of its dominator
/// \p First, and at no other time.
bool LaneMasks::runInTurn(BasicBlock *First, BasicBlock *Second) const {
  return PDT.dominates(Second, First) && !repeatsWithout(First, Second) &&
         !repeatsWithout(Second, First);
}

Value *LaneMasks::getOnEdge(BasicBlock *From, BasicBlock *To) {
  Value *Mask = get(From);
  Instruction *Jump = From->getTerminator();
  if (!Items.varies(Jump) && !Items.isOnDetour(From))
    return Mask;
  IRBuilder<> B(Jump);
  Value *Taken;
  if (auto *Switch = dyn_cast<SwitchInst>(Jump)) {
    Taken = B.getInt1(Switch->getDefaultDest() == To);
    for (auto Case : Switch->cases())
      Taken = B.CreateSelect(
          B.CreateICmpEQ(Switch->getCondition(), Case.getCaseValue()),
          B.getInt1(Case.getCaseSuccessor() == To), Taken);
  } else if (From->getUniqueSuccessor()) {
    return Mask;
  } else {
    Taken = cast<BranchInst>(Jump)->getCondition();
    if (Jump->getSuccessor(0) != To)
      Taken = B.CreateNot(Taken);
  }
  return B.CreateIntrinsic(Intrinsic::nvvm_vote_ballot_sync, {Mask, Taken});
}

Value *LaneMasks::compute(BasicBlock *BB) {
  if (!Items.isOnDetour(BB))
    return get(DT.getRoot());
  for (DomTreeNode *Up = DT[BB]->getIDom(); Up; Up = Up->getIDom())
    if (runInTurn(Up->getBlock(), BB))
      return get(Up->getBlock());

  // Lanes leave a loop at different times, so an exit's ballot sees too few.
  if (BasicBlock *From = BB->getUniquePredecessor())
    if (Loop *L = Loops.getLoopFor(From); !L || L->contains(BB))
      return getOnEdge(From, BB);

  IRBuilder<> B(BB, BB->begin());
  PHINode *OnSameEdge = B.CreatePHI(B.getInt32Ty(), pred_size(BB), "lanes");
  Value *Mask = OnSameEdge;
  if (!Loops.isLoopHeader(BB) || pred_size(BB) != 2) {
    // Lanes may come by other edges too. Those of this one are sure to come.
    B.SetInsertPoint(BB->getFirstInsertionPt());
    B.CreateIntrinsic(Intrinsic::nvvm_bar_warp_sync, OnSameEdge);
    Mask = B.CreateIntrinsic(Intrinsic::nvvm_activemask, {});
  }
  Masks[BB] = Mask;
  for (BasicBlock *From : predecessors(BB)) {
    bool IsListed = OnSameEdge->getBasicBlockIndex(From) >= 0;
    OnSameEdge->addIncoming(IsListed
                                ? OnSameEdge->getIncomingValueForBlock(From)
                                : getOnEdge(From, BB),
                            From);
  }
  return Mask;
}
