//===- Unroll.cpp - How far to unroll on a GPU ----------------------------===//

#include "Accesses.h"
#include "weft/Analysis/Objects.h"
#include "weft/GPU/Map/Passes.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace weft;

/// The instructions that an unrolled loop may have.
static constexpr unsigned FullBudget = 2048, PartialBudget = 512;
static constexpr unsigned MaxFullCount = 32;
static constexpr unsigned ArrayBudget = 6144, MaxArrayBytes = 512;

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

/// Whether \p I steps through a private array, which unrolling \p L could keep
/// in registers.
static bool walksSmallArray(const Instruction &I, const Loop &L,
                            ScalarEvolution &SE) {
  auto *Address = const_cast<Value *>(getLoadStorePointerOperand(&I));
  auto *Array =
      Address ? dyn_cast_or_null<AllocaInst>(getObject(Address)) : nullptr;
  return Array && Array->isStaticAlloca() &&
         *Array->getAllocationSize(I.getDataLayout()) <= MaxArrayBytes &&
         getStep(Address, L, SE);
}

static unsigned chooseCount(const Loop &L, ScalarEvolution &SE) {
  unsigned Size = 0;
  bool Loads = false, Meets = false, WalksArray = false;
  for (const BasicBlock *BB : L.blocks())
    for (const Instruction &I : *BB) {
      ++Size;
      WalksArray |= walksSmallArray(I, L, SE);
      Loads |= isa<LoadInst>(I);
      if (const auto *Call = dyn_cast<CallBase>(&I))
        Meets |= Call->isConvergent();
    }

  unsigned Trips = SE.getSmallConstantTripCount(&L);

  if (Trips && Trips <= MaxFullCount && Trips * Size <= FullBudget)
    return Trips;
  if (WalksArray && Trips && Trips <= MaxArrayBytes &&
      Trips * Size <= ArrayBudget)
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

bool weft::hasHalfVectors(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    return I.getType()->isVectorTy() &&
           I.getType()->getScalarType()->is16bitFPTy() &&
           isa<BinaryOperator, CallInst>(I);
  });
}

void weft::unrollForGPU(Function &F, Unrolling How, Optimizer &Passes) {
  Passes.run(F, "loop-mssa(loop-rotate,licm),loop(indvars)");
  hintUnrolling(F, How, Passes.getAnalyses());
  Passes.run(F, How == Unrolling::Full ? "loop(loop-unroll-full)"
                                       : "loop-unroll<O3>");
}
