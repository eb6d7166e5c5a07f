//===- LoopOrder.cpp - Loops that belong outside the items ----------------===//

#include "weft/Analysis/LoopOrder.h"
#include "weft/Analysis/Objects.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

/// A narrower box is covered by a few steps of several vectors, which keep the
/// loop's sums in registers.
static constexpr unsigned MinExtentWithSums = 1024;
static constexpr unsigned MinExtent = 64;
static constexpr unsigned MinStep = 1024;
static constexpr unsigned MaxSpacing = 1024;
/// With more to compute for each access, the order of memory hardly matters.
static constexpr unsigned MaxSizePerStream = 24;

static bool isHoistable(const Value *V, const Loop &L, unsigned Depth = 0) {
  const auto *I = dyn_cast<Instruction>(V);
  return L.isLoopInvariant(V) ||
         (Depth < 8 && !I->mayReadFromMemory() &&
          isSafeToSpeculativelyExecute(I) &&
          all_of(
              I->operands(),
              [&](const Value *Operand) {
                return isHoistable(Operand, L, Depth + 1);
              }));
}

/// Finds the index and the limit.
static bool matchTest(GridStrideLoop &Found) {
  BasicBlock *Header = Found.L->getHeader(), *Taken, *Other;
  CmpPredicate Test;
  Value *Index;
  if (Found.L->getExitingBlock() != Header || Found.L->isLoopLatch(Header) ||
      any_of(*Header, [](Instruction &I) { return I.mayHaveSideEffects(); }) ||
      !match(Header->getTerminator(),
             m_Br(m_ICmp(Test, m_Value(Index), m_Value(Found.Limit)), Taken,
                  Other)))
    return false;
  CmpInst::Predicate Stays = Found.L->contains(Taken)
                                 ? CmpInst::Predicate(Test)
                                 : CmpInst::getInversePredicate(Test);
  if (ICmpInst::isGT(Stays))
    std::swap(Index, Found.Limit);
  else if (!ICmpInst::isLT(Stays))
    return false;
  match(Index, m_ZExtOrSExt(m_Value(Index)));
  Found.Index = dyn_cast<PHINode>(Index);
  Found.IsLimitSigned = CmpInst::isSigned(Stays);
  return Found.Index && Found.Index->getParent() == Header &&
         Found.Limit->getType()->isIntegerTy() &&
         Found.Limit->getType()->getIntegerBitWidth() <= 64;
}

/// Finds the spacing and the step, if the index starts at the item's id and
/// jumps far.
static bool matchInduction(GridStrideLoop &Found, const Shapes &S) {
  const Loop &L = *Found.L;
  PHINode &Index = *Found.Index;
  auto [X, Y, Z] = std::array<Stride, 3>(
      S[Index.getIncomingValueForBlock(L.getLoopPreheader())]);
  if (!X.isLinear() || X.Bits < Index.getType()->getIntegerBitWidth() ||
      X.Step <= 0 || X.Step > MaxSpacing || !Y.isUniform() || !Z.isUniform() ||
      !match(Index.getIncomingValueForBlock(L.getLoopLatch()),
             m_c_Add(m_Specific(&Index), m_Value(Found.Step))))
    return false;
  Found.Spacing = X.Step;
  auto *Fixed = dyn_cast<ConstantInt>(Found.Step);
  return !Fixed || Fixed->getValue().sge(MinStep);
}

static std::optional<GridStrideLoop> matchLoop(Loop &L, const Shapes &S) {
  GridStrideLoop Found = {&L};
  if (!matchTest(Found) || !matchInduction(Found, S) ||
      !S.getFrontiers().hasAllItems(*L.getLoopPreheader()))
    return std::nullopt;
  for (Value *V : {Found.Limit, Found.Step})
    if (!S.isUniform(V) || !isHoistable(V, L))
      return std::nullopt;
  bool HasSums = hasNItemsOrMore(L.getHeader()->phis(), 2);
  if (const Variant &V = S.getVariant();
      V.getMaxExtent(0) < (HasSums ? MinExtentWithSums : MinExtent) ||
      (HasSums && !V.Merged[0] && !V.LocalSize))
    return std::nullopt;

  unsigned Size = 0;
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB) {
      if (isBarrier(&I))
        return std::nullopt;
      ++Size;
      if (Value *Ptr = getLoadStorePointerOperand(&I);
          Ptr && !pointsIntoGroup(Ptr) && !L.isLoopInvariant(Ptr) &&
          S[Ptr][0].isLinear() && S[Ptr][0].Step)
        Found.Streams.emplace_back(&I, S[Ptr][0].Step / int64_t(Found.Spacing));
    }
  if (Size > Found.Streams.size() * MaxSizePerStream)
    return std::nullopt;
  return Found;
}

SmallVector<GridStrideLoop, 1> weft::findGridStrideLoops(const Shapes &S) {
  SmallVector<GridStrideLoop, 1> Loops;
  for (Loop *L : S.getLoops())
    if (std::optional<GridStrideLoop> Found = matchLoop(*L, S))
      Loops.push_back(std::move(*Found));
  return Loops;
}

void GridStrideLoop::print(raw_ostream &OS) const {
  Index->printAsOperand(OS, /*PrintType=*/false);
  OS << ": items " << Spacing << " apart, " << Streams.size() << " streams\n";
}
