//===- Reroll.cpp - Loops that LLVM has unrolled --------------------------===//
//
// IR that was optimized before Weft saw it has the first form:
//
//   if (!few)                                   for (k = 0; k != n; ++k)
//     for (k = 0; k != (n & -4); k += 4)          body;
//       body; body; body; body;           =>
//   for (k = 0; k != (n & 3); ++k)
//     body;
//
// Nothing says so, and the copies have been optimized since, so the two bodies
// are compared. Where the remainder comes first, both loops stay, and the main
// one gets the remainder's body.
//
//===----------------------------------------------------------------------===//

#include "weft/Transforms/Reroll.h"
#include "Repetition.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

/// Comparing the bodies takes quadratic time.
static constexpr unsigned MaxSize = 600, MaxCopies = 16;
/// Each takes analyses of its own.
static constexpr unsigned MaxLoops = 16;

namespace {
/// A loop of one block: `do ... while ((Counter += Step) != Limit)`, from 0.
struct CountedLoop {
  BasicBlock *Body, *Before, *After;
  PHINode *Counter;
  uint64_t Step;
  Use *Limit;

  /// What it does besides counting.
  SmallVector<Instruction *> getWork() const {
    return filter_to_vector(
        make_pointer_range(drop_end(*Body)), [&](Instruction *I) {
          return !isa<PHINode>(I) && I != getNext(*Counter) &&
                 I != Limit->getUser();
        });
  }
};

struct UnrolledLoop {
  CountedLoop Main, Rest;
  /// Goes to the one or the other.
  BranchInst *Guard;
  Value *Count;
};

} // namespace

static std::optional<CountedLoop> matchLoop(BasicBlock &BB) {
  BasicBlock *After;
  Value *Counter;
  uint64_t Step;
  Instruction *Next;
  if (!match(BB.getTerminator(),
             m_Br(m_OneUse(m_SpecificICmp(ICmpInst::ICMP_EQ,
                                          m_Instruction(Next), m_Value())),
                  m_BasicBlock(After), m_SpecificBB(&BB))) ||
      !match(Next, m_Add(m_OneUse(m_Value(Counter)), m_ConstantInt(Step))) ||
      !Next->hasNUses(2) || After == &BB || !BB.hasNPredecessors(2) ||
      BB.size() > MaxSize)
    return std::nullopt;
  auto *Phi = dyn_cast<PHINode>(Counter);
  if (!Phi || Phi->getParent() != &BB || getNext(*Phi) != Next)
    return std::nullopt;
  unsigned Entry = Phi->getIncomingBlock(0) == &BB;
  if (!match(Phi->getIncomingValue(Entry), m_Zero()))
    return std::nullopt;
  auto *Test = cast<User>(BB.getTerminator()->getOperand(0));
  return CountedLoop{&BB,  Phi->getIncomingBlock(Entry), After, Phi,
                     Step, &Test->getOperandUse(1)};
}

static bool onlyComputes(BasicBlock &BB) {
  return all_of(drop_end(BB), [](Instruction &I) {
    return isa<PHINode, AssumeInst>(I) ||
           (!I.mayReadFromMemory() && isSafeToSpeculativelyExecute(&I));
  });
}

