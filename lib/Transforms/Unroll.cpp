//===- Unroll.cpp - Unrolling before vectorization ------------------------===//
//
// A private array becomes registers only if its indices are constants, and the
// elements of a struct are loaded together only if they are in one block. All
// other unrolling waits until the size of the vector code is known.
//
//===----------------------------------------------------------------------===//

#include "weft/Transforms/Unroll.h"
#include "weft/Analysis/Objects.h"
#include "weft/Analysis/Regions.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;
using namespace weft;

/// Limits on a loop's size once it is unrolled, in instructions.
static constexpr unsigned TinySize = 96;
static constexpr unsigned RequestedSize = 400;
static constexpr unsigned PrivateArraySize = 2500;
static constexpr unsigned MaxTinyTrips = 4;
/// An array larger than this would not stay in registers.
static constexpr unsigned MaxPromotedBytes = 640;

static bool indexesPrivateArray(const Loop &L, ScalarEvolution &SE) {
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB) {
      Value *Ptr = getLoadStorePointerOperand(&I);
      auto *Array =
          dyn_cast_or_null<AllocaInst>(Ptr ? getObject(Ptr) : nullptr);
      if (!Array || Array->getAllocationSize(I.getDataLayout())
                            .value_or(TypeSize::getZero()) > MaxPromotedBytes)
        continue;
      // Unrolling is no use unless the index depends on counters alone.
      const SCEV *Index = SE.removePointerBase(SE.getSCEV(Ptr));
      if (!SE.isLoopInvariant(Index, &L) &&
          !SCEVExprContains(Index,
                            [&](const SCEV *Part) {
                              const auto *Unknown = dyn_cast<SCEVUnknown>(Part);
                              return Unknown &&
                                     isa<LoadInst, Argument, CallInst>(
                                         Unknown->getValue());
                            }) &&
          SCEVExprContains(Index, [&](const SCEV *Part) {
            const auto *Counter = dyn_cast<SCEVAddRecExpr>(Part);
            return Counter ? Counter->getLoop() == &L : isa<SCEVUnknown>(Part);
          }))
        return true;
    }
  return false;
}

/// The number of iterations to unroll \p L by, or 0.
static unsigned chooseCount(const Loop &L, ScalarEvolution &SE) {
  unsigned Trips = SE.getSmallConstantTripCount(&L);
  uint64_t Size = 0;
  for (BasicBlock *BB : L.blocks()) {
    if (hasBarrier(BB))
      return 0;
    Size += BB->size() * uint64_t(Trips);
  }
  if (!Trips || Size > PrivateArraySize || !L.isLoopSimplifyForm() ||
      !L.isSafeToClone() || (hasUnrollTransformation(&L) & TM_Disable))
    return 0;
  bool Wanted =
      (L.isInnermost() && Trips <= MaxTinyTrips && Size <= TinySize) ||
      (hasUnrollTransformation(&L) & TM_Force && Size <= RequestedSize) ||
      indexesPrivateArray(L, SE);
  return Wanted ? Trips : 0;
}

bool weft::unroll(Loop &L, unsigned Count, FunctionAnalysisManager &AM) {
  Function &F = *L.getHeader()->getParent();
  auto &SE = AM.getResult<ScalarEvolutionAnalysis>(F);
  UnrollLoopOptions Options = {};
  Options.Count = Count;
  Options.Runtime = SE.getSmallConstantTripCount(&L) != Count &&
                    SE.getSmallConstantTripMultiple(&L) % Count;
  Options.AllowExpensiveTripCount = true;
  return UnrollLoop(&L, Options, &AM.getResult<LoopAnalysis>(F), &SE,
                    &AM.getResult<DominatorTreeAnalysis>(F),
                    &AM.getResult<AssumptionAnalysis>(F),
                    &AM.getResult<TargetIRAnalysis>(F), /*ORE=*/nullptr,
                    /*PreserveLCSSA=*/true) != LoopUnrollResult::Unmodified;
}

/// Unrolls inner loops first, and leaves their parents for the next round, by
/// when the copies have been simplified.
static bool unrollOnce(Function &F, FunctionAnalysisManager &AM) {
  auto &LI = AM.getResult<LoopAnalysis>(F);
  auto &SE = AM.getResult<ScalarEvolutionAnalysis>(F);
  bool Changed = false;
  SmallVector<Loop *, 4> Loops = LI.getLoopsInPreorder();
  for (Loop *L : reverse(Loops)) {
    if (unsigned Count = chooseCount(*L, SE))
      Changed |= unroll(*L, Count, AM);
  }
  return Changed;
}

bool weft::unrollSmallLoops(Function &F, Optimizer &Passes) {
  // An inner loop's count may be a constant only once its parent is unrolled.
  bool Changed = false;
  for (unsigned Round = 0; Round < 3 && F.getInstructionCount() < 20000;
       ++Round) {
    Passes.run(F, Changed ? "instsimplify,simplifycfg,loop-simplify,lcssa"
                          : "loop-simplify,lcssa");
    if (!unrollOnce(F, Passes.getAnalyses()))
      break;
    Changed = true;
  }
  Passes.forget();
  return Changed;
}
