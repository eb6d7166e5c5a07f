//===- Guards.cpp - Branches that only bound the items --------------------===//

#include "weft/Analysis/Guards.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

static constexpr unsigned MaxDepth = 12;

/// A limit on the local id that is not a constant is mostly that of a tree:
///
///   for (n = size / 2; n; n /= 2) { if (l < n) ...; barrier; }
///
/// Its log2(size) levels have size - 1 items in all, which is 18 a level in a
/// group of 128 and 32 in one of 256. The mean of those, in whole vectors of 8:
static constexpr unsigned MeanTreeLevel = (127 / 7 + 255 / 8) / 2 / 8 * 8;

static bool hasEffects(const Instruction &I) {
  return I.mayHaveSideEffects() && !isCommit(I);
}

/// Whether an item that enters \p BB returns soon, and leaves no trace that any
/// other item would not leave too.
static bool isIdle(BasicBlock &BB, unsigned Depth = 0) {
  return Depth < 6 && none_of(BB, hasEffects) &&
         all_of(
             successors(&BB),
             [&](BasicBlock *Next) { return isIdle(*Next, Depth + 1); });
}

bool weft::canHoist(Value *V, unsigned Depth) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I)
    return true;
  if (Depth > MaxDepth || isa<PHINode>(I) || isPerItemOperation(*I))
    return false;
  if (std::optional<Marker> Kind = getCalledMarker(I))
    return !isItemId(*Kind) && *Kind != Marker::Slot && *Kind < Marker::Barrier;
  // Every item runs the start of the first block, which writes nothing.
  BasicBlock &BB = *I->getParent();
  return ((!I->mayReadFromMemory() && isSafeToSpeculativelyExecute(I)) ||
          (BB.isEntryBlock() &&
           none_of(make_range(BB.begin(), std::next(I->getIterator())),
                   hasEffects))) &&
         all_of(I->operands(),
                [&](Value *Op) { return canHoist(Op, Depth + 1); });
}

namespace {
class GuardFinder {
public:
  GuardFinder(Function &F, const Shapes &S) : F(F), S(S) {}
  Guards run();

private:
  bool isLimit(Value *V) const { return S.isUniform(V) && canHoist(V); }
  bool solve(Value *V, bool IsSigned, Bound &Result) const;
  void addBounds(CmpInst::Predicate Predicate, Bound Solved);
  bool addInterval(CmpInst::Predicate Predicate, Value *V, Value *Limit);
  bool addRange(CmpPredicate Predicate, Value *V, Value *Limit);
  bool addComparison(CmpPredicate Predicate, Value *V, Value *Limit);
  bool addCondition(Value *Condition, bool Holds);

  Function &F;
  const Shapes &S;
  Guards Found;
};
} // namespace

static CallInst *getNarrowId(Value *V) {
  std::optional<Marker> Kind = getCalledMarker(V);
  return Kind && isItemId(*Kind) && V->getType()->isIntegerTy(32)
             ? cast<CallInst>(V)
             : nullptr;
}

/// `Minuend - x < terms` is `x > Minuend - terms`.
static void subtractFrom(GuardTerm Minuend, Bound &Result) {
  for (GuardTerm &Term : Result.Terms)
    Term.IsNegated = !Term.IsNegated;
  Result.Terms.push_back(Minuend);
  Result.IsUpper = !Result.IsUpper;
}

/// Matches `id + offsets`, and moves the offsets over to the limit's side. A
/// sum that breaks its no-wrap flag is poison, so any answer will do for it.
/// Where the id is subtracted, both sides are negated and IsUpper is flipped.
bool GuardFinder::solve(Value *V, bool IsSigned, Bound &Result) const {
  if ((Result.Id = getNarrowId(V)))
    return true;
  Value *A, *B;
  if (match(V, m_ZExt(m_Value(A)))) {
    Bound Saved = Result;
    return solve(A, /*IsSigned=*/false, Result) ||
           (match(V, m_NNegZExt(m_Value())) &&
            solve(A, /*IsSigned=*/true, Result = Saved));
  }
  if (match(V, m_SExt(m_Value(A))))
    return IsSigned && solve(A, IsSigned, Result);
  bool IsSum = IsSigned ? match(V, m_NSWAddLike(m_Value(A), m_Value(B)))
                        : match(V, m_NUWAddLike(m_Value(A), m_Value(B)));
  if (IsSum && isLimit(A))
    std::swap(A, B);
  if (!IsSum && !(IsSigned ? match(V, m_NSWSub(m_Value(A), m_Value(B)))
                           : match(V, m_NUWSub(m_Value(A), m_Value(B)))))
    return false;
  if (!IsSum && isLimit(A)) {
    subtractFrom({A, IsSigned, false}, Result);
    return solve(B, IsSigned, Result);
  }
  Result.Terms.push_back({B, IsSigned, /*IsNegated=*/IsSum});
  return isLimit(B) && solve(A, IsSigned, Result);
}