static std::optional<UnrolledLoop> matchUnrolled(BasicBlock &BB) {
  std::optional<CountedLoop> Main = matchLoop(BB);
  Value *Count, *Left;
  BasicBlock *Exit, *Join;
  if (!Main || Main->Step > MaxCopies || !isPowerOf2_64(Main->Step) ||
      !match(Main->After->getTerminator(),
             m_Br(m_SpecificICmp(ICmpInst::ICMP_EQ, m_Value(Left), m_Zero()),
                  m_BasicBlock(Exit), m_BasicBlock(Join))) ||
      !match(Left, m_And(m_Value(Count), m_SpecificInt(Main->Step - 1))) ||
      !Join->getSingleSuccessor() || !Join->hasNPredecessors(2) ||
      !Main->After->getSinglePredecessor())
    return std::nullopt;
  // Bits of the count that are known to be zero may be left out of the mask.
  const APInt *Mask;
  if (!match(Main->Limit->get(), m_And(m_Specific(Count), m_APInt(Mask))) ||
      Mask->countr_zero() < Log2_64(Main->Step))
    return std::nullopt;

  std::optional<CountedLoop> Rest = matchLoop(*Join->getSingleSuccessor());
  BasicBlock *Guard = Main->Before;
  if (Guard->getSingleSuccessor() && onlyComputes(*Guard))
    Guard = Guard->getSinglePredecessor();
  if (!Rest || Rest->Step != 1 || *Rest->Limit != Left || Rest->After != Exit ||
      !Guard || !isa<BranchInst>(Guard->getTerminator()) ||
      Guard == Main->After || !is_contained(successors(Guard), Join) ||
      !onlyComputes(*Main->After) || !onlyComputes(*Join))
    return std::nullopt;
  return UnrolledLoop{*Main, *Rest, cast<BranchInst>(Guard->getTerminator()),
                      Count};
}

/// Gives each phi of \p Rest but its counter the one of \p Main that \p
/// Belongs.
static std::optional<SmallVector<Repetition::PhiPair>>
pairPhis(const CountedLoop &Rest, BasicBlock &Main,
         function_ref<bool(PHINode &OfRest, PHINode &OfMain)> Belongs) {
  SmallVector<Repetition::PhiPair> Pairs;
  for (PHINode &Phi : Rest.Body->phis()) {
    if (&Phi == Rest.Counter)
      continue;
    auto Own = find_if(Main.phis(),
                       [&](PHINode &Other) { return Belongs(Phi, Other); });
    if (Own == Main.phis().end())
      return std::nullopt;
    Pairs.emplace_back(&Phi, &*Own);
  }
  return Pairs;
}

/// What \p Phi starts as, if that is a phi of \p Join.
static PHINode *getJoinedStart(PHINode &Phi, BasicBlock *Join) {
  auto *Start = dyn_cast<PHINode>(
      Phi.getIncomingValue(Phi.getIncomingBlock(0) == Phi.getParent()));
  return Start && Start->getParent() == Join ? Start : nullptr;
}

/// A main loop that was entered for no iterations would count all the way
/// round, which only a narrow counter can.
static bool cannotWrap(const UnrolledLoop &L, ScalarEvolution &SE) {
  Type *Ty = L.Count->getType();
  return Ty->isIntegerTy(64) ||
         SE.isBasicBlockEntryGuardedByCond(L.Main.Body, ICmpInst::ICMP_UGE,
                                           SE.getSCEV(L.Count),
                                           SE.getConstant(Ty, L.Main.Step));
}

static bool restCanDoAll(const UnrolledLoop &L, FunctionAnalysisManager &AM) {
  Function &F = *L.Guard->getFunction();
  auto &DT = AM.getResult<DominatorTreeAnalysis>(F);
  auto &SE = AM.getResult<ScalarEvolutionAnalysis>(F);
  // A phi has to start as the main loop's does if that is skipped, and go on
  // from its last value if not.
  auto Phis =
      pairPhis(L.Rest, *L.Main.Body, [&](PHINode &OfRest, PHINode &OfMain) {
        PHINode *Start = getJoinedStart(OfRest, L.Rest.Before);
        return Start &&
               getNext(OfMain) ==
                   Start->getIncomingValueForBlock(L.Main.After) &&
               OfMain.getIncomingValueForBlock(L.Main.Before) ==
                   Start->getIncomingValueForBlock(L.Guard->getParent());
      });
  Repetition Runs(*L.Main.Body, *L.Guard, SE, DT);
  return Phis && DT.dominates(L.Count, L.Guard) && cannotWrap(L, SE) &&
         Runs.run(L.Rest.getWork(), *Phis, L.Main.Step) &&
         all_of(L.Rest.After->phis(), [&](PHINode &Result) {
           return Runs.endsAs(Result.getIncomingValueForBlock(L.Rest.Body),
                              Result.getIncomingValueForBlock(L.Main.After));
         });
}

