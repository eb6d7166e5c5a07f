//===- FloatAtomics.cpp - Sums that a program builds from swaps -----------===//
//
// OpenCL C has no atomic sum of floats, so programs write
//
//   do old = seen, seen = atomic_cmpxchg(p, old, as_uint(as_float(old) + v));
//   while (seen != old);
//
// of which all but one of the threads that meet at an address go round again.
// A CPU can collect atomic sums, which it cannot do with such loops.
//
// The GPU has an instruction for it, though for `float` that takes subnormal
// numbers as 0. If |v| >= 2^-100, a subnormal `old` is rounded away, and the
// sum is 0 or at least 2^-124. So only a smaller `v` still needs the loop.
//
//===----------------------------------------------------------------------===//

#include "weft/Transforms/FloatAtomics.h"
#include "weft/IR/Atomics.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

#define DEBUG_TYPE "weft-float-atomics"
STATISTIC(NumSums, "Loops of swaps that became atomic sums");

namespace {
/// A loop of one block, which adds `Term * Factor` to memory, or subtracts it.
struct SwapLoop {
  BasicBlock *Preheader, *Body, *Exit;
  AtomicCmpXchgInst *Swap;
  /// The phi or the load that gives what memory is expected to hold.
  Instruction *Old;
  Value *Term = nullptr, *Factor = nullptr;
  bool Subtracts = false;
};
} // namespace

static Value *stripBitCast(Value *V) {
  match(V, m_BitCast(m_Value(V)));
  return V;
}

/// Whether \p Branch goes to \p Exit just when \p Swap has succeeded.
static bool exitsOnSuccess(const BranchInst &Branch, const BasicBlock *Exit,
                           AtomicCmpXchgInst &Swap) {
  CmpPredicate Predicate = CmpInst::ICMP_EQ;
  return (match(Branch.getCondition(), m_ExtractValue<1>(m_Specific(&Swap))) ||
          match(Branch.getCondition(),
                m_c_ICmp(Predicate, m_ExtractValue<0>(m_Specific(&Swap)),
                         m_Specific(Swap.getCompareOperand())))) &&
         ICmpInst::isEquality(Predicate) &&
         Branch.getSuccessor(Predicate != CmpInst::ICMP_EQ) == Exit;
}

/// Whether each attempt after the first expects what memory has lately held.
static bool expectsLatest(const SwapLoop &L) {
  if (!L.Old || L.Old->getParent() != L.Body)
    return false;
  if (auto *Load = dyn_cast<LoadInst>(L.Old))
    return Load->getPointerOperand() == L.Swap->getPointerOperand() &&
           !isStrongerThanMonotonic(Load->getOrdering());
  auto *Phi = dyn_cast<PHINode>(L.Old);
  return Phi && match(stripBitCast(Phi->getIncomingValueForBlock(L.Body)),
                      m_ExtractValue<0>(m_Specific(L.Swap)));
}

static bool matchSum(SwapLoop &L) {
  Value *Sum = stripBitCast(L.Swap->getNewValOperand());
  auto Old = m_CombineOr(m_Specific(L.Old), m_BitCast(m_Specific(L.Old)));
  if (!Sum->getType()->isFloatTy() && !Sum->getType()->isDoubleTy())
    return false;
  L.Subtracts = match(Sum, m_FSub(Old, m_Value(L.Term)));
  return L.Subtracts || match(Sum, m_c_FAdd(Old, m_Value(L.Term))) ||
         match(Sum, m_Intrinsic<Intrinsic::fmuladd>(m_Value(L.Term),
                                                    m_Value(L.Factor), Old));
}

static std::optional<SwapLoop> findSwapLoop(BasicBlock &BB) {
  auto *Branch = dyn_cast<BranchInst>(BB.getTerminator());
  auto Swap = find_if(BB, IsaPred<AtomicCmpXchgInst>);
  if (!Branch || !Branch->isConditional() || Swap == BB.end() ||
      count(successors(&BB), &BB) != 1 || !BB.hasNPredecessors(2))
    return std::nullopt;
  auto IsOther = [&](BasicBlock *Other) { return Other != &BB; };
  SwapLoop L = {*find_if(predecessors(&BB), IsOther), &BB,
                *find_if(successors(&BB), IsOther),
                cast<AtomicCmpXchgInst>(&*Swap)};
  L.Old = dyn_cast<Instruction>(stripBitCast(L.Swap->getCompareOperand()));
  if (!exitsOnSuccess(*Branch, L.Exit, *L.Swap) || !expectsLatest(L) ||
      !matchSum(L))
    return std::nullopt;
  for (Value *V : {L.Term, L.Factor, L.Swap->getPointerOperand()})
    if (auto *I = dyn_cast_or_null<Instruction>(V); I && I->getParent() == &BB)
      return std::nullopt;
  // Nothing may show how many attempts there were.
  for (Instruction &I : BB)
    if (&I != L.Swap && &I != L.Old &&
        (isa<PHINode>(I) || I.mayReadOrWriteMemory() || I.mayHaveSideEffects()))
      return std::nullopt;
  return L;
}

