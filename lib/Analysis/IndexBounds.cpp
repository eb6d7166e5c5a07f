//===- IndexBounds.cpp - Terms that bound a kernel's integers -------------===//

#include "IndexBounds.h"
#include "weft/IR/Markers.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace weft;

/// Past these, the rest of a kernel's indices are unknown.
static constexpr unsigned MaxBounds = 8192, MaxDepth = 128;
static constexpr unsigned MaxTableBytes = 4096;
static constexpr unsigned MaxSubGroupSize = 64;

static constexpr StringLiteral
    FromMemory = "its index is read from memory",
    FromLoop = "its index changes in a loop that has no known bound",
    NotArithmetic = "its index comes from more than integer arithmetic",
    TooLarge = "the kernel is too large to follow";

unsigned IndexBounds::addUnknown(unsigned Bits, StringRef Why) {
  // The operand keeps one reason apart from another. The runtime ignores it.
  unsigned Term = Terms.add(WEFT_TERM_ANY, Bits, unsigned(hash_value(Why)));
  Unknowns[Term] = Why;
  return Term;
}

unsigned IndexBounds::add(weft_term_op Op, unsigned Bits,
                          ArrayRef<unsigned> Operands, bool IsSigned) {
  bool Absorbs =
      is_contained({WEFT_TERM_ADD, WEFT_TERM_SUBTRACT, WEFT_TERM_MULTIPLY,
                    WEFT_TERM_XOR, WEFT_TERM_UNION},
                   Op);
  for (unsigned Operand : Operands)
    if (Absorbs && Terms[Operand].op == WEFT_TERM_ANY)
      return Operand;
  unsigned Term = Terms.add(Op, Bits, Operands, IsSigned);
  for (unsigned Operand :
       Op == WEFT_TERM_WHEN ? Operands.take_front() : Operands)
    if (StringRef Why = getUnknown(Operand); !Why.empty())
      Unknowns[Term] = Why;
  return Term;
}

unsigned IndexBounds::unite(unsigned A, unsigned B) {
  return A == B ? A : add(WEFT_TERM_UNION, Terms[A].bits, {A, B});
}

unsigned IndexBounds::narrow(unsigned Term, CmpInst::Predicate Relation,
                             unsigned Other) {
  weft_term Outer = Terms[Term];
  // A grid-stride loop that runs once must not reach up to its limit.
  if (Outer.op == WEFT_TERM_UNION &&
      Terms[Outer.operands[1]].op == WEFT_TERM_LATER)
    return unite(narrow(Outer.operands[0], Relation, Other),
                 narrow(Outer.operands[1], Relation, Other));
  weft_term_op Op = Relation == CmpInst::ICMP_EQ   ? WEFT_TERM_IF_EQUAL
                    : Relation == CmpInst::ICMP_NE ? WEFT_TERM_IF_UNEQUAL
                    : ICmpInst::isLT(Relation)     ? WEFT_TERM_IF_LESS
                    : ICmpInst::isLE(Relation)     ? WEFT_TERM_IF_AT_MOST
                    : ICmpInst::isGT(Relation)     ? WEFT_TERM_IF_GREATER
                                                   : WEFT_TERM_IF_AT_LEAST;
  return add(Op, Outer.bits, {Term, Other}, CmpInst::isSigned(Relation));
}

/// Narrows \p Term, which bounds \p Expr, by the comparisons that name that.
unsigned IndexBounds::constrain(unsigned Term, unsigned Expr, Condition Known) {
  for (Condition C = Known; C; C = C->Before) {
    if (C->Left != Expr && C->Right != Expr)
      continue;
    bool IsLeft = C->Left == Expr;
    unsigned Other = bound(IsLeft ? C->Right : C->Left, C->Before);
    if (Terms[Other].op != WEFT_TERM_ANY)
      Term = narrow(Term,
                    IsLeft ? C->Relation
                           : CmpInst::getSwappedPredicate(C->Relation),
                    Other);
  }
  return Term;
}

