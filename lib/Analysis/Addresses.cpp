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
  return std::ranges::is_permutation(Terms, Other.Terms);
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
  explicit Decomposer(unsigned Bits) : Bits(Bits) {}
  void add(Value *V, uint64_t Factor);
  Sum Result;

private:
  bool addOperands(Instruction &I, uint64_t Factor);
  void addAddress(GetElementPtrInst &GEP, uint64_t Factor);
  void accumulate(int64_t &Into, uint64_t More) const {
    Into = SignExtend64(Into + More, Bits);
  }

  unsigned Bits;
  unsigned Visits = 0;
};
} // namespace

void Decomposer::addAddress(GetElementPtrInst &GEP, uint64_t Factor) {
  const DataLayout &DL = GEP.getDataLayout();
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

bool Decomposer::addOperands(Instruction &I, uint64_t Factor) {
  Value *L, *R;
  const APInt *C;
  if (auto *GEP = dyn_cast<GetElementPtrInst>(&I)) {
    addAddress(*GEP, Factor);
  } else if (match(&I, m_AddLike(m_Value(L), m_Value(R))) ||
             match(&I, m_Sub(m_Value(L), m_Value(R)))) {
    add(L, Factor);
    add(R, I.getOpcode() == Instruction::Sub ? -Factor : Factor);
  } else if (match(&I, m_Mul(m_Value(L), m_APInt(C)))) {
    add(L, Factor * C->sextOrTrunc(64).getZExtValue());
  } else if (match(&I, m_Shl(m_Value(L), m_APInt(C))) && C->ult(64)) {
    add(L, Factor << C->getZExtValue());
  } else if (isa<SExtInst, ZExtInst, TruncInst>(I) &&
             hasBits(I.getOperand(0), Bits)) {
    add(I.getOperand(0), Factor);
  } else {
    return false;
  }
  return true;
}

void Decomposer::add(Value *V, uint64_t Factor) {
  if (auto *C = dyn_cast<ConstantInt>(V))
    return accumulate(Result.Constant,
                      Factor * C->getValue().sextOrTrunc(64).getZExtValue());
  auto *I = dyn_cast<Instruction>(V);
  if (I && hasBits(I, Bits) && ++Visits <= MaxVisits && addOperands(*I, Factor))
    return;
  auto *Term = find_if(Result.Terms, [&](auto &T) { return T.first == V; });
  if (Term == Result.Terms.end())
    Term = &Result.Terms.emplace_back(V, 0);
  accumulate(Term->second, Factor);
}

Sum weft::decompose(Value *V, unsigned Bits) {
  Decomposer Parts(Bits);
  Parts.add(V, 1);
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
