//===- Counters.cpp - One narrow counter for each loop --------------------===//
//
// Clang's SPIR-V has been through a code generator, and so has the first form:
//
//   long left = n;                        for (int k = 0; k != n; ++k)
//   float *p = a + id * n;          =>      sum += (a + id * n)[k];
//   do sum += *p++; while (--left);
//
// There, each item carries a pointer of its own around the loop and across its
// barriers, the object is out of sight, and a test takes lanes of 64 bits.
//
//===----------------------------------------------------------------------===//

#include "weft/Transforms/Counters.h"
#include "weft/IR/Markers.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"
#include "llvm/Transforms/Utils/SimplifyIndVar.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

namespace {
struct Counter {
  PHINode *Phi;
  const SCEV *Step;
};
} // namespace

static Value *getNext(const PHINode &Phi, const Loop &L) {
  return Phi.getIncomingValueForBlock(L.getLoopLatch());
}

static bool isInt(const PHINode &Phi, const Loop &L) {
  return Phi.getType()->isIntegerTy(32) &&
         match(getNext(Phi, L), m_NSWAdd(m_Value(), m_Value()));
}

/// A step that differs between items would need a product in every lane.
static bool isPlainlyUniform(const SCEV *Step) {
  return !SCEVExprContains(Step, [](const SCEV *Part) {
    const auto *Leaf = dyn_cast<SCEVUnknown>(Part);
    if (!Leaf)
      return isa<SCEVAddRecExpr, SCEVUDivExpr>(Part);
    std::optional<Marker> Kind = getCalledMarker(Leaf->getValue());
    return Kind ? !hasDimension(*Kind) || isItemId(*Kind)
                : !isa<Argument>(Leaf->getValue());
  });
}

static SmallVector<Counter> findCounters(Loop &L, ScalarEvolution &SE) {
  SmallVector<Counter> Found;
  for (PHINode &Phi : L.getHeader()->phis()) {
    if (!SE.isSCEVable(Phi.getType()) ||
        SE.getTypeSizeInBits(Phi.getType()) < 32)
      continue;
    const auto *Steps = dyn_cast<SCEVAddRecExpr>(SE.getSCEV(&Phi));
    if (Steps && Steps->getLoop() == &L && Steps->isAffine() &&
        isPlainlyUniform(Steps->getStepRecurrence(SE)))
      Found.push_back({&Phi, Steps->getStepRecurrence(SE)});
  }
  return Found;
}

static bool fitsInt(const SCEV *S, ScalarEvolution &SE) {
  return SE.getSignedRange(S).getMinSignedBits() <= 32;
}

/// The counter that bounds \p L as in `i < n`, which is how the source had it.
static const PHINode *findBounded(const Loop &L) {
  for (BasicBlock *Exiting : {L.getHeader(), L.getLoopLatch()}) {
    auto *Branch = dyn_cast<BranchInst>(Exiting->getTerminator());
    auto *Test = Branch && L.isLoopExiting(Exiting)
                     ? dyn_cast<ICmpInst>(Branch->getCondition())
                     : nullptr;
    if (Test && Test->isRelational())
      for (const PHINode &Phi : L.getHeader()->phis())
        if (is_contained(Test->operands(), &Phi) ||
            is_contained(Test->operands(), getNext(Phi, L)))
          return &Phi;
  }
  return nullptr;
}

/// The number of the iteration, which does not wrap.
static PHINode *getIteration(Loop &L, ScalarEvolution &SE) {
  const auto *Most =
      dyn_cast<SCEVConstant>(SE.getConstantMaxBackedgeTakenCount(&L));
  IRBuilder<> B(&L.getHeader()->front());
  bool IsNarrow = Most && Most->getAPInt().ult(UINT32_MAX);
  if (PHINode *Own = L.getCanonicalInductionVariable();
      Own && Own->getType()->isIntegerTy(32) && (IsNarrow || isInt(*Own, L)))
    return Own;
  PHINode *Phi = B.CreatePHI(B.getIntNTy(IsNarrow ? 32 : 64), 2, "iteration");
  B.SetInsertPoint(L.getHeader()->getFirstInsertionPt());
  Phi->addIncoming(ConstantInt::get(Phi->getType(), 0), L.getLoopPreheader());
  Phi->addIncoming(B.CreateAdd(Phi, ConstantInt::get(Phi->getType(), 1), "",
                               /*HasNUW=*/true,
                               !IsNarrow || Most->getAPInt().ult(INT32_MAX)),
                   L.getLoopLatch());
  return Phi;
}

