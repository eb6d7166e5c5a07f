//===- Addresses.cpp - Addresses as sums of terms -------------------------===//

#include "weft/Analysis/Addresses.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

/// The most instructions that one question looks through.
static constexpr unsigned MaxVisits = 48;

bool Sum::hasTermsOf(const Sum &Other) const {
  return std::ranges::is_permutation(Terms, Other.Terms) &&
         std::ranges::is_permutation(UnsignedTerms, Other.UnsignedTerms);
}

bool weft::hasBits(const Value *V, unsigned Bits) {
  return V->getType()->isPointerTy() ||
         (V->getType()->isIntegerTy() &&
          V->getType()->getIntegerBitWidth() >= Bits);
}

namespace {
/// Builds a sum that is right in the low Bits bits.
class Decomposer {
public:
  Decomposer(unsigned Bits, bool TrustsFlags)
      : Bits(Bits), TrustsFlags(TrustsFlags) {}
  /// \p IsSigned says how \p V is extended, if it is narrow.
  void add(Value *V, uint64_t Factor, bool IsSigned = true);
  Sum Result;
  /// Null until an instruction has told it.
  const DataLayout *Layout = nullptr;

private:
  bool addOperands(Operator &Op, uint64_t Factor, bool IsSigned);
  bool addCast(Operator &Cast, uint64_t Factor, bool IsSigned);
  void addAddress(GEPOperator &GEP, uint64_t Factor);
  void accumulate(int64_t &Into, uint64_t More) const {
    Into = SignExtend64(Into + More, Bits);
  }

  unsigned Bits;
  bool TrustsFlags;
  unsigned Visits = 0;
};
} // namespace

void Decomposer::addAddress(GEPOperator &GEP, uint64_t Factor) {
  const DataLayout &DL = *Layout;
  add(GEP.getPointerOperand(), Factor);
  for (auto It = gep_type_begin(GEP), End = gep_type_end(GEP); It != End; ++It)
    if (StructType *Ty = It.getStructTypeOrNull())
      accumulate(Result.Constant,
                 Factor *
                     DL.getStructLayout(Ty)->getElementOffset(
                         cast<ConstantInt>(It.getOperand())->getZExtValue()));
    else
      add(It.getOperand(), Factor * It.getSequentialElementStride(DL));
}

bool Decomposer::addCast(Operator &Cast, uint64_t Factor, bool IsSigned) {
  Value *Source = Cast.getOperand(0);
  bool IsWide = hasBits(&Cast, Bits);
  if (IsWide && hasBits(Source, Bits))
    add(Source, Factor);
  else if (TrustsFlags && (IsSigned || IsWide) &&
           match(&Cast, m_SExtLike(m_Value())))
    add(Source, Factor, /*IsSigned=*/true);
  else if (TrustsFlags && isa<ZExtInst>(Cast))
    add(Source, Factor, /*IsSigned=*/false);
  else
    return false;
  return true;
}

/// Whether extending the result of \p Op is the same as extending its operands.
static bool commutesWithExtension(const Operator &Op, bool IsSigned) {
  if (const auto *Or = dyn_cast<PossiblyDisjointInst>(&Op))
    return Or->isDisjoint();
  const auto *Flags = dyn_cast<OverflowingBinaryOperator>(&Op);
  return Flags &&
         (IsSigned ? Flags->hasNoSignedWrap() : Flags->hasNoUnsignedWrap());
}

static uint64_t extend(const APInt &C, bool IsSigned) {
  return (IsSigned ? C.sextOrTrunc(64) : C.zextOrTrunc(64)).getZExtValue();
}

bool Decomposer::addOperands(Operator &Op, uint64_t Factor, bool IsSigned) {
  if (isa<SExtInst, ZExtInst, TruncInst>(Op))
    return addCast(Op, Factor, IsSigned);
  if (!hasBits(&Op, Bits) &&
      !(TrustsFlags && commutesWithExtension(Op, IsSigned)))
    return false;
  Value *L, *R;
  const APInt *C;
  if (auto *GEP = dyn_cast<GEPOperator>(&Op); GEP && Layout) {
    addAddress(*GEP, Factor);
  } else if (match(&Op, m_AddLike(m_Value(L), m_Value(R))) ||
             match(&Op, m_Sub(m_Value(L), m_Value(R)))) {
    add(L, Factor, IsSigned);
    add(R, Op.getOpcode() == Instruction::Sub ? -Factor : Factor, IsSigned);
  } else if (match(&Op, m_Mul(m_Value(L), m_APInt(C)))) {
    add(L, Factor * extend(*C, IsSigned), IsSigned);
  } else if (match(&Op, m_Shl(m_Value(L), m_APInt(C))) && C->ult(64)) {
    add(L, Factor << C->getZExtValue(), IsSigned);
  } else {
    return false;
  }
  return true;
}

void Decomposer::add(Value *V, uint64_t Factor, bool IsSigned) {
  if (auto *C = dyn_cast<ConstantInt>(V))
    return accumulate(Result.Constant,
                      Factor * extend(C->getValue(), IsSigned));
  if (auto *I = dyn_cast<Instruction>(V); I && !Layout)
    Layout = &I->getDataLayout();
  auto *Op = dyn_cast<Operator>(V);
  if (Op && ++Visits <= MaxVisits && addOperands(*Op, Factor, IsSigned))
    return;
  auto Collect = [&](auto &Terms) {
    auto *Term = find_if(Terms, [&](auto &T) { return T.first == V; });
    if (Term == Terms.end())
      Term = &Terms.emplace_back(V, 0);
    accumulate(Term->second, Factor);
  };
  if (IsSigned || hasBits(V, Bits))
    Collect(Result.Terms);
  else
    Collect(Result.UnsignedTerms);
}

Sum weft::decompose(Value *V, unsigned Bits) {
  Decomposer Parts(Bits, /*TrustsFlags=*/false);
  Parts.add(V, 1);
  return Parts.Result;
}

Sum weft::decomposeAccessed(Instruction &Access) {
  Decomposer Parts(64, /*TrustsFlags=*/true);
  Parts.Layout = &Access.getDataLayout();
  Parts.add(getLoadStorePointerOperand(&Access), 1);
  return Parts.Result;
}

std::optional<Sum> weft::getIncrement(Value *V, const Loop *L, unsigned Bits) {
  auto *Phi = dyn_cast<PHINode>(V);
  if (!Phi || !L || Phi->getParent() != L->getHeader() || !hasBits(Phi, Bits))
    return std::nullopt;
  Sum Next = decompose(Phi->getIncomingValueForBlock(L->getLoopLatch()), Bits);
  auto *Self = find(Next.Terms, std::pair<Value *, int64_t>(Phi, 1));
  if (Self == Next.Terms.end())
    return std::nullopt;
  Next.Terms.erase(Self);
  return Next;
}

std::optional<int64_t> weft::getWalk(const Sum &Address, const Loop &L,
                                     unsigned Bits) {
  uint64_t Bytes = 0;
  for (auto [V, Factor] : Address.Terms) {
    if (L.isLoopInvariant(V))
      continue;
    std::optional<Sum> Increment = getIncrement(V, &L, Bits);
    if (!Increment || !Increment->Terms.empty())
      return std::nullopt;
    Bytes += uint64_t(Factor) * Increment->Constant;
  }
  return SignExtend64(Bytes, Bits);
}
