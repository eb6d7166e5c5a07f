//===- Unrotate.cpp - Strided loops that test at their top ----------------===//
//
// IR that was optimized before Weft saw it has the second form:
//
//   for (i = id; i < n; i += items)      if (id < n) {
//     body;                                i = id;
//                                          do body; while ((i += items) < n);
//                                        }
//
//===----------------------------------------------------------------------===//

#include "weft/Transforms/Unrotate.h"
#include "weft/IR/Markers.h"
#include "weft/Transforms/Canonicalize.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

namespace {
/// `do ... while ((Index += step) Stays Limit)`
struct RotatedLoop {
  PHINode *Index;
  ICmpInst::Predicate Stays;
  Value *Limit;
};
} // namespace

/// The phi of \p L's header to which the latch gives \p Next, if any.
static PHINode *findPhi(const Loop &L, Value *Next) {
  for (PHINode &Phi : L.getHeader()->phis())
    if (Phi.getIncomingValueForBlock(L.getLoopLatch()) == Next)
      return &Phi;
  return nullptr;
}

/// InstCombine makes `i < 60` of `i + 4 < 64`. Returns the 64, or null.
static Value *findLimitOfNext(PHINode &Index, const Loop &L,
                              ICmpInst::Predicate Stays, Value *Limit) {
  Value *Next = Index.getIncomingValueForBlock(L.getLoopLatch());
  const APInt *Step, *Bound;
  bool IsSigned = ICmpInst::isSigned(Stays), Overflows;
  if (!match(Limit, m_APInt(Bound)) ||
      !(IsSigned ? match(Next, m_NSWAdd(m_Specific(&Index), m_APInt(Step)))
                 : match(Next, m_NUWAdd(m_Specific(&Index), m_APInt(Step)))))
    return nullptr;
  auto Advance = [&](const APInt &From) {
    return IsSigned ? From.sadd_ov(*Step, Overflows)
                    : From.uadd_ov(*Step, Overflows);
  };
  APInt Sum = Advance(*Bound);
  // The sum after the last iteration was unused, and will be tested.
  if (!Overflows)
    (void)Advance(Sum);
  return Overflows ? nullptr : ConstantInt::get(Index.getType(), Sum);
}

static std::optional<RotatedLoop> matchLoop(const Loop &L) {
  BasicBlock *Latch = L.getLoopLatch();
  ICmpInst *Test = L.getLatchCmpInst();
  if (!Test || Test->isEquality() || L.getExitingBlock() != Latch)
    return std::nullopt;
  ICmpInst::Predicate Stays =
      Latch->getTerminator()->getSuccessor(0) == L.getHeader()
          ? Test->getPredicate()
          : Test->getInversePredicate();
  Value *Next = Test->getOperand(0), *Limit = Test->getOperand(1), *Step;
  if (L.isLoopInvariant(Next)) {
    std::swap(Next, Limit);
    Stays = ICmpInst::getSwappedPredicate(Stays);
  }
  PHINode *Index = findPhi(L, Next);
  if (auto *Tested = dyn_cast<PHINode>(Next);
      !Index && Tested && Tested->getParent() == L.getHeader()) {
    Index = Tested;
    Next = Index->getIncomingValueForBlock(Latch);
    Limit = findLimitOfNext(*Index, L, Stays, Limit);
  }
  if (!Index || !Limit || !L.isLoopInvariant(Limit) || ICmpInst::isGT(Stays) ||
      ICmpInst::isGE(Stays) ||
      !match(Next, m_c_Add(m_Specific(Index), m_Value(Step))) ||
      match(Step, m_One()))
    return std::nullopt;
  return RotatedLoop{Index, Stays, Limit};
}

/// Leaves \p L by its header. Needs the test to hold on entry.
static void moveTest(Loop &L, const RotatedLoop &Found, LoopInfo &Loops) {
  BasicBlock *Header = L.getHeader(), *Exit = L.getExitBlock();
  for (PHINode &Result : Exit->phis()) {
    if (!L.isLoopInvariant(Result.getIncomingValue(0)))
      Result.setIncomingValue(0, findPhi(L, Result.getIncomingValue(0)));
  }
  BasicBlock *Body = SplitBlock(Header, Header->getFirstNonPHIIt(),
                                static_cast<DominatorTree *>(nullptr), &Loops);
  Instruction *Back = L.getLoopLatch()->getTerminator();
  IRBuilder<> B(Back);
  B.CreateBr(Header)->copyMetadata(*Back, {LLVMContext::MD_loop});
  Exit->replacePhiUsesWith(Back->getParent(), Header);
  Back->eraseFromParent();
  Header->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Header);
  B.CreateCondBr(B.CreateICmp(Found.Stays, Found.Index, Found.Limit), Body,
                 Exit);
}

