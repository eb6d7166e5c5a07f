//===- Unroll.cpp - How far to unroll on a GPU ----------------------------===//

#include "weft/GPU/Map/Passes.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace weft;

/// The instructions that an unrolled loop may have.
static constexpr unsigned FullBudget = 2048, PartialBudget = 512;
static constexpr unsigned MaxFullCount = 32;

/// A count that comes from a buffer differs between lanes and is often small,
/// so that much of it would be left to the remainder.
static unsigned getMaxPartialCount(const SCEV *Trips) {
  if (SCEVExprContains(Trips, [](const SCEV *S) {
        const auto *Leaf = dyn_cast<SCEVUnknown>(S);
        const auto *Load =
            Leaf ? dyn_cast<LoadInst>(Leaf->getValue()) : nullptr;
        return Load && Load->getPointerAddressSpace() != 0;
      }))
    return 4;
  return isa<SCEVConstant>(Trips) ? 16 : 8;
}

static unsigned chooseCount(const Loop &L, ScalarEvolution &SE) {
  unsigned Size = 0;
  bool Loads = false, Meets = false;
  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB) {
      ++Size;
      Loads |= isa<LoadInst>(I);
      if (const auto *Call = dyn_cast<CallBase>(&I))
        Meets |= Call->isConvergent();
    }

  unsigned Trips = SE.getSmallConstantTripCount(&L);

  if (Trips && Trips <= MaxFullCount && Trips * Size <= FullBudget)
    return Trips;
  if (!Loads || Meets || !SE.hasLoopInvariantBackedgeTakenCount(&L))
    return 0;
  return std::min(bit_floor(PartialBudget / Size),
                  getMaxPartialCount(SE.getBackedgeTakenCount(&L)));
}

static void hintUnrolling(Function &F, Unrolling How,
                          FunctionAnalysisManager &FAM) {
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    if (!L->isInnermost() || hasUnrollTransformation(L) != TM_Unspecified)
      continue;
    unsigned Count = chooseCount(*L, SE);
    if (Count > 1 &&
        (How != Unrolling::Full || Count == SE.getSmallConstantTripCount(L)))
      addStringMetadataToLoop(L, "llvm.loop.unroll.count", Count);
  }
}

void weft::unrollForGPU(Function &F, Unrolling How, Optimizer &Passes) {
  Passes.run(F, "loop-mssa(loop-rotate,licm),loop(indvars)");
  hintUnrolling(F, How, Passes.getAnalyses());
  Passes.run(F, How == Unrolling::Full ? "loop(loop-unroll-full)"
                                       : "loop-unroll<O3>");
}
