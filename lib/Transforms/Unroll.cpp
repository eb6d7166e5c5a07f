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
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InstIterator.h"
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

/// Whether \p Index would be a constant if all loops were unrolled. If so,
/// \p Counters are the loops that would have to be.
static bool isFixedByCounters(Value *Index, const LoopInfo &LI,
                              SmallPtrSetImpl<const Loop *> &Counters) {
  constexpr unsigned MaxSources = 256;
  SmallSetVector<Value *, 16> Sources;
  Sources.insert(Index);
  for (size_t Next = 0; Next != Sources.size(); ++Next) {
    if (isa<Constant, AllocaInst>(Sources[Next]))
      continue;
    auto *I = dyn_cast<Instruction>(Sources[Next]);
    if (!I || Next > MaxSources)
      return false;
    if (auto *Load = dyn_cast<LoadInst>(I)) {
      auto *Table = dyn_cast_or_null<GlobalVariable>(
          getObject(Load->getPointerOperand()));
      if (!Table || !Table->isConstant() || !Table->hasDefinitiveInitializer())
        return false;
    } else if (I->mayReadFromMemory() || getCalledMarker(I)) {
      return false;
    }
    Sources.insert_range(I->operand_values());
    auto *Phi = dyn_cast<PHINode>(I);
    if (!Phi || Phi->getNumIncomingValues() == 1)
      continue;
    // Where a search has ended, say, is known only if its tests are.
    if (!LI.isLoopHeader(I->getParent())) {
      for (BasicBlock *From : Phi->blocks())
        if (auto *Branch = dyn_cast<BranchInst>(From->getTerminator());
            Branch && Branch->isConditional())
          Sources.insert(Branch->getCondition());
      continue;
    }
    const Loop *L = LI.getLoopFor(I->getParent());
    Counters.insert(L);
    // The latch alone bounds the count, whatever else may end the loop early.
    auto *Latch = L->getLoopLatch()
                      ? dyn_cast<BranchInst>(L->getLoopLatch()->getTerminator())
                      : nullptr;
    if (!Latch || !Latch->isConditional())
      return false;
    Sources.insert(Latch->getCondition());
  }
  return true;
}

/// The loops that keep private arrays in memory. An array with one index that
/// depends on the data stays there anyway.
static SmallPtrSet<const Loop *, 8> findArrayCounters(Function &F,
                                                      const LoopInfo &LI) {
  struct Uses {
    SmallPtrSet<const Loop *, 4> Counters;
    bool AreFixed = true;
  };
  DenseMap<AllocaInst *, Uses> Arrays;
  for (Instruction &I : instructions(F)) {
    Value *Ptr = getLoadStorePointerOperand(&I);
    auto *Array = dyn_cast_or_null<AllocaInst>(Ptr ? getObject(Ptr) : nullptr);
    if (!Array || Array->getAllocationSize(F.getDataLayout())
                          .value_or(TypeSize::getZero()) > MaxPromotedBytes)
      continue;
    Uses &Of = Arrays[Array];
    Of.AreFixed = Of.AreFixed && isFixedByCounters(Ptr, LI, Of.Counters);
  }
  SmallPtrSet<const Loop *, 8> Counters;
  for (const Uses &Of : make_second_range(Arrays))
    if (Of.AreFixed)
      Counters.insert_range(Of.Counters);
  return Counters;
}

/// The number of iterations to unroll \p L by, or 0.
static unsigned chooseCount(const Loop &L, ScalarEvolution &SE,
                            bool IndexesArray) {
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
      IndexesArray;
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
  SmallPtrSet<const Loop *, 8> Counters = findArrayCounters(F, LI);
  for (Loop *L : reverse(Loops))
    if (unsigned Count = chooseCount(*L, SE, Counters.contains(L)))
      Changed |= unroll(*L, Count, AM);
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