/// A term that is empty if no item of the box can meet \p Known.
std::optional<unsigned> IndexBounds::getWitness(Condition Known) {
  if (!Known)
    return std::nullopt;
  if (auto Found = Witnesses.find(Known); Found != Witnesses.end())
    return Found->second;
  std::optional<unsigned> Witness = getWitness(Known->Before);
  unsigned Left = bound(Known->Left, Known->Before);
  unsigned Own =
      narrow(Left, Known->Relation, bound(Known->Right, Known->Before));
  if (getUnknown(Own).empty())
    Witness =
        Witness ? add(WEFT_TERM_WHEN, Terms[Own].bits, {Own, *Witness}) : Own;
  return Witnesses[Known] = Witness;
}

unsigned IndexBounds::when(unsigned Term, Condition Known) {
  if (Terms[Term].op == WEFT_TERM_ANY)
    return Term;
  std::optional<unsigned> Witness = getWitness(Known);
  return Witness ? add(WEFT_TERM_WHEN, Terms[Term].bits, {Term, *Witness})
                 : Term;
}

unsigned IndexBounds::bound(unsigned Expr, Condition Known) {
  if (Exprs.isUniform(Expr))
    Known = nullptr;
  if (auto Found = Bounds.find({Expr, Known}); Found != Bounds.end())
    return Found->second;
  weft_term E = Exprs[Expr];
  if (Bounds.size() > MaxBounds || Depth == MaxDepth)
    return addUnknown(E.bits, TooLarge);
  SaveAndRestore Deeper(Depth, Depth + 1);

  auto Op = weft_term_op(E.op);
  SmallVector<unsigned, 2> Operands;
  for (unsigned Operand : ArrayRef(E.operands, countOperands(E)))
    Operands.push_back(bound(Operand, Known));
  unsigned Term = Op == WEFT_TERM_ANY ? boundOpaque(Expr)
                  : Operands.empty()  ? Terms.add(Op, E.bits, E.operands)
                                      : add(Op, E.bits, Operands, E.is_signed);
  Term = constrain(Term, Expr, Known);
  return Bounds[{Expr, Known}] = Term;
}

/// Holds wherever the value is used, since it takes the conditions of where it
/// is defined.
unsigned IndexBounds::boundOpaque(unsigned Expr) {
  if (auto Found = OpaqueBounds.find(Expr); Found != OpaqueBounds.end())
    return Found->second;
  unsigned Bits = Exprs[Expr].bits;
  auto [V, Lane] = Exprs.getOpaque(Expr);
  auto *I = dyn_cast<Instruction>(V);
  if (!I)
    return addUnknown(Bits, NotArithmetic);
  // This is what a cycle finds when it comes back here.
  OpaqueBounds[Expr] = addUnknown(Bits, FromLoop);
  unsigned Term = boundInstruction(*I, Lane, Bits);
  return OpaqueBounds[Expr] = Term;
}

/// Appends the elements of \p Table, unless one is no integer of type \p Ty.
static bool collectElements(Constant *Table, Type *Ty,
                            SmallVectorImpl<int64_t> &Elements) {
  if (auto *Number = dyn_cast<ConstantInt>(Table);
      Number && Number->getType() == Ty) {
    Elements.push_back(Number->getSExtValue());
    return true;
  }
  auto *Array = dyn_cast<ArrayType>(Table->getType());
  return Array && all_of(seq(Array->getNumElements()), [&](unsigned Index) {
           return collectElements(Table->getAggregateElement(Index), Ty,
                                  Elements);
         });
}

/// What a load from a constant table, as of a stencil's directions, can give.
static SmallVector<int64_t> findTableElements(LoadInst &Load) {
  const DataLayout &DL = Load.getDataLayout();
  auto *GV =
      dyn_cast<GlobalVariable>(getUnderlyingObject(Load.getPointerOperand()));
  uint64_t Bytes = DL.getTypeStoreSize(Load.getType());
  SmallVector<int64_t> Elements;
  if (!GV || !GV->isConstant() || !GV->hasDefinitiveInitializer() ||
      !Load.getType()->isIntegerTy() ||
      DL.getTypeAllocSize(GV->getValueType()) > MaxTableBytes ||
      std::min(Load.getAlign(), GV->getPointerAlignment(DL)) < Bytes ||
      !collectElements(GV->getInitializer(), Load.getType(), Elements))
    return {};
  // That is what checked mode gives for a load out of bounds.
  Elements.push_back(0);
  return Elements;
}