/// Ends \p B's block with the loop's last attempt, in which memory held \p
/// Held.
static void emitLastAttempt(IRBuilderBase &B, const SwapLoop &L, Value *Held) {
  ValueToValueMapTy Last;
  Last[L.Old] = B.CreateBitCast(Held, L.Old->getType());
  Value *Pair = B.CreateInsertValue(
      PoisonValue::get(L.Swap->getType()),
      B.CreateBitCast(Held, L.Swap->getCompareOperand()->getType()), 0);
  Last[L.Swap] = B.CreateInsertValue(Pair, B.getTrue(), 1);
  for (Instruction &I : drop_end(*L.Body))
    if (!Last.count(&I)) {
      Instruction *Copy = B.Insert(I.clone());
      RemapInstruction(Copy, Last,
                       RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
      Last[&I] = Copy;
    }
  B.CreateBr(L.Exit);
  for (PHINode &Phi : L.Exit->phis()) {
    Value *Left = Phi.getIncomingValueForBlock(L.Body);
    Value *Copy = Last.lookup(Left);
    Phi.addIncoming(Copy ? Copy : Left, B.GetInsertBlock());
  }
}

/// Lets the load die that only guesses what the first attempt will find.
static void releaseFirstGuess(const SwapLoop &L) {
  auto *Phi = dyn_cast<PHINode>(L.Old);
  Value *Guess = Phi ? Phi->getIncomingValueForBlock(L.Preheader) : nullptr;
  if (!Guess || !Guess->hasOneUse())
    return;
  if (auto *Load = dyn_cast<LoadInst>(stripBitCast(Guess));
      Load && Load->hasOneUse() &&
      Load->getPointerOperand() == L.Swap->getPointerOperand() &&
      !isStrongerThanMonotonic(Load->getOrdering())) {
    Load->setVolatile(false);
    Load->setAtomic(AtomicOrdering::NotAtomic);
  }
}

static void addAtomicSum(const SwapLoop &L, bool SumsFlush) {
  auto *Fast =
      BasicBlock::Create(L.Body->getContext(), "sum", L.Body->getParent());
  assert(L.Preheader->getSingleSuccessor() && "the loop is not simplified");
  L.Preheader->getTerminator()->eraseFromParent();
  IRBuilder<> B(L.Preheader);
  Value *Term = L.Factor ? B.CreateFMul(L.Term, L.Factor) : L.Term;
  Value *IsExact = B.getTrue();
  if (!SumsFlush)
    releaseFirstGuess(L);
  else if (Term->getType()->isFloatTy())
    IsExact = B.CreateFCmpUGE(B.CreateUnaryIntrinsic(Intrinsic::fabs, Term),
                              ConstantFP::get(Term->getType(), 0x1p-100));
  B.CreateCondBr(IsExact, Fast, L.Body);

  B.SetInsertPoint(Fast);
  AtomicRMWInst *Held = B.CreateAtomicRMW(
      AtomicRMWInst::FAdd, L.Swap->getPointerOperand(),
      L.Subtracts ? B.CreateFNeg(Term) : Term, L.Swap->getAlign(),
      L.Swap->getSuccessOrdering(), L.Swap->getSyncScopeID());
  Held->setMetadata(PromisesNoOrder, L.Swap->getMetadata(PromisesNoOrder));
  emitLastAttempt(B, L, Held);
}

bool weft::recognizeFloatAtomics(Function &F, Optimizer &Passes,
                                 bool SumsFlush) {
  auto Find = [&] {
    SmallVector<SwapLoop> Found;
    for (BasicBlock &BB : F)
      if (std::optional<SwapLoop> L = findSwapLoop(BB))
        Found.push_back(*L);
    return Found;
  };
  if (Find().empty())
    return false;
  // Each loop gets a preheader and an exit of its own, whose phis hold all that
  // is used of it.
  Passes.run(F, "loop-simplify,lcssa");
  for (const SwapLoop &L : Find()) {
    ++NumSums;
    addAtomicSum(L, SumsFlush);
  }
  Passes.forget();
  return true;
}
