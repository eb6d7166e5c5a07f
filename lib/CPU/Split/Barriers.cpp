//===- Barriers.cpp - Where regions begin and end -------------------------===//
//
// Wherever all live items pass together, a barrier changes nothing. One at each
// place where two regions meet keeps them from sharing code, so the split
// kernel is no larger than the whole one.
//
//===----------------------------------------------------------------------===//

#include "Inductions.h"
#include "weft/Analysis/Regions.h"
#include "weft/Analysis/Waiting.h"
#include "weft/CPU/Split/Passes.h"
#include "weft/Transforms/Canonicalize.h"

using namespace llvm;
using namespace weft;

static void startWith(Marker Kind, BasicBlock *BB) {
  IRBuilder<> B(BB, BB->getFirstNonPHIIt());
  createMarker(B, Kind);
}

static SmallVector<BasicBlock *> findMeetingPlaces(const Shapes &S) {
  SmallPtrSet<const Loop *, 8> WithBarriers;
  for (const Frontiers::Node &N : S.getFrontiers().nodes())
    if (N.Block && hasBarrier(N.Block))
      for (const Loop *L = S.getLoops().getLoopFor(N.Block);
           L && WithBarriers.insert(L).second; L = L->getParentLoop())
        ;

  // The block that starts the region which ends each block. Null if several do.
  DenseMap<const BasicBlock *, const BasicBlock *> Owners;
  SmallVector<BasicBlock *> Places;
  for (const Frontiers::Node &N : S.getFrontiers().nodes()) {
    BasicBlock *BB = N.Block;
    if (!BB)
      continue;
    const BasicBlock *Owner = BB;
    bool Meets = false, LeavesLoop = false;
    for (const BasicBlock *Pred : predecessors(BB)) {
      const Loop *From = S.getLoops().getLoopFor(Pred);
      auto Found = Owners.find(Pred);
      if (Found == Owners.end()) {
        Meets |= WithBarriers.contains(S.getLoops().getLoopFor(BB));
        continue;
      }
      Meets |= !Found->second || (Owner != BB && Owner != Found->second);
      Owner = Found->second;
      // The loop's test is then a region of its own, with no loop over items.
      LeavesLoop |= WithBarriers.contains(From) && !From->contains(BB);
    }
    const Instruction *First = &*BB->getFirstNonPHIIt();
    if ((Meets || LeavesLoop) && !isBarrier(First) && !isa<ReturnInst>(First) &&
        S.getFrontiers().hasAllLiveItems(*BB)) {
      Places.push_back(BB);
      Owner = BB;
    } else if (Meets) {
      Owner = nullptr;
    }
    Owners[BB] = hasBarrier(BB) ? BB : Owner;
  }
  return Places;
}

void weft::isolateBarriers(Function &F) {
  // Last first, because splitting a block moves all that follows.
  auto Barriers = findMarkerCalls(F, Marker::Barrier);
  for (CallInst *Barrier : reverse(Barriers)) {
    BasicBlock *BB = Barrier->getParent(), *Next = BB->getSingleSuccessor();
    if (!Barrier->getNextNode()->isTerminator() || !Next ||
        !Next->getSinglePredecessor() || isa<PHINode>(Next->front()))
      BB->splitBasicBlock(Barrier->getNextNode(), "resume");
  }
}

void weft::placeBarriers(Module &M, const Lowering &With) {
  for (Function *Kernel : getKernels(M)) {
    canonicalize(*Kernel, With.Passes);
    Shapes S(*Kernel);
    // A barrier between taking a lock and releasing it would never open.
    if (mayWaitForOtherItems(*Kernel)) {
      for (BasicBlock *Header : findSpinLoops(*Kernel))
        startWith(Marker::Spin, Header);
    } else {
      for (BasicBlock *BB : findMeetingPlaces(S))
        startWith(Marker::Barrier, BB);
    }
    for (Loop *L : S.getLoops().getLoopsInPreorder())
      if (any_of(L->blocks(), hasBarrier))
        splitInductions(*L, S);
    isolateBarriers(*Kernel);
    // The sums that were put in the inductions' place may be used outside.
    canonicalize(*Kernel, With.Passes);
  }
}