/// The block that a branch around \p L leads to, if \p L would get there with
/// the same values by running no iteration. Needs each value that leaves the
/// loop to be invariant, or the next of a phi.
static BasicBlock *findBypass(const Loop &L) {
  BasicBlock *Before = L.getLoopPreheader(), *Exit = L.getExitBlock();
  BasicBlock *Guard = Before->getSinglePredecessor(),
             *Join = Exit->getSingleSuccessor();
  if (!Guard || !Join || !isa<BranchInst>(Guard->getTerminator()) ||
      !is_contained(successors(Guard), Join) ||
      !Exit->getFirstNonPHIIt()->isTerminator() ||
      !all_of(drop_end(*Before), [](Instruction &I) {
        return !I.mayReadFromMemory() && isSafeToSpeculativelyExecute(&I) &&
               (!isa<CallInst>(I) || getCalledMarker(&I));
      }))
    return nullptr;
  for (PHINode &Phi : Join->phis()) {
    Value *Result = Phi.getIncomingValueForBlock(Exit);
    if (auto *Closing = dyn_cast<PHINode>(Result);
        Closing && Closing->getParent() == Exit)
      Result = Closing->getIncomingValue(0);
    if (!L.isLoopInvariant(Result))
      Result = findPhi(L, Result)->getIncomingValueForBlock(Before);
    if (Result != Phi.getIncomingValueForBlock(Guard))
      return nullptr;
  }
  return Join;
}

static void unrotate(Loop &L, FunctionAnalysisManager &AM) {
  std::optional<RotatedLoop> Found = matchLoop(L);
  if (!Found || !all_of(L.getExitBlock()->phis(), [&](PHINode &Result) {
        Value *V = Result.getIncomingValue(0);
        return L.isLoopInvariant(V) || findPhi(L, V);
      }))
    return;
  Function &F = *L.getHeader()->getParent();
  auto &SE = AM.getResult<ScalarEvolutionAnalysis>(F);
  auto &Loops = AM.getResult<LoopAnalysis>(F);
  BasicBlock *Before = L.getLoopPreheader();
  Value *Start = Found->Index->getIncomingValueForBlock(Before);
  if (!SE.isLoopEntryGuardedByCond(&L, Found->Stays, SE.getSCEV(Start),
                                   SE.getSCEV(Found->Limit)))
    return;

  BasicBlock *Guard = Before->getSinglePredecessor(), *Bypass = nullptr;
  if (BasicBlock *Join = findBypass(L)) {
    // The test's operands may have been free of poison only behind the guard.
    SmallVector<Value *> Speculated(make_pointer_range(*Before));
    append_values(Speculated, Start, Found->Limit);
    for (Value *V : Speculated)
      if (auto *I = dyn_cast<Instruction>(V); I && !isa<CallInst>(I)) {
        I->dropPoisonGeneratingFlags();
        SE.forgetValue(I);
      }
    Bypass =
        SplitEdge(Guard, Join, &AM.getResult<DominatorTreeAnalysis>(F), &Loops);
    if (!SE.isBasicBlockEntryGuardedByCond(
            Bypass, ICmpInst::getInversePredicate(Found->Stays),
            SE.getSCEV(Start), SE.getSCEV(Found->Limit)))
      Bypass = nullptr;
  }
  moveTest(L, *Found, Loops);
  if (Bypass)
    ReplaceInstWithInst(Guard->getTerminator(), BranchInst::Create(Before));
}

void weft::unrotateLoops(Function &F, Optimizer &Passes) {
  // Each loop takes analyses of its own, and few kernels have more.
  constexpr unsigned MaxLoops = 16;
  Passes.forget();
  SmallVector<WeakVH> Headers;
  for (Loop *L :
       Passes.getAnalyses().getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (L->getLoopLatch() && matchLoop(*L) && Headers.size() < MaxLoops)
      Headers.emplace_back(L->getHeader());
  for (Value *Header : Headers) {
    canonicalize(F, Passes);
    FunctionAnalysisManager &AM = Passes.getAnalyses();
    if (Loop *L = AM.getResult<LoopAnalysis>(F).getLoopFor(
            cast_or_null<BasicBlock>(Header)))
      unrotate(*L, AM);
  }
  Passes.forget();
  if (!Headers.empty())
    removeUnreachableBlocks(F);
}