unsigned IndexBounds::boundInstruction(Instruction &I, unsigned Lane,
                                       unsigned Bits) {
  Condition Here = Paths.at(I.getParent());
  auto Operand = [&](unsigned Index) {
    return bound(Exprs.get(I.getOperand(Index), Lane), Here);
  };
  auto Number = [&](uint64_t Value) { return Terms.addConstant(Bits, Value); };

  if (auto *Phi = dyn_cast<PHINode>(&I))
    return boundPhi(*Phi, Lane, Bits);
  // What the source leaves open, such as a long shift, has any value as a term.
  if (isa<FreezeInst>(I) && isIndexType(I.getType()))
    return Operand(0);
  if (auto *Select = dyn_cast<SelectInst>(&I)) {
    auto Arm = [&](bool Holds) {
      Value *Test = Select->getCondition();
      Condition Known = Test->getType()->isVectorTy()
                            ? Here
                            : Paths.assume(Here, Test, Holds);
      Value *Chosen = Holds ? Select->getTrueValue() : Select->getFalseValue();
      return when(bound(Exprs.get(Chosen, Lane), Known), Known);
    };
    unsigned True = Arm(true);
    return unite(True, Arm(false));
  }
  if (auto *Compare = dyn_cast<ICmpInst>(&I);
      Compare && isIndexType(I.getOperand(0)->getType())) {
    unsigned A = Operand(0), B = Operand(1);
    auto Outcome = [&](bool Holds, CmpInst::Predicate Relation) {
      unsigned Witness = narrow(A, Relation, B);
      return add(WEFT_TERM_WHEN, 1, {Number(Holds), Witness});
    };
    if (!getUnknown(A).empty() || !getUnknown(B).empty())
      return addUnknown(1, getUnknown(getUnknown(A).empty() ? B : A));
    unsigned False = Outcome(false, Compare->getInversePredicate());
    return unite(False, Outcome(true, Compare->getPredicate()));
  }
  if (auto *Extreme = dyn_cast<MinMaxIntrinsic>(&I)) {
    auto Wins = CmpInst::getNonStrictPredicate(Extreme->getPredicate());
    unsigned A = Operand(0), B = Operand(1), First = narrow(A, Wins, B);
    return unite(First, narrow(B, Wins, A));
  }
  if (auto *Call = dyn_cast<IntrinsicInst>(&I);
      Call && Call->getIntrinsicID() == Intrinsic::abs) {
    unsigned A = Operand(0), Zero = Number(0);
    unsigned Negated = add(WEFT_TERM_SUBTRACT, Bits,
                           {Zero, narrow(A, CmpInst::ICMP_SLT, Zero)});
    return unite(narrow(A, CmpInst::ICMP_SGE, Zero), Negated);
  }
  if (isMarkerCall(&I, Marker::SubGroupSize)) {
    unsigned Least = Number(1);
    return unite(Least, Number(MaxSubGroupSize));
  }
  if (auto *Load = dyn_cast<LoadInst>(&I))
    if (SmallVector<int64_t> Elements = findTableElements(*Load);
        !Elements.empty()) {
      unsigned Least = Number(*min_element(Elements));
      return unite(Least, Number(*max_element(Elements)));
    }
  return addUnknown(Bits, I.mayReadFromMemory() ? FromMemory : NotArithmetic);
}

