//===- Strides.cpp - The stride of one instruction ------------------------===//
//
// Each rule keeps this invariant: if the instruction is applied to the first
// item's operands, without its poison flags and whether or not that item is
// active, then the result plus N steps is the value of every active item N, in
// the low Bits bits.
//
//===----------------------------------------------------------------------===//

#include "Strides.h"
#include "weft/IR/Members.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

/// A guess is worth testing if it holds for runs of this many items.
static constexpr uint64_t UsefulRun = 16;

bool weft::isSubtractionFromMask(const Instruction &I) {
  const APInt *Mask;
  return match(&I, m_Xor(m_Value(), m_APInt(Mask))) && Mask->isMask() &&
         computeKnownBits(I.getOperand(0), I.getDataLayout())
                 .countMaxActiveBits() <= Mask->countr_one();
}

Stride weft::meet(Stride A, Stride B) {
  if (A.State == Stride::Unvisited || B.State == Stride::Unvisited)
    return A.State == Stride::Unvisited ? B : A;
  if (!A.isLinear() || !B.isLinear() || A.Step != B.Step)
    return Stride::varying();
  return {Stride::Linear, std::min(A.Bits, B.Bits), std::min(A.Zeros, B.Zeros),
          A.Step};
}

Stride weft::blend(Stride A, Stride B) {
  // An index and a constant mostly meet where the index is clamped at an edge.
  if (A.isLinear() && B.isLinear() && (A.Step || B.Step) &&
      (!A.Step || !B.Step || A.Step == B.Step))
    return Stride::guess(A.Step ? A.Step : B.Step);
  return Stride::varying();
}

namespace {
class StrideRules {
public:
  StrideRules(const Instruction &I, const Axis &Along, const Variant &Assumed,
              StrideOf Operand)
      : I(I), DL(I.getDataLayout()), Along(Along), Assumed(Assumed),
        Operand(Operand) {}

  Stride derive() const;

private:
  Stride operand(const Value *V) const;
  Stride operand(unsigned Index) const { return operand(I.getOperand(Index)); }
  Stride make(uint64_t Step, unsigned Bits, unsigned Zeros) const;
  Stride add(Stride A, Stride B) const;
  Stride scale(Stride S, uint64_t Factor) const;
  Stride extend(const Value *V) const;
  std::optional<unsigned> getLaneBits(Stride S) const;

  std::optional<Stride> deriveMarker() const;
  Stride deriveAddress() const;
  Stride deriveBitwise() const;
  Stride deriveShiftRight(unsigned Amount) const;
  Stride deriveDivision() const;
  bool isEdgeTest(const Value *V) const;
  Stride deriveInteger() const;

  const Instruction &I;
  const DataLayout &DL;
  const Axis &Along;
  const Variant &Assumed;
  StrideOf Operand;
};
} // namespace

Stride StrideRules::operand(const Value *V) const {
  Stride S = Operand(V);
  if (Along.IsLanes && S.isUniform() && V->getType()->isIntegerTy())
    S.Zeros = std::min(64u, computeKnownBits(V, DL).countMinTrailingZeros());
  return S;
}

Stride StrideRules::make(uint64_t Step, unsigned Bits, unsigned Zeros) const {
  unsigned Width = DL.getTypeSizeInBits(I.getType());
  if (Width == 1 || Width > 64)
    return Stride::varying();
  return {Stride::Linear, uint8_t(Bits >= Width ? Stride::AllBits : Bits),
          uint8_t(std::min({Zeros, Bits, Width})), SignExtend64(Step, Width)};
}

Stride StrideRules::add(Stride A, Stride B) const {
  if (!A.isLinear() || !B.isLinear())
    return Stride::varying();
  return make(uint64_t(A.Step) + B.Step, std::min(A.Bits, B.Bits),
              std::min(A.Zeros, B.Zeros));
}

Stride StrideRules::scale(Stride S, uint64_t Factor) const {
  if (!S.isLinear())
    return S;
  unsigned Shift = S.Bits ? countr_zero(Factor) : 0;
  return make(S.Step * Factor, S.Bits + Shift, S.Zeros + Shift);
}

/// The number of low bits in which alone the lanes differ, if those of the
/// first lane are zero, so that counting up the lanes never carries.
std::optional<unsigned> StrideRules::getLaneBits(Stride S) const {
  if (!Along.IsLanes || S.Step <= 0 || S.Step > INT32_MAX)
    return std::nullopt;
  unsigned Bits = Log2_64_Ceil(S.Step * Along.Count);
  return Bits <= S.Zeros ? std::optional(Bits) : std::nullopt;
}

Stride StrideRules::extend(const Value *V) const {
  Stride S = operand(V);
  if (!S.isLinear() || S.isUniform())
    return S;
  unsigned Width = DL.getTypeSizeInBits(V->getType());
  std::optional<Marker> Kind = getCalledMarker(V);
  bool NeverWraps = (Kind && isItemId(*Kind)) ||
                    (S.isExact() && getLaneBits(S).value_or(Width) < Width);
  return make(S.Step, NeverWraps ? S.Bits : std::min<unsigned>(S.Bits, Width),
              S.Zeros);
}

