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

/// The elements of a block, and the least iterations that fill a vector.
static constexpr unsigned BlockElements = 64, MinBlockTrips = 16;
/// The first blocks of a search mostly have an update.
static constexpr unsigned MinTrips = 8 * BlockElements;
static constexpr unsigned MaxSize = 160, MaxSteps = 8;

namespace {
/// A phi, and the steps that lead from it to its next value. Each may leave the
/// one before as it is. A loop that was unrolled has several.
struct Chain {
  PHINode *Phi;
  /// Each step's use of the one before.
  SmallVector<Use *> Steps;
};

struct Search {
  Loop *L;
  SmallVector<Chain> State;
  /// How often it has been unrolled.
  unsigned Copies;
  /// The number of times that the loop takes its back edge.
  Value *Repeats;

  unsigned getBlockTrips() const {
    return std::max(MinBlockTrips, BlockElements / Copies);
  }
};
} // namespace

static Value *getNext(PHINode &Phi) {
  return Phi.getIncomingValueForBlock(Phi.getParent());
}

/// Finds the steps from the phi to \p V, at most \p Depth of them.
static bool findSteps(Chain &C, Value *V, unsigned Depth = MaxSteps) {
  if (V == C.Phi)
    return true;
  auto *I = dyn_cast<Instruction>(V);
  if (!Depth || !I || I->getParent() != C.Phi->getParent() ||
      !(isa<SelectInst, MinMaxIntrinsic>(I) ||
        match(I, m_CombineOr(m_Intrinsic<Intrinsic::minnum>(),
                             m_Intrinsic<Intrinsic::maxnum>()))))
    return false;
  // A select's values follow its condition.
  for (Use &Kept : make_range(I->op_begin() + isa<SelectInst>(I),
                              I->op_begin() + isa<SelectInst>(I) + 2))
    if (findSteps(C, Kept, Depth - 1)) {
      C.Steps.push_back(&Kept);
      return true;
    }
  return false;
}

/// The phis of \p L that are no counters, if it is such a search.
static SmallVector<Chain> findState(Loop &L, ScalarEvolution &SE) {
  SmallVector<Chain> State;
  SmallPtrSet<const Value *, 8> Dependent;
  for (Instruction &I : *L.getHeader()) {
    if (auto *Phi = dyn_cast<PHINode>(&I)) {
      if (SE.isSCEVable(Phi->getType()) && isa<SCEVAddRecExpr>(SE.getSCEV(Phi)))
        continue;
      Type *Ty = Phi->getType();
      if (!(Ty->isIntegerTy() || Ty->isFloatingPointTy()) ||
          getNext(*Phi) == Phi ||
          !findSteps(State.emplace_back(Phi), getNext(*Phi)))
        return {};
      Dependent.insert(Phi);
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
             [](Chain &C) { return isa<MinMaxIntrinsic>(getNext(*C.Phi)); }))
    return {};
  return State;
}

/// Copies the body as a loop over one block, from \p From to \p To.
static BasicBlock *copyForBlock(const Search &S, BasicBlock *From,
                                BasicBlock *To, ValueToValueMapTy &Copies,
                                const Twine &Suffix) {
  BasicBlock &Body = *S.L->getHeader();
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
  B.CreateCondBr(B.CreateICmpEQ(Next, B.getInt64(S.getBlockTrips())), To, Copy);
  return Copy;
}