/// \p Solved is what solve made of a comparison.
void GuardFinder::addBounds(CmpInst::Predicate Predicate, Bound Solved) {
  if (std::exchange(Solved.IsUpper, false))
    Predicate = CmpInst::getSwappedPredicate(Predicate);
  if (!ICmpInst::isLT(Predicate) && !ICmpInst::isLE(Predicate))
    Found.Bounds.emplace_back(Solved).Constant = ICmpInst::isGT(Predicate);
  Solved.IsUpper = true;
  if (!ICmpInst::isGT(Predicate) && !ICmpInst::isGE(Predicate))
    Found.Bounds.emplace_back(Solved).Constant = !ICmpInst::isLT(Predicate);
}

/// Handles `0 <= offset + id && offset + id < limit`, which LLVM writes as one
/// unsigned comparison. The sum cannot wrap into an interval that ends below
/// 2^30. Nor can `id - offset`, or `offset - id` with a local id.
bool GuardFinder::addInterval(CmpInst::Predicate Predicate, Value *V,
                              Value *Limit) {
  Value *A, *B;
  bool IsSum = match(V, m_AddLike(m_Value(A), m_Value(B)));
  if (!is_contained({CmpInst::ICMP_ULT, CmpInst::ICMP_ULE}, Predicate) ||
      (!IsSum && !match(V, m_Sub(m_Value(A), m_Value(B)))))
    return false;
  bool IsIdFirst = getNarrowId(A);
  CallInst *Id = getNarrowId(IsIdFirst ? A : B);
  Value *Offset = IsIdFirst ? B : A;
  bool Falls = !IsSum && !IsIdFirst;
  if (!Id || !isLimit(Offset) ||
      (Falls && !isMarkerCall(Id, Marker::LocalId)) ||
      computeKnownBits(Limit, F.getDataLayout()).countMaxActiveBits() > 30)
    return false;

  for (auto [Test, End] :
       {std::pair<CmpInst::Predicate, Value *>(
            CmpInst::ICMP_SGE, Constant::getNullValue(V->getType())),
        {Predicate, Limit}}) {
    Bound Solved = {Id, false, {{End, true, false}}};
    if (Falls)
      subtractFrom({Offset, true, false}, Solved);
    else
      Solved.Terms.push_back({Offset, true, /*IsNegated=*/IsSum});
    addBounds(Test, Solved);
  }
  return true;
}

/// Handles `id + constant` against a constant, which may wrap on purpose.
bool GuardFinder::addRange(CmpPredicate Predicate, Value *V, Value *Limit) {
  const APInt *C, *Offset = nullptr;
  if (Value *Inner; match(V, m_Add(m_Value(Inner), m_APInt(Offset))))
    V = Inner;
  CallInst *Id = getNarrowId(V);
  if (!Id || !match(Limit, m_APInt(C)))
    return false;
  ConstantRange Passing = ConstantRange::makeExactICmpRegion(Predicate, *C);
  std::optional<ConstantRange> Ids =
      (Offset ? Passing.subtract(*Offset) : Passing)
          .exactIntersectWith({APInt(32, 0), APInt::getSignMask(32)});
  if (!Ids)
    return false;
  if (!Ids->getLower().isZero())
    Found.Bounds.push_back(
        {Id, false, {}, int64_t(Ids->getLower().getZExtValue())});
  if (!Ids->getUpper().isSignMask())
    Found.Bounds.push_back(
        {Id, true, {}, int64_t(Ids->getUpper().getZExtValue())});
  return true;
}