std::optional<Stride> StrideRules::deriveMarker() const {
  std::optional<Marker> Kind = getCalledMarker(&I);
  if (!Kind)
    return std::nullopt;
  unsigned Zeros = Along.IsLanes ? Log2_32(Along.Count) : 0;
  if (isItemId(*Kind)) {
    unsigned Dim = getDimension(cast<CallBase>(I));
    if (Dim != Along.Dim || Along.Count == 1)
      return Stride::uniform();
    if (*Kind == Marker::GlobalId)
      Zeros = std::min(Zeros, Log2_32(Assumed.getOriginAlignment(Dim)));
    return make(Along.Step, Stride::AllBits, Zeros);
  }
  if (*Kind == Marker::LocalLinearId)
    return Along.Dim == 0 ? make(Along.Step, Stride::AllBits, 0)
                          : Stride::varying();
  if (*Kind == Marker::Slot)
    return Along.SlotStep ? make(*Along.SlotStep, Stride::AllBits, Zeros)
                          : Stride::varying();
  if (!isSubGroupOperation(*Kind))
    return std::nullopt;
  bool IsSubGroup = Along.IsLanes && Along.Count == Assumed.SubGroupSize;
  const Value *Members = getMembers(I);
  bool Agrees =
      *Kind == Marker::Ballot ||
      (*Kind == Marker::Reduce && (!Members || operand(Members).isUniform())) ||
      (*Kind == Marker::Shuffle && operand(1u).isUniform());
  return IsSubGroup && Agrees ? Stride::uniform() : Stride::varying();
}

Stride StrideRules::deriveAddress() const {
  Stride Sum = operand(0u);
  for (auto It = gep_type_begin(I), End = gep_type_end(I); It != End; ++It)
    if (It.isSequential() && !Operand(It.getOperand()).isUniform())
      Sum = add(Sum, scale(extend(It.getOperand()),
                           It.getSequentialElementStride(DL)));
  Sum.Zeros = 0;
  return Sum;
}

/// A mask that is not a constant mostly takes the remainder by a power of two,
/// or leaves it off.
static Stride guessMasked(Stride S, Value *Mask) {
  auto High = m_CombineOr(m_Neg(m_Value()), m_Shl(m_AllOnes(), m_Value()));
  if (match(Mask, m_CombineOr(m_Add(m_Value(), m_LowBitMask()), m_Not(High))))
    return Stride::guess(S.Step);
  return match(Mask, High) ? Stride::guess(0) : Stride::varying();
}

Stride StrideRules::deriveBitwise() const {
  unsigned Index = operand(0u).isUniform();
  Stride S = operand(Index), Other = operand(1 - Index);
  if (!S.isLinear() || !Other.isUniform())
    return Stride::varying();
  std::optional<unsigned> LaneBits = getLaneBits(S);
  if (I.getOpcode() != Instruction::And) {
    if (LaneBits && Other.Zeros >= *LaneBits)
      return make(S.Step, S.Bits, std::min(S.Zeros, Other.Zeros));
    return Stride::varying();
  }

  if (LaneBits && Other.Zeros >= *LaneBits)
    return make(0, S.Bits, 0);
  const APInt *Mask;
  if (!match(I.getOperand(1 - Index), m_APInt(Mask)))
    return guessMasked(S, I.getOperand(1 - Index));
  // The bits below the stride's lowest one are the same for all items.
  unsigned Fixed = S.Bits ? std::min<unsigned>(countr_zero(uint64_t(S.Step)),
                                               Mask->getBitWidth())
                          : 0;
  unsigned Kept =
      (*Mask | APInt::getLowBitsSet(Mask->getBitWidth(), Fixed)).countr_one();
  if (LaneBits && Kept >= *LaneBits)
    return make(S.Step, S.Bits >= Mask->getActiveBits() ? 64 : S.Bits, S.Zeros);
  if (Kept < 63 && (1ULL << Kept) / UsefulRun < AbsoluteValue(S.Step))
    return Stride::varying();
  return make(S.Step, std::min<unsigned>(S.Bits, Kept), 0);
}

Stride StrideRules::deriveShiftRight(unsigned Amount) const {
  Stride S = operand(0u);
  unsigned Width = I.getType()->getIntegerBitWidth();
  if (!S.isLinear() || Amount >= Width)
    return Stride::varying();
  unsigned Bits = std::min<unsigned>(S.Bits, Width);
  if (S.isExact() && getLaneBits(S).value_or(Width) <= Amount)
    return Stride::uniform();
  if (unsigned(countr_zero(uint64_t(S.Step))) >= Amount)
    return make(S.Step >> Amount, Bits > Amount ? Bits - Amount : 0, 0);
  return (1ULL << Amount) / UsefulRun >= AbsoluteValue(S.Step)
             ? Stride::guess(0)
             : Stride::varying();
}