std::optional<IndexBounds::Induction>
IndexBounds::findInduction(PHINode &Phi, unsigned Lane) {
  BasicBlock *Header = Phi.getParent();
  if (Phi.getNumIncomingValues() != 2 ||
      (!Phi.getType()->isPointerTy() && !isIndexType(Phi.getType())))
    return std::nullopt;
  BasicBlock *Entry = Phi.getIncomingBlock(0), *Latch = Phi.getIncomingBlock(1);
  if (DT.dominates(Header, Entry))
    std::swap(Entry, Latch);
  if (DT.dominates(Header, Entry) || !DT.dominates(Header, Latch) ||
      !DT.isReachableFromEntry(Latch))
    return std::nullopt;

  unsigned Own = Exprs.get(&Phi, Lane);
  unsigned Next = Exprs.get(Phi.getIncomingValueForBlock(Latch), Lane);
  weft_term Sum = Exprs[Next];
  unsigned Bits = Sum.bits, Base = Sum.operands[0], By = Sum.operands[1];
  if (Sum.op == WEFT_TERM_ADD && By == Own)
    std::swap(Base, By);
  if ((Sum.op != WEFT_TERM_ADD && Sum.op != WEFT_TERM_SUBTRACT) || Base != Own)
    return std::nullopt;

  Induction Result;
  Result.Start = bound(Exprs.get(Phi.getIncomingValueForBlock(Entry), Lane),
                       Paths.onEdge(Entry, Header));
  Result.Increment = bound(By, Paths.at(Header));
  if (Sum.op == WEFT_TERM_SUBTRACT)
    Result.Increment = add(WEFT_TERM_SUBTRACT, Bits,
                           {Terms.addConstant(Bits, 0), Result.Increment});
  auto Advance = [&](unsigned Term) {
    return add(WEFT_TERM_ADD, Bits, {Term, Result.Increment});
  };

  // The test may be of the variable, or of its next value.
  Condition Repeats = Paths.onEdge(Latch, Header);
  if (Sum.op == WEFT_TERM_ADD && Exprs.isConstant(By, 1))
    for (Condition C = Repeats; C; C = C->Before)
      if (C->Relation == CmpInst::ICMP_NE && Exprs.isUniform(C->Right) &&
          (C->Left == Own || C->Left == Next)) {
        bool IsNext = C->Left == Next;
        unsigned First = IsNext ? Advance(Result.Start) : Result.Start;
        unsigned Tested =
            add(WEFT_TERM_COUNT_TO, Bits, {First, bound(C->Right, nullptr)});
        Result.Sums = IsNext ? Tested : Advance(Tested);
        break;
      }
  unsigned Any = Terms.add(WEFT_TERM_ANY, Bits);
  unsigned Sums = constrain(Result.Sums ? *Result.Sums
                                        : Advance(constrain(Any, Own, Repeats)),
                            Next, Repeats);
  if (Terms[Sums].op != WEFT_TERM_ANY)
    Result.Sums = Sums;
  return Result;
}

unsigned IndexBounds::boundPhi(PHINode &Phi, unsigned Lane, unsigned Bits) {
  BasicBlock *Join = Phi.getParent();
  if (std::optional<Induction> Own = findInduction(Phi, Lane)) {
    if (Own->Sums)
      return unite(Own->Start, add(WEFT_TERM_LATER, Bits,
                                   {Own->Start, Own->Increment, *Own->Sums}));
    // It goes along with the variable that ends the loop.
    for (PHINode &Other : Join->phis()) {
      std::optional<Induction> Counter = findInduction(Other, 0);
      if (!Counter || !Counter->Sums)
        continue;
      unsigned Trips =
          add(WEFT_TERM_TRIPS, 64,
              {Counter->Start, Counter->Increment, *Counter->Sums});
      unsigned Distance =
          add(WEFT_TERM_MULTIPLY, Bits,
              {Own->Increment, add(WEFT_TERM_CAST, Bits, Trips)});
      return unite(Own->Start,
                   add(WEFT_TERM_ADD, Bits, {Own->Start, Distance}));
    }
    return addUnknown(Bits, FromLoop);
  }

  std::optional<unsigned> All;
  for (auto [In, From] : zip(Phi.incoming_values(), Phi.blocks())) {
    if (!DT.isReachableFromEntry(From))
      continue;
    Condition Known = Paths.onEdge(From, Join);
    unsigned Term = when(bound(Exprs.get(In, Lane), Known), Known);
    All = All ? unite(*All, Term) : Term;
    if (Terms[*All].op == WEFT_TERM_ANY)
      break;
  }
  assert(All && "only reachable code is followed");
  return *All;
}

std::optional<unsigned> IndexBounds::getOffset(Value *Pointer,
                                               const Instruction &At) {
  if (!DT.isReachableFromEntry(At.getParent()))
    return std::nullopt;
  Condition Known = Paths.at(At.getParent());
  return when(bound(Exprs.get(Pointer), Known), Known);
}
