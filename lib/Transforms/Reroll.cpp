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
// Nothing says so, and the copies have been optimized since. So the remainder's
// body is run symbolically beside the unrolled one, and has to do the same.
//
//===----------------------------------------------------------------------===//

#include "weft/Transforms/Reroll.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

/// Comparing the bodies takes quadratic time.
static constexpr unsigned MaxSize = 600, MaxCopies = 16;

namespace {
/// A loop of one block: `do ... while ((Counter += Step) != Limit)`, from 0.
struct CountedLoop {
  BasicBlock *Body, *Before, *After;
  PHINode *Counter;
  uint64_t Step;
  Use *Limit;
};

struct UnrolledLoop {
  CountedLoop Main, Rest;
  /// Goes to the one or the other.
  BranchInst *Guard;
  Value *Count;
};

/// Runs the remainder's iterations at the end of the main body. Its own
/// instructions have no flags, which might hold for the last iterations alone.
class Comparison {
public:
  Comparison(const UnrolledLoop &L, ScalarEvolution &SE, DominatorTree &DT)
      : L(L), SE(SE), DT(DT) {}
  Comparison(const Comparison &) = delete;
  ~Comparison();
  bool run();

private:
  Value *lookUp(Value *OfRest) const {
    return Values.lookup_or(OfRest, OfRest);
  }
  bool areEqual(Value *A, Value *B) const;
  bool doesSame(Instruction &Own, Instruction &Copy) const;
  bool pairPhis();
  bool runInstruction(Instruction &I);

  const UnrolledLoop &L;
  ScalarEvolution &SE;
  DominatorTree &DT;
  /// The remainder's phis, each with that of the main loop.
  SmallVector<std::pair<PHINode *, PHINode *>> Phis;
  /// The remainder's values in the current iteration.
  DenseMap<Value *, Value *> Values;
  SmallVector<Instruction *> Originals, Copies;
  /// The first of Originals after the last store that has been matched.
  size_t AfterStore = 0;
};
} // namespace

static Value *getNext(PHINode &Phi) {
  return Phi.getIncomingValueForBlock(Phi.getParent());
}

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

Comparison::~Comparison() {
  for (Instruction *Copy : reverse(Copies))
    Copy->eraseFromParent();
}

bool Comparison::areEqual(Value *A, Value *B) const {
  return A == B ||
         (A->getType() == B->getType() && SE.isSCEVable(A->getType()) &&
          SE.getSCEV(A) == SE.getSCEV(B));
}

bool Comparison::doesSame(Instruction &Own, Instruction &Copy) const {
  if (!Own.isSameOperationAs(&Copy) ||
      (isa<FPMathOperator>(Own) &&
       (Copy.getFastMathFlags() & Own.getFastMathFlags()) !=
           Copy.getFastMathFlags()))
    return false;
  auto AreEqual = [&](Value *A, Value *B) { return areEqual(A, B); };
  auto Operands = to_vector(Copy.operand_values());
  if (equal(Own.operand_values(), Operands, AreEqual))
    return true;
  if (!Copy.isCommutative())
    return false;
  std::swap(Operands[0], Operands[1]);
  return equal(Own.operand_values(), Operands, AreEqual);
}

/// Each phi has to start as the main loop's does if that is skipped, and go on
/// from its last value if not.
bool Comparison::pairPhis() {
  for (PHINode &Phi : L.Rest.Body->phis()) {
    if (&Phi == L.Rest.Counter)
      continue;
    auto *Start =
        dyn_cast<PHINode>(Phi.getIncomingValueForBlock(L.Rest.Before));
    if (!Start || Start->getParent() != L.Rest.Before)
      return false;
    auto Own = find_if(L.Main.Body->phis(), [&](PHINode &Other) {
      return getNext(Other) == Start->getIncomingValueForBlock(L.Main.After) &&
             Other.getIncomingValueForBlock(L.Main.Before) ==
                 Start->getIncomingValueForBlock(L.Guard->getParent());
    });
    if (Own == L.Main.Body->phis().end())
      return false;
    Phis.emplace_back(&Phi, &*Own);
  }
  return true;
}

