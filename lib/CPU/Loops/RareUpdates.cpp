//===- RareUpdates.cpp - Searches that skip what changes nothing ----------===//
//
//   for (i = 0; i < n; ++i)
//     if (best < x[i])
//       best = x[i], at = i;
//
// is one long chain, but most iterations leave it as it is. Whether a whole
// block of them does can be asked with the state held fixed, which vectorizes:
//
//   for (; n - i > Block; i += Block)
//     if (any of x[i .. i + Block] exceeds best)
//       run those iterations;
//   run the rest;
//
//===----------------------------------------------------------------------===//

#include "RareUpdates.h"
#include "weft/Analysis/LoopWalks.h"
#include "weft/IR/Variant.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

static constexpr unsigned Block = 64;
/// The first blocks of a search mostly have an update.
static constexpr unsigned MinTrips = 8 * Block;
static constexpr unsigned MaxSize = 64;

static Value *getNext(PHINode &Phi) {
  return Phi.getIncomingValueForBlock(Phi.getParent());
}

static bool mayStay(PHINode &Phi) {
  Value *Next = getNext(Phi);
  auto Old = m_Specific(&Phi);
  auto *Call = dyn_cast<IntrinsicInst>(Next);
  return match(Next, m_Select(m_Value(), Old, m_Value())) ||
         match(Next, m_Select(m_Value(), m_Value(), Old)) ||
         (Call && is_contained(Call->args(), &Phi) &&
          (isa<MinMaxIntrinsic>(Call) ||
           Call->getIntrinsicID() == Intrinsic::minnum ||
           Call->getIntrinsicID() == Intrinsic::maxnum));
}

/// The phis of \p L that are no counters, if it is such a search.
static SmallVector<PHINode *> findState(Loop &L, ScalarEvolution &SE) {
  SmallVector<PHINode *> State;
  SmallPtrSet<const Value *, 8> Dependent;
  for (Instruction &I : *L.getHeader()) {
    if (auto *Phi = dyn_cast<PHINode>(&I)) {
      if (SE.isSCEVable(Phi->getType()) && isa<SCEVAddRecExpr>(SE.getSCEV(Phi)))
        continue;
      Type *Ty = Phi->getType();
      if (!(Ty->isIntegerTy() || Ty->isFloatingPointTy()) || !mayStay(*Phi))
        return {};
      Dependent.insert(State.emplace_back(Phi));
    } else if (I.mayHaveSideEffects() || I.isAtomic()) {
      return {};
    } else if (any_of(I.operand_values(),
                      [&](Value *V) { return Dependent.contains(V); })) {
      // The probe runs it with a state that it might never have seen.
      if (I.mayReadFromMemory() || !isSafeToSpeculativelyExecute(&I))
        return {};
      Dependent.insert(&I);
    }
  }
  // LLVM vectorizes plain extremes of integers by itself.
  if (all_of(State,
             [](PHINode *Phi) { return isa<MinMaxIntrinsic>(getNext(*Phi)); }))
    return {};
  return State;
}

/// Copies \p Body as a loop of Block iterations from \p From to \p To.
static BasicBlock *copyForBlock(BasicBlock &Body, BasicBlock *From,
                                BasicBlock *To, ValueToValueMapTy &Copies,
                                const Twine &Suffix) {
  BasicBlock *Copy = CloneBasicBlock(&Body, Copies, Suffix, Body.getParent());
  Copies[&Body] = Copy;
  remapInstructionsInBlocks(Copy, Copies);
  Copy->getTerminator()->eraseFromParent();
  for (PHINode &Phi : Copy->phis())
    Phi.setIncomingBlock(Phi.getIncomingBlock(0) == Copy, From);
  IRBuilder<> B(Copy, Copy->begin());
  PHINode *Count = B.CreatePHI(B.getInt64Ty(), 2, "count");
  B.SetInsertPoint(Copy);
  Value *Next = B.CreateNUWAdd(Count, B.getInt64(1));
  Count->addIncoming(B.getInt64(0), From);
  Count->addIncoming(Next, Copy);
  B.CreateCondBr(B.CreateICmpEQ(Next, B.getInt64(Block)), To, Copy);
  return Copy;
}