static void skipMain(const UnrolledLoop &L) {
  IRBuilder<> B(L.Guard);
  Value *Whole =
      B.CreateAnd(L.Count, cast<User>(L.Main.Limit->get())->getOperand(1));
  Value *IsSkipped = L.Guard->getCondition();
  if (L.Guard->getSuccessor(0) != L.Rest.Before)
    IsSkipped = B.CreateNot(IsSkipped);
  *L.Rest.Limit = B.CreateAdd(
      B.CreateSelect(IsSkipped, Constant::getNullValue(Whole->getType()),
                     Whole),
      B.CreateAnd(L.Count, L.Main.Step - 1));

  for (Instruction &I : make_early_inc_range(*L.Rest.Before))
    if (isa<AssumeInst>(I))
      I.eraseFromParent();
  for (Instruction &I : *L.Rest.Body)
    I.dropPoisonGeneratingAnnotations();
  L.Rest.Body->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
  L.Guard->setCondition(B.getInt1(L.Guard->getSuccessor(0) == L.Rest.Before));
}

/// The loop of one block that \p Join may go on to, perhaps by a preheader.
static BasicBlock *findNextLoop(BasicBlock &Join) {
  for (BasicBlock *Next : successors(&Join)) {
    if (BasicBlock *Header = Next->getSingleSuccessor())
      Next = Header;
    if (Next->hasNPredecessors(2) && succ_size(Next) == 2 &&
        count(successors(Next), Next) == 1 && Next->size() <= MaxSize)
      return Next;
  }
  return nullptr;
}

/// Puts a copy of \p Rest in the place of \p Main, for \p Trips iterations.
/// \p Results has its value for each of Main's that is used outside.
static void replaceMain(BasicBlock &Main, const CountedLoop &Rest,
                        ArrayRef<Repetition::PhiPair> Phis, Value *Trips,
                        ArrayRef<std::pair<Instruction *, Value *>> Results) {
  auto IsOther = [&](BasicBlock *BB) { return BB != &Main; };
  BasicBlock *Before = *find_if(predecessors(&Main), IsOther),
             *After = *find_if(successors(&Main), IsOther);
  ValueToValueMapTy Copies;
  BasicBlock *Copy =
      CloneBasicBlock(Rest.Body, Copies, ".rolled", Main.getParent());
  Copies[Rest.Body] = Copy;
  remapInstructionsInBlocks(Copy, Copies);
  Copy->getTerminator()->eraseFromParent();
  Copy->replacePhiUsesWith(Rest.Before, Before);
  for (Instruction &I : *Copy)
    I.dropPoisonGeneratingAnnotations();
  for (auto [OfRest, OfMain] : Phis)
    cast<PHINode>(Copies[OfRest])
        ->setIncomingValueForBlock(Before,
                                   OfMain->getIncomingValueForBlock(Before));

  IRBuilder<> B(Copy, Copy->begin());
  PHINode *Counter = B.CreatePHI(B.getInt64Ty(), 2);
  B.SetInsertPoint(Copy);
  Value *Next = B.CreateAdd(Counter, B.getInt64(1));
  Counter->addIncoming(B.getInt64(0), Before);
  Counter->addIncoming(Next, Copy);
  B.CreateCondBr(B.CreateICmpEQ(Next, Trips), After, Copy);

  for (auto [OfMain, OfRest] : Results)
    OfMain->replaceUsesOutsideBlock(Copies[OfRest], &Main);
  for (PHINode &Phi : After->phis())
    Phi.addIncoming(Phi.getIncomingValueForBlock(&Main), Copy);
  Main.removePredecessor(Before, /*KeepOneInputPHIs=*/true);
  Before->getTerminator()->replaceSuccessorWith(&Main, Copy);
}