bool Comparison::runInstruction(Instruction &I) {
  Instruction *End = L.Main.Body->getTerminator();
  bool IsAccess = isa<LoadInst, StoreInst>(I);
  if (I.isAtomic() || I.isVolatile() ||
      (!IsAccess && (I.mayReadFromMemory() || I.mayHaveSideEffects())) ||
      !all_of(I.operand_values(), [&](Value *V) {
        return Values.contains(V) || DT.dominates(V, L.Guard);
      }))
    return false;
  Instruction *Copy = Copies.emplace_back(I.clone());
  Copy->dropPoisonGeneratingAnnotations();
  for (Use &Operand : Copy->operands())
    Operand = lookUp(Operand);
  Copy->insertBefore(End->getIterator());
  if (SE.isSCEVable(I.getType()) && isSafeToSpeculativelyExecute(Copy) &&
      !isa<SCEVUnknown>(SE.getSCEV(Copy))) {
    Values[&I] = Copy;
    return true;
  }
  // An access has to lie between the same two stores.
  for (size_t Index : seq(IsAccess ? AfterStore : 0, Originals.size())) {
    Instruction *Own = Originals[Index];
    if (doesSame(*Own, *Copy)) {
      Values[&I] = Own;
      if (isa<StoreInst>(I))
        AfterStore = Index + 1;
      return true;
    }
    if (IsAccess && Own->mayHaveSideEffects())
      break;
  }
  return false;
}

bool Comparison::run() {
  if (!pairPhis())
    return false;
  append_range(Originals, make_pointer_range(*L.Main.Body));
  auto State = to_vector_of<Value *>(make_second_range(Phis));
  Value *Counted = getNext(*L.Rest.Counter);
  for ([[maybe_unused]] uint64_t Iteration : seq(L.Main.Step)) {
    for (auto [Pair, Now] : zip(Phis, State))
      Values[Pair.first] = Now;
    for (Instruction &I : drop_end(*L.Rest.Body))
      if (!isa<PHINode>(I) && &I != Counted && &I != L.Rest.Limit->getUser() &&
          !runInstruction(I))
        return false;
    for (auto [Pair, Now] : zip(Phis, State))
      Now = lookUp(getNext(*Pair.first));
  }
  for (auto [Pair, Now] : zip(Phis, State))
    if (!areEqual(Now, getNext(*Pair.second)))
      return false;
  return none_of(drop_begin(Originals, AfterStore),
                 [](Instruction *I) { return I->mayHaveSideEffects(); }) &&
         all_of(L.Rest.After->phis(), [&](PHINode &Result) {
           Value *OfRest = Result.getIncomingValueForBlock(L.Rest.Body);
           return (Values.contains(OfRest) || DT.dominates(OfRest, L.Guard)) &&
                  areEqual(lookUp(OfRest),
                           Result.getIncomingValueForBlock(L.Main.After));
         });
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

static void reroll(const UnrolledLoop &L) {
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

void weft::rerollLoops(Function &F, Optimizer &Passes) {
  FunctionAnalysisManager &AM = Passes.getAnalyses();
  SmallVector<UnrolledLoop> Found;
  for (BasicBlock &BB : F)
    if (std::optional<UnrolledLoop> L = matchUnrolled(BB))
      Found.push_back(*L);
  if (Found.empty())
    return;
  Passes.forget();
  auto &DT = AM.getResult<DominatorTreeAnalysis>(F);
  auto &SE = AM.getResult<ScalarEvolutionAnalysis>(F);
  erase_if(Found, [&](const UnrolledLoop &L) {
    return !DT.dominates(L.Count, L.Guard) || !cannotWrap(L, SE) ||
           !Comparison(L, SE, DT).run();
  });
  for (const UnrolledLoop &L : Found)
    reroll(L);
  removeUnreachableBlocks(F);
  Passes.forget();
}
