//===- OwnLoops.cpp - The loops inside a region ---------------------------===//

#include "weft/CPU/Loops/OwnLoops.h"
#include "weft/Analysis/Waiting.h"
#include "weft/CPU/Plan/LanePatterns.h"
#include "weft/Transforms/Unroll.h"
#include "llvm/Analysis/IVDescriptors.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace weft;

// LLVM's own hint would also let the vectorizer reorder floating-point sums.
static constexpr char OfferedLoop[] = "weft.loop.vectorize";

/// A core takes a branch only every cycle or two, and runs so many instructions
/// meanwhile.
static constexpr unsigned MaxShortLoopSize = 16, ShortLoopCopies = 4;
/// The remainder of an unrolled loop costs a misprediction.
static constexpr unsigned MinLongTrips = 64;
/// A launch of fewer items is one whose items have long loops.
static constexpr unsigned MaxSerialItems = 256;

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

/// Whether LLVM's vectorizer will leave \p L alone, for what it carries or for
/// where it stores.
static bool isSerial(Loop &L) {
  return any_of(*L.getHeader(), [&](Instruction &I) {
    if (auto *Store = dyn_cast<StoreInst>(&I))
      return !getWalk(decompose(Store->getPointerOperand(), 32), L, 32);
    auto *Phi = dyn_cast<PHINode>(&I);
    RecurrenceDescriptor Reduction;
    return Phi && !getIncrement(Phi, &L, 32) &&
           !(Phi->getType()->isIntOrIntVectorTy() &&
             RecurrenceDescriptor::isReductionPHI(Phi, &L, Reduction));
  });
}

bool weft::unrollSerialLoops(Function &Region, Optimizer &Passes) {
  bool HasFewItems = getVariant(Region).Hints.Items <= MaxSerialItems;
  Passes.forget();
  FunctionAnalysisManager &AM = Passes.getAnalyses();
  bool Changed = false;
  auto Short = filter_to_vector(
      AM.getResult<LoopAnalysis>(Region).getLoopsInPreorder(), [](Loop *L) {
        return L->getNumBlocks() == 1 &&
               L->getHeader()->size() <= MaxShortLoopSize && L->isSafeToClone();
      });
  for (Loop *L : Short) {
    unsigned Trips =
        AM.getResult<ScalarEvolutionAnalysis>(Region).getSmallConstantTripCount(
            L);
    if ((Trips ? Trips >= MinLongTrips : HasFewItems) && isSerial(*L))
      Changed |= unroll(*L, ShortLoopCopies, AM);
  }
  Passes.forget();
  return Changed;
}