/// Rerolls the loop after \p BB, if that is a remainder which comes first.
static bool rerollAfterRemainder(BasicBlock &BB, FunctionAnalysisManager &AM) {
  std::optional<CountedLoop> Rest = matchLoop(BB);
  uint64_t Mask;
  if (!Rest || Rest->Step != 1 ||
      !match(Rest->Limit->get(), m_And(m_Value(), m_ConstantInt(Mask))) ||
      !Mask || Mask >= MaxCopies)
    return false;
  BasicBlock *Main = findNextLoop(*Rest->After);
  if (!Main || Main == &BB)
    return false;
  auto Phis = pairPhis(*Rest, *Main, [&](PHINode &OfRest, PHINode &OfMain) {
    PHINode *Start = getJoinedStart(OfMain, Rest->After);
    return Start && Start->getIncomingValueForBlock(&BB) == getNext(OfRest);
  });
  Function &F = *BB.getParent();
  auto &SE = AM.getResult<ScalarEvolutionAnalysis>(F);
  Loop &L = *AM.getResult<LoopAnalysis>(F).getLoopFor(Main);
  Instruction *Entry = L.getLoopPredecessor()->getTerminator();
  const SCEV *Repeats = SE.getBackedgeTakenCount(&L);
  SCEVExpander Expander(SE, "rolled", /*PreserveLCSSA=*/false);
  if (!Phis || isa<SCEVCouldNotCompute>(Repeats) ||
      SE.getTypeSizeInBits(Repeats->getType()) > 64 ||
      !Expander.isSafeToExpandAt(Repeats, Entry))
    return false;

  auto Used = filter_to_vector(make_pointer_range(*Main), [&](Instruction *I) {
    return any_of(I->users(), [&](User *U) {
      return cast<Instruction>(U)->getParent() != Main;
    });
  });
  SmallVector<Instruction *> Work = Rest->getWork();
  SmallVector<std::pair<Instruction *, Value *>> Results;
  {
    Repetition Runs(*Main, *Entry, SE, AM.getResult<DominatorTreeAnalysis>(F));
    if (!Runs.run(Work, *Phis, Mask + 1))
      return false;
    for (Instruction *OfMain : Used) {
      Instruction **Same = find_if(Work, [&](Instruction *OfRest) {
        return Runs.endsAs(OfRest, OfMain);
      });
      if (Same == Work.end())
        return false;
      Results.emplace_back(OfMain, *Same);
    }
  }
  IRBuilder<> B(Entry);
  Value *Trips =
      B.CreateAdd(B.CreateZExt(Expander.expandCodeFor(Repeats, nullptr, Entry),
                               B.getInt64Ty()),
                  B.getInt64(1));
  replaceMain(*Main, *Rest, *Phis, B.CreateMul(Trips, B.getInt64(Mask + 1)),
              Results);
  return true;
}

static bool reroll(BasicBlock &BB, FunctionAnalysisManager &AM) {
  std::optional<UnrolledLoop> L = matchUnrolled(BB);
  if (!L)
    return rerollAfterRemainder(BB, AM);
  if (!restCanDoAll(*L, AM))
    return false;
  skipMain(*L);
  return true;
}

void weft::rerollLoops(Function &F, Optimizer &Passes) {
  SmallVector<WeakVH> Loops;
  for (BasicBlock &BB : F)
    if (matchLoop(BB))
      Loops.emplace_back(&BB);
  if (Loops.empty())
    return;
  Passes.forget();
  // LoopInfo knows only the loops that can be reached.
  removeUnreachableBlocks(F);
  unsigned Rerolled = 0;
  for (Value *BB : Loops)
    if (BB && Rerolled < MaxLoops &&
        reroll(*cast<BasicBlock>(BB), Passes.getAnalyses())) {
      ++Rerolled;
      Passes.forget();
      removeUnreachableBlocks(F);
    }
  Passes.forget();
}