bool GuardFinder::addComparison(CmpPredicate Predicate, Value *V,
                                Value *Limit) {
  if (!isLimit(Limit) || V->getType()->isPointerTy() ||
      V->getType()->getScalarSizeInBits() > 64)
    return false;
  if (addRange(Predicate, V, Limit))
    return true;
  if (Predicate == CmpInst::ICMP_NE)
    return false;
  for (bool IsSigned : {true, false}) {
    if (ICmpInst::isRelational(Predicate) && !Predicate.hasSameSign() &&
        IsSigned != CmpInst::isSigned(Predicate))
      continue;
    Bound Limited = {nullptr, false, {{Limit, IsSigned, false}}};
    if (!solve(V, IsSigned, Limited))
      continue;
    addBounds(Predicate, Limited);
    return true;
  }
  return addInterval(Predicate, V, Limit);
}

/// Turns into bounds what it can of `Condition == Holds`.
bool GuardFinder::addCondition(Value *Condition, bool Holds) {
  Value *A, *B;
  if (match(Condition, m_Not(m_Value(A))))
    return addCondition(A, !Holds);
  if (Holds ? match(Condition, m_LogicalAnd(m_Value(A), m_Value(B)))
            : match(Condition, m_LogicalOr(m_Value(A), m_Value(B)))) {
    bool First = addCondition(A, Holds);
    return addCondition(B, Holds) || First;
  }
  CmpPredicate Predicate;
  if (!match(Condition, m_ICmp(Predicate, m_Value(A), m_Value(B))))
    return false;
  if (!Holds)
    Predicate = ICmpInst::getInverseCmpPredicate(Predicate);
  if (!addComparison(Predicate, A, B) &&
      !addComparison(CmpPredicate::getSwapped(Predicate), B, A))
    return false;
  Found.Decided.emplace_back(cast<Instruction>(Condition), Holds);
  return true;
}

Guards GuardFinder::run() {
  for (BasicBlock *BB = &F.getEntryBlock();;) {
    auto *Branch = dyn_cast<BranchInst>(BB->getTerminator());
    if (!Branch || any_of(*BB, hasEffects))
      break;
    unsigned Busy = 0;
    if (Branch->isConditional()) {
      Busy = isIdle(*Branch->getSuccessor(0));
      if (!Busy && !isIdle(*Branch->getSuccessor(1)))
        break;
      if (!S.isUniform(Branch) && addCondition(Branch->getCondition(), !Busy))
        Found.Branches.emplace_back(Branch, !Busy);
    }
    BB = Branch->getSuccessor(Busy);
    if (!BB->getSinglePredecessor())
      break;
  }
  return std::move(Found);
}

Guards weft::findGuards(Function &F, const Shapes &S) {
  return GuardFinder(F, S).run();
}

ExpectedItems Guards::estimateItems() const {
  ExpectedItems Expected;
  for (auto [Index, Limit] : enumerate(Bounds)) {
    unsigned Dim = getDimension(*Limit.Id), &Extent = Expected.AtMost[Dim];
    // A box of merged groups is as likely as not to hold an edge of the range.
    bool IsMerged = getVariant(*Limit.Id->getFunction()).Merged[Dim];
    if (IsMerged ||
        (!Limit.Terms.empty() && isMarkerCall(Limit.Id, Marker::LocalId)))
      Expected.LooseEnds[Dim] = std::min(2u, Expected.LooseEnds[Dim] + 1);
    if (!Limit.IsUpper)
      continue;
    const Bound *Lower = Index ? &Bounds[Index - 1] : nullptr;
    if (Lower && !Lower->IsUpper && Lower->Id == Limit.Id &&
        Lower->Terms == Limit.Terms)
      Extent = std::clamp<int64_t>(Limit.Constant - Lower->Constant, 1, Extent);
    else if (Limit.Terms.empty())
      Extent = std::clamp<int64_t>(Limit.Constant, 1, Extent);
    else if (isMarkerCall(Limit.Id, Marker::LocalId))
      Extent = std::min(Extent, MeanTreeLevel);
  }
  return Expected;
}

void Guards::print(raw_ostream &OS) const {
  for (const Bound &B : Bounds) {
    B.Id->printAsOperand(OS, /*PrintType=*/false);
    OS << (B.IsUpper ? " < " : " >= ") << B.Constant;
    for (const GuardTerm &Term : B.Terms)
      Term.V->printAsOperand(OS << (Term.IsNegated ? " - " : " + "), false);
    OS << "\n";
  }
}