/// Compares \p Counters in 32 bits where no more are needed. The expander
/// expresses them by the iteration's number. A test for equality mostly ends
/// the loop, and would lose the flags by which its count is known.
static void narrowTests(Loop &L, ArrayRef<Counter> Counters,
                        ScalarEvolution &SE) {
  SCEVExpander Expander(SE, "narrow");
  Type *Int = Type::getInt32Ty(SE.getContext());
  SmallSetVector<ICmpInst *, 8> Tests;
  for (const Counter &C : Counters)
    for (Value *V : {cast<Value>(C.Phi), getNext(*C.Phi, L)})
      for (User *U : V->users())
        if (auto *Test = dyn_cast<ICmpInst>(U); Test && Test->isRelational() &&
                                                L.contains(Test) &&
                                                V->getType()->isIntegerTy(64))
          Tests.insert(Test);
  for (ICmpInst *Test : Tests) {
    const SCEV *Sides[] = {SE.getSCEV(Test->getOperand(0)),
                           SE.getSCEV(Test->getOperand(1))};
    if (!all_of(Sides, [&](const SCEV *Side) {
          return fitsInt(Side, SE) && Expander.isSafeToExpandAt(Side, Test);
        }))
      continue;
    // Extending the sign keeps the unsigned order too.
    for (auto [Operand, Side] : zip(Test->operands(), Sides))
      Operand =
          Expander.expandCodeFor(SE.getTruncateExpr(Side, Int), Int, Test);
  }
}

/// Those that are better computed than carried. An `int` that is known not to
/// overflow would lose that.
static SmallVector<Counter> findDerived(Loop &L, ScalarEvolution &SE) {
  SmallVector<Counter> Counters = findCounters(L, SE);
  const PHINode *Main = Counters.size() == 1 ? Counters[0].Phi : findBounded(L);
  erase_if(Counters, [&](const Counter &C) {
    if (C.Phi == L.getCanonicalInductionVariable() &&
        C.Phi->getType()->isIntegerTy(32))
      return true;
    Type *Ty = C.Phi->getType();
    bool IsWidened =
        Ty->isIntegerTy(64) && fitsInt(SE.getSCEV(C.Phi), SE) &&
        isa<Constant>(C.Phi->getIncomingValueForBlock(L.getLoopPreheader()));
    return C.Phi == Main ? Ty->isIntegerTy() && !IsWidened : isInt(*C.Phi, L);
  });
  return Counters;
}

static Value *emitValue(IRBuilderBase &B, PHINode &Phi, const Loop &L,
                        Value *Distance) {
  Value *Start = Phi.getIncomingValueForBlock(L.getLoopPreheader());
  if (!Phi.getType()->isPointerTy())
    return B.CreateAdd(Start, Distance);
  auto *Next = dyn_cast<GEPOperator>(getNext(Phi, L));
  return Next && Next->isInBounds() && Next->getPointerOperand() == &Phi
             ? B.CreateInBoundsPtrAdd(Start, Distance)
             : B.CreatePtrAdd(Start, Distance);
}

static void derive(ArrayRef<Counter> Counters, PHINode &Iteration, Loop &L,
                   ScalarEvolution &SE) {
  SCEVExpander Expander(SE, "step");
  IRBuilder<> B(L.getHeader(), L.getHeader()->getFirstInsertionPt());
  SmallVector<Value *> Values;
  for (auto [Phi, Step] : Counters) {
    Value *Each = Expander.expandCodeFor(Step, Step->getType(),
                                         L.getLoopPreheader()->getTerminator());
    Value *Steps = B.CreateZExtOrTrunc(&Iteration, Step->getType());
    Values.push_back(emitValue(B, *Phi, L, B.CreateMul(Steps, Each)));
  }
  Expander.clear();
  SE.forgetLoop(&L);
  for (auto [Old, New] : zip(Counters, Values)) {
    Old.Phi->replaceAllUsesWith(New);
    Old.Phi->eraseFromParent();
  }
}

/// SPIR-V mostly does not say that its sums cannot overflow. Those of a counter
/// with a known range cannot.
static void inferFlags(Loop &L, FunctionAnalysisManager &AM) {
  Function &F = *L.getHeader()->getParent();
  auto &SE = AM.getResult<ScalarEvolutionAnalysis>(F);
  if (all_of(findCounters(L, SE), [&](const Counter &C) {
        return isInt(*C.Phi, L) || !fitsInt(SE.getSCEV(C.Phi), SE);
      }))
    return;
  SmallVector<WeakTrackingVH> Dead;
  simplifyLoopIVs(&L, &SE, &AM.getResult<DominatorTreeAnalysis>(F),
                  &AM.getResult<LoopAnalysis>(F),
                  &AM.getResult<TargetIRAnalysis>(F), Dead);
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
}

bool weft::restoreCounters(Function &F, Optimizer &Passes) {
  Passes.run(F, "loop-simplify,lcssa");
  FunctionAnalysisManager &AM = Passes.getAnalyses();
  auto &Loops = AM.getResult<LoopAnalysis>(F);
  auto &SE = AM.getResult<ScalarEvolutionAnalysis>(F);
  bool Changed = false;
  for (Loop *L : Loops.getLoopsInPreorder()) {
    if (!L->isLoopSimplifyForm())
      continue;
    if (SmallVector<Counter> Derived = findDerived(*L, SE); !Derived.empty()) {
      PHINode &Iteration = *getIteration(*L, SE);
      narrowTests(*L, Derived, SE);
      derive(Derived, Iteration, *L, SE);
      Changed = true;
    }
    inferFlags(*L, AM);
  }
  Passes.forget();
  return Changed;
}