/// Holds \p State at its first value in \p Probe, which \p Copies lead to.
/// Returns how many iterations would have changed it.
static Value *countChanges(BasicBlock &Probe, BasicBlock *From,
                           ArrayRef<PHINode *> State,
                           ValueToValueMapTy &Copies) {
  IRBuilder<> B(&Probe, Probe.begin());
  PHINode *Seen = B.CreatePHI(B.getInt32Ty(), 2, "changes");
  B.SetInsertPoint(Probe.getTerminator());
  auto AsBits = [&](Value *V) {
    return B.CreateBitCast(V, B.getIntNTy(V->getType()->getScalarSizeInBits()));
  };
  Value *Changes = B.getFalse();
  for (PHINode *Old : State) {
    auto *Phi = cast<PHINode>(Copies[Old]);
    auto *Choice = dyn_cast<SelectInst>(getNext(*Phi));
    Changes = B.CreateOr(
        !Choice ? B.CreateICmpNE(AsBits(getNext(*Phi)), AsBits(Phi))
        : Choice->getFalseValue() == Phi ? Choice->getCondition()
                                         : B.CreateNot(Choice->getCondition()),
        Changes);
  }
  for (PHINode *Old : State) {
    auto *Phi = cast<PHINode>(Copies[Old]);
    Phi->setIncomingValueForBlock(&Probe, Phi->getIncomingValueForBlock(From));
  }
  // Poison can come only after a change, and must not hide that.
  Value *All =
      B.CreateAdd(Seen, B.CreateZExt(B.CreateFreeze(Changes), Seen->getType()));
  Seen->addIncoming(B.getInt32(0), From);
  Seen->addIncoming(All, &Probe);
  return All;
}

/// \p Repeats is the number of times that \p L takes its back edge.
static void addBlocks(Loop &L, ArrayRef<PHINode *> State, Value *Repeats) {
  BasicBlock &Body = *L.getHeader(), *Before = L.getLoopPreheader();
  auto Create = [&](const Twine &Name) {
    return BasicBlock::Create(Body.getContext(), Name, Body.getParent(), &Body);
  };
  BasicBlock *Header = Create("block"), *Probed = Create("probed"),
             *Latch = Create("block.done");
  Before->getTerminator()->replaceSuccessorWith(&Body, Header);
  IRBuilder<> B(Header);
  PHINode *Left = B.CreatePHI(Repeats->getType(), 2, "left");
  Left->addIncoming(Repeats, Before);
  SmallVector<PHINode *> AtBlock;
  for (PHINode &Phi : Body.phis()) {
    PHINode *New = AtBlock.emplace_back(B.CreatePHI(Phi.getType(), 2));
    New->addIncoming(Phi.getIncomingValueForBlock(Before), Before);
    Phi.setIncomingValueForBlock(Before, New);
    Phi.replaceIncomingBlockWith(Before, Header);
  }

  ValueToValueMapTy InProbe, InWork;
  BasicBlock *Probe = copyForBlock(Body, Header, Probed, InProbe, ".probe");
  BasicBlock *Work = copyForBlock(Body, Probed, Latch, InWork, ".work");
  Value *Changes = countChanges(*Probe, Header, State, InProbe);
  Value *Size = ConstantInt::get(Left->getType(), Block);
  B.CreateCondBr(B.CreateICmpUGE(Left, Size), Probe, &Body);
  B.SetInsertPoint(Probed);
  B.CreateCondBr(B.CreateIsNotNull(Changes), Work, Latch);

  B.SetInsertPoint(Latch);
  for (auto [Phi, Start] : zip_equal(Body.phis(), AtBlock)) {
    PHINode *End = B.CreatePHI(Phi.getType(), 2);
    End->addIncoming(getNext(*cast<PHINode>(InProbe[&Phi])), Probed);
    End->addIncoming(getNext(*cast<PHINode>(InWork[&Phi])), Work);
    Start->addIncoming(End, Latch);
  }
  Left->addIncoming(B.CreateSub(Left, Size), Latch);
  B.CreateBr(Header);
}

bool weft::skipBlocksWithoutUpdates(Function &Region, Optimizer &Passes) {
  Passes.forget();
  FunctionAnalysisManager &AM = Passes.getAnalyses();
  auto &SE = AM.getResult<ScalarEvolutionAnalysis>(Region);
  SmallVector<std::tuple<Loop *, SmallVector<PHINode *>, Value *>> Searches;
  for (Loop *L : AM.getResult<LoopAnalysis>(Region).getLoopsInPreorder()) {
    if (L->getNumBlocks() != 1 || L->getHeader()->size() > MaxSize ||
        !L->getLoopPreheader() || !L->isSafeToClone() ||
        !walksContiguously(*L, getVariant(Region), /*MayBranch=*/false,
                           /*MayCarry=*/true))
      continue;
    SmallVector<PHINode *> State = findState(*L, SE);
    const SCEV *Repeats = SE.getBackedgeTakenCount(L);
    SCEVExpander Expander(SE, "search");
    Instruction *Before = L->getLoopPreheader()->getTerminator();
    if (!State.empty() && !isa<SCEVCouldNotCompute>(Repeats) &&
        SE.getUnsignedRangeMax(Repeats).uge(MinTrips) &&
        Expander.isSafeToExpandAt(Repeats, Before))
      Searches.emplace_back(L, State,
                            Expander.expandCodeFor(Repeats, nullptr, Before));
  }
  for (auto &[L, State, Repeats] : Searches)
    addBlocks(*L, State, Repeats);
  Passes.forget();
  return !Searches.empty();
}