/// Between two multiples of the divisor, the quotient stands still and the
/// remainder keeps the dividend's stride.
Stride StrideRules::deriveDivision() const {
  Stride S = operand(0u);
  const APInt *Divisor;
  if (!S.isLinear() || !operand(1u).isUniform() ||
      (match(I.getOperand(1), m_APInt(Divisor)) &&
       Divisor->getLimitedValue() / UsefulRun < AbsoluteValue(S.Step)))
    return Stride::varying();
  bool IsRemainder =
      I.getOpcode() == Instruction::URem || I.getOpcode() == Instruction::SRem;
  return Stride::guess(IsRemainder ? S.Step : 0);
}

/// Whether \p V compares an index with a limit, as in `x + (x < n - 1)`. Most
/// steps lie wholly on one side.
bool StrideRules::isEdgeTest(const Value *V) const {
  const auto *Test = dyn_cast<ICmpInst>(V);
  if (!Test)
    return false;
  Stride L = Operand(Test->getOperand(0)), R = Operand(Test->getOperand(1));
  return L.isLinear() && R.isLinear() && L.Step != R.Step;
}

Stride StrideRules::deriveInteger() const {
  const APInt *C;
  switch (I.getOpcode()) {
  case Instruction::Or:
    if (!cast<PossiblyDisjointInst>(I).isDisjoint())
      return deriveBitwise();
    [[fallthrough]];
  case Instruction::Add:
    return add(operand(0u), operand(1u));
  case Instruction::Sub:
    return add(operand(0u), scale(operand(1u), -1));
  case Instruction::Mul:
    for (unsigned Index : {0, 1})
      if (match(I.getOperand(1 - Index), m_APInt(C)))
        return scale(operand(Index), C->getSExtValue());
    break;
  case Instruction::Shl:
    if (match(I.getOperand(1), m_APInt(C)) && C->ult(C->getBitWidth()))
      return scale(operand(0u), 1ULL << C->getZExtValue());
    break;
  case Instruction::Xor:
    if (isSubtractionFromMask(I)) {
      Stride S = scale(operand(0u), -1);
      S.Zeros = 0;
      return S;
    }
    [[fallthrough]];
  case Instruction::And:
    return deriveBitwise();
  case Instruction::LShr:
  case Instruction::AShr:
    if (match(I.getOperand(1), m_APInt(C)))
      return deriveShiftRight(C->getLimitedValue(64));
    // Code that picks out single bits mostly goes through all of them.
    if (I.hasOneUse() && match(I.user_back(), m_And(m_Value(), m_One())))
      break;
    [[fallthrough]];
  case Instruction::UDiv:
  case Instruction::SDiv:
  case Instruction::URem:
  case Instruction::SRem:
    return deriveDivision();
  case Instruction::ZExt:
  case Instruction::SExt:
    return isEdgeTest(I.getOperand(0)) ? Stride::guess(0)
                                       : extend(I.getOperand(0));
  case Instruction::Trunc:
  case Instruction::Freeze:
  case Instruction::PtrToInt:
    return scale(operand(0u), 1);
  case Instruction::GetElementPtr:
    return deriveAddress();
  case Instruction::Select:
    if (Stride Both = meet(operand(1u), operand(2u));
        Both.isLinear() && operand(0u).isUniform())
      return Both;
    // A quotient is negated like this in the rare case that its divisor is -1.
    if (match(I.getOperand(1), m_Neg(m_Specific(I.getOperand(2)))))
      return blend(operand(2u), operand(2u));
    return blend(operand(1u), operand(2u));
  case Instruction::Call:
    if (isa<MinMaxIntrinsic>(I))
      return blend(operand(0u), operand(1u));
    break;
  }
  return Stride::varying();
}

Stride StrideRules::derive() const {
  if (std::optional<Stride> S = deriveMarker())
    return *S;
  auto AllOperands = [&](auto Holds) {
    return all_of(I.operands(), [&](Value *V) { return Holds(Operand(V)); });
  };
  if (AllOperands([](Stride S) { return S.isUniform(); }))
    return Stride::uniform();
  // A test of an index changes its answer only at an edge.
  if (isa<ICmpInst>(I) && AllOperands([](Stride S) { return S.isLinear(); }))
    return Stride::guess(0);
  if (!I.getType()->isIntOrPtrTy() || DL.getTypeSizeInBits(I.getType()) > 64)
    return Stride::varying();
  Stride S = deriveInteger();
  if (!S.isLinear() &&
      AllOperands([](Stride Op) { return Op.isLinear() && !Op.Step; }))
    return Stride::guess(0);
  return S;
}

Stride weft::deriveStride(const Instruction &I, const Axis &Along,
                          const Variant &Assumed, StrideOf Operand) {
  return StrideRules(I, Along, Assumed, Operand).derive();
}
