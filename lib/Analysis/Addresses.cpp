//===- Addresses.cpp - Addresses as sums of terms -------------------------===//

#include "weft/Analysis/Addresses.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

/// The most instructions that one question looks through.
static constexpr unsigned MaxVisits = 48;
/// A lane's piece of its row: shorter ones cost more shuffles for each element,
/// and longer ones too many registers.
static constexpr unsigned MinRowBytes = 16, MaxRowBytes = 32;
static constexpr unsigned MaxRowElements = 16;
static constexpr unsigned MaxUnrolledSize = 320;

bool Sum::hasTermsOf(const Sum &Other) const {
  return std::ranges::is_permutation(Terms, Other.Terms);
}

static bool hasBits(const Value *V, unsigned Bits) {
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

static Sum decompose(Value *V, unsigned Bits) {
  Decomposer Parts(Bits);
  Parts.add(V, 1);
  return Parts.Result;
}

static unsigned getDecidingBits(const Access &A) { return A.Object ? 32 : 64; }

Sum weft::decomposeAddress(Instruction &I, const Access &A) {
  return decompose(getLoadStorePointerOperand(&I), getDecidingBits(A));
}

/// What each iteration of \p L adds to \p V, if that is one of its counters.
static std::optional<Sum> getIncrement(Value *V, const Loop *L, unsigned Bits) {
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

static bool isLaneUniform(const Value *V, const Shapes &S) {
  return S[V][LaneAxis].isUniform();
}

namespace {
struct SpacingFinder {
  /// Adds \p Scale times the distance between neighbouring lanes' \p V.
  bool add(Value *V, const Product &Scale);
  bool addTerm(Value *V, Product Scale);

  const Shapes &S;
  SmallVector<Product, 1> Found;
  unsigned Visits = 0;
};
} // namespace

bool SpacingFinder::add(Value *V, const Product &Scale) {
  return all_of(decompose(V, 32).Terms, [&](auto &Term) {
    return isLaneUniform(Term.first, S) ||
           addTerm(Term.first, {SignExtend64<32>(Scale.Factor * Term.second),
                                Scale.Values});
  });
}

bool SpacingFinder::addTerm(Value *V, Product Scale) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !hasBits(I, 32) || ++Visits > MaxVisits)
    return false;
  if (Stride Lanes = S[I][LaneAxis]; Lanes.isLinear() && Lanes.Bits >= 32) {
    Scale.Factor = SignExtend64<32>(uint64_t(Scale.Factor) * Lanes.Step);
    Found.push_back(Scale);
    return true;
  }
  if (I->getOpcode() == Instruction::Mul)
    for (unsigned Index : {0, 1})
      if (isLaneUniform(I->getOperand(Index), S)) {
        Scale.Values.push_back(I->getOperand(Index));
        return add(I->getOperand(1 - Index), Scale);
      }
  // Lanes that all count up alike stay as far apart as they started.
  const Loop *L = S.getLoops().getLoopFor(I->getParent());
  std::optional<Sum> Increment = getIncrement(I, L, 32);
  return Increment &&
         all_of(make_first_range(Increment->Terms),
                [&](Value *Term) { return isLaneUniform(Term, S); }) &&
         add(cast<PHINode>(I)->getIncomingValueForBlock(L->getLoopPreheader()),
             Scale);
}

SmallVector<Product, 1> weft::findSpacing(Instruction &I, const Access &A,
                                          const Shapes &S) {
  SpacingFinder Finder{S};
  if (A.Kind != Access::Gather || !A.Object ||
      !Finder.add(getLoadStorePointerOperand(&I), {}))
    return {};
  return Finder.Found;
}

std::optional<Butterfly> weft::findButterfly(Instruction &I, const Access &A,
                                             const Shapes &S, unsigned Width) {
  if (A.Kind != Access::Gather || !A.Object)
    return std::nullopt;
  Butterfly Found = {decomposeAddress(I, A)};
  auto Varying = filter_to_vector(Found.Address.Terms, [&](auto &Term) {
    return !isLaneUniform(Term.first, S);
  });
  if (Varying.size() != 1 || Varying[0].second != A.Size ||
      !hasBits(Varying[0].first, 32) ||
      !match(Varying[0].first, m_Xor(m_Value(Found.Index), m_Value(Found.Gap))))
    return std::nullopt;
  if (isLaneUniform(Found.Index, S))
    std::swap(Found.Index, Found.Gap);
  // The low bits of the index must be the lane's number.
  Stride Lanes = S[Found.Index][LaneAxis];
  if (!isLaneUniform(Found.Gap, S) || !Lanes.isLinear() || Lanes.Step != 1 ||
      Lanes.Bits < 32 || Lanes.Zeros < Log2_32(Width))
    return std::nullopt;
  return Found;
}

static bool isScattered(const Access &A, unsigned Members) {
  return A.Kind == Access::Gather ||
         (A.Kind == Access::Strided && !A.isDense(Members));
}

/// The bytes by which each iteration of \p L moves an address, if constant.
static std::optional<int64_t> getWalk(const Sum &Address, const Loop &L,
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

unsigned weft::getRowUnrolling(Instruction &I, const Access &A, const Shapes &S,
                               const AccessGroups &Groups) {
  const BasicBlock &BB = *I.getParent();
  const Loop *L = S.getLoops().getLoopFor(&BB);
  unsigned Members = Groups[I].size(), Bytes = Members * A.Size;
  if (!L || L->getNumBlocks() > 1 || S.getFrontiers()[BB].Diverges ||
      !isScattered(A, Members) || !isPowerOf2_32(Bytes) ||
      getWalk(decomposeAddress(I, A), *L, getDecidingBits(A)) != Bytes)
    return 0;
  unsigned Count = std::min(MaxRowBytes / Bytes, MaxRowElements / Members);
  while (Count * Bytes > MinRowBytes && Count * BB.size() > MaxUnrolledSize / 2)
    Count /= 2;
  while (Count * BB.size() > MaxUnrolledSize)
    Count /= 2;
  return Count > 1 ? Count : 0;
}

bool weft::isAdjacentAcrossRows(Instruction &I, const Access &A,
                                const Shapes &S) {
  Stride Rows = S[getLoadStorePointerOperand(&I)][RowAxis];
  return isScattered(A, 1) && Rows.isLinear() && Rows.Step == A.Size &&
         Rows.Bits >= getDecidingBits(A);
}
