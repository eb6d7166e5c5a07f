//===- OwnLoops.cpp - The loops inside a region ---------------------------===//

#include "weft/CPU/Loops/OwnLoops.h"
#include "weft/Analysis/Waiting.h"
#include "weft/CPU/Plan/LanePatterns.h"
#include "weft/Transforms/Unroll.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace weft;

// LLVM's own hint would also let the vectorizer reorder floating-point sums.
static constexpr char OfferedLoop[] = "weft.loop.vectorize";

void weft::offerLoopsToVectorizer(Function &Region) {
  DominatorTree DT(Region);
  LoopInfo LI(DT);
  for (Loop *L : LI.getLoopsInPreorder())
    if (L->isInnermost())
      addStringMetadataToLoop(L, OfferedLoop, 1);
}

bool weft::hasOfferedLoops(const Function &F) {
  return any_of(F, [](const BasicBlock &BB) {
    MDNode *Loop = BB.getTerminator()->getMetadata(LLVMContext::MD_loop);
    return Loop && findOptionMDForLoopID(Loop, OfferedLoop);
  });
}

bool weft::unrollRowWalks(Function &Region, const Tile &T, Optimizer &Passes) {
  if (T.Width == 1 || needsLockStep(Region))
    return false;
  Shapes S(Region, T.getSingle());
  if (S.getLoops().empty())
    return false;
  AccessGroups Groups(Region, S);
  MapVector<BasicBlock *, unsigned> Counts;
  for (Instruction &I : instructions(Region))
    if (isa<LoadInst, StoreInst>(I))
      if (unsigned Count = getRowUnrolling(I, classifyAccess(I, S), S, Groups))
        Counts[I.getParent()] = std::max(Count, Counts.lookup(I.getParent()));

  bool Changed = false;
  Passes.forget();
  for (auto [Body, Count] : Counts) {
    FunctionAnalysisManager &AM = Passes.getAnalyses();
    Loop *L = AM.getResult<LoopAnalysis>(Region).getLoopFor(Body);
    Changed |= L->isSafeToClone() && unroll(*L, Count, AM);
  }
  Passes.forget();
  return Changed;
}
