//===- LanePatterns.cpp - Order in scattered lanes ------------------------===//

#include "weft/CPU/Plan/LanePatterns.h"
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

static unsigned getDecidingBits(const Access &A) { return A.Object ? 32 : 64; }

Sum weft::decomposeAddress(Instruction &I, const Access &A) {
  return decompose(getLoadStorePointerOperand(&I), getDecidingBits(A));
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
                                             const Shapes &S) {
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
  Stride Lanes = S[Found.Index][LaneAxis];
  if (!isLaneUniform(Found.Gap, S) || !Lanes.isLinear() || Lanes.Step != 1 ||
      Lanes.Bits < 32)
    return std::nullopt;
  Found.MaxWidth = 1u << std::min<unsigned>(Lanes.Zeros, 31);
  return Found;
}

bool weft::liesInWords(Instruction &I, const Access &A, const Shapes &S) {
  if (!isa<LoadInst>(I) || A.Size >= 4 || !A.Object ||
      getLoadStoreAlignment(&I) < A.Size ||
      I.getFunction()->hasFnAttribute(Attribute::SanitizeAddress))
    return false;
  Sum Address = decomposeAddress(I, A);
  auto IsShared = [&](auto &Term) { return isLaneUniform(Term.first, S); };
  return IsShared(Address.Terms[0]) && !all_of(Address.Terms, IsShared);
}

static bool isScattered(const Access &A, unsigned Members) {
  return A.Kind == Access::Gather ||
         (A.Kind == Access::Strided && !A.isDense(Members));
}

unsigned weft::getRowUnrolling(Instruction &I, const Access &A, const Shapes &S,
                               const AccessGroups &Groups) {
  const BasicBlock &BB = *I.getParent();
  const Loop *L = S.getLoops().getLoopFor(&BB);
  unsigned Members = Groups[I].size(), Bytes = Members * A.Size;
  if (!L || L->getNumBlocks() > 1 || S.getFrontiers()[BB].Diverges ||
      !isScattered(A, Members) || !isPowerOf2_32(Bytes) ||
      AbsoluteValue(getWalk(decomposeAddress(I, A), *L, getDecidingBits(A))
                        .value_or(0)) != Bytes)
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