/// Holds \p State at its first value in \p Probe, which \p Copies lead to.
/// Returns how many iterations would have changed it.
static Value *countChanges(BasicBlock &Probe, BasicBlock *From,
                           ArrayRef<Chain> State, ValueToValueMapTy &Copies) {
  IRBuilder<> B(&Probe, Probe.begin());
  PHINode *Seen = B.CreatePHI(B.getInt32Ty(), 2, "changes");
  B.SetInsertPoint(Probe.getTerminator());
  Instruction *LastOwn = Probe.getTerminator()->getPrevNode();
  auto AsBits = [&](Value *V) {
    return B.CreateBitCast(V, B.getIntNTy(V->getType()->getScalarSizeInBits()));
  };
  Value *Changes = B.getFalse();
  SmallVector<std::pair<Value *, Value *>> Held;
  for (const Chain &C : State) {
    Value *First = cast<PHINode>(Copies[C.Phi])->getIncomingValueForBlock(From);
    for (Use *Kept : C.Steps) {
      auto *Step = cast<Instruction>(Copies[Kept->getUser()]);
      auto *Choice = dyn_cast<SelectInst>(Step);
      Value *Differs = !Choice ? B.CreateICmpNE(AsBits(Step), AsBits(First))
                       : Kept->getOperandNo() == 2
                           ? Choice->getCondition()
                           : B.CreateNot(Choice->getCondition());
      // Poison can come only after a change, and must not hide that.
      Changes = B.CreateOr(B.CreateFreeze(Differs), Changes);
      Held.emplace_back(Step, First);
    }
  }
  // The tests above still see what each step gives.
  for (auto [Step, First] : Held)
    Step->replaceUsesWithIf(First, [&](Use &U) {
      return !LastOwn->comesBefore(cast<Instruction>(U.getUser()));
    });
  Value *All = B.CreateAdd(Seen, B.CreateZExt(Changes, Seen->getType()));
  Seen->addIncoming(B.getInt32(0), From);
  Seen->addIncoming(All, &Probe);
  return All;
}

static void addBlocks(const Search &S) {
  BasicBlock &Body = *S.L->getHeader(), *Before = S.L->getLoopPreheader();
  auto Create = [&](const Twine &Name) {
    return BasicBlock::Create(Body.getContext(), Name, Body.getParent(), &Body);
  };
  BasicBlock *Header = Create("block"), *Probed = Create("probed"),
             *Latch = Create("block.done");
  Before->getTerminator()->replaceSuccessorWith(&Body, Header);
  IRBuilder<> B(Header);
  PHINode *Left = B.CreatePHI(S.Repeats->getType(), 2, "left");
  Left->addIncoming(S.Repeats, Before);
  SmallVector<PHINode *> AtBlock;
  for (PHINode &Phi : Body.phis()) {
    PHINode *New = AtBlock.emplace_back(B.CreatePHI(Phi.getType(), 2));
    New->addIncoming(Phi.getIncomingValueForBlock(Before), Before);
    Phi.setIncomingValueForBlock(Before, New);
    Phi.replaceIncomingBlockWith(Before, Header);
  }

  ValueToValueMapTy InProbe, InWork;
  BasicBlock *Probe = copyForBlock(S, Header, Probed, InProbe, ".probe");
  BasicBlock *Work = copyForBlock(S, Probed, Latch, InWork, ".work");
  Value *Changes = countChanges(*Probe, Header, S.State, InProbe);
  Value *Size = ConstantInt::get(Left->getType(), S.getBlockTrips());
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
  SmallVector<Search, 1> Searches;
  for (Loop *L : AM.getResult<LoopAnalysis>(Region).getLoopsInPreorder()) {
    if (L->getNumBlocks() != 1 || L->getHeader()->size() > MaxSize ||
        !L->getLoopPreheader() || !L->isSafeToClone())
      continue;
    SmallVector<Chain> State = findState(*L, SE);
    if (State.empty())
      continue;
    unsigned Copies = State.front().Steps.size();
    const SCEV *Repeats = SE.getBackedgeTakenCount(L);
    SCEVExpander Expander(SE, "search");
    Instruction *Before = L->getLoopPreheader()->getTerminator();
    if (walksContiguously(*L, getVariant(Region), /*MayBranch=*/false,
                          /*MayCarry=*/true, Copies) &&
        !isa<SCEVCouldNotCompute>(Repeats) &&
        SE.getUnsignedRangeMax(Repeats).uge(MinTrips) &&
        Expander.isSafeToExpandAt(Repeats, Before))
      Searches.push_back(
          {L, State, Copies, Expander.expandCodeFor(Repeats, nullptr, Before)});
  }
  for (const Search &S : Searches)
    addBlocks(S);
  Passes.forget();
  // Iterations that are as wide as a vector need no shuffles this way.
  if (any_of(Searches, [](const Search &S) { return S.Copies >= MaxSteps; }))
    Passes.run(Region, "instcombine<no-verify-fixpoint>,early-cse,"
                       "instcombine<no-verify-fixpoint>,slp-vectorizer");
  return !Searches.empty();
}
