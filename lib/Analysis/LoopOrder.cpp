//===- LoopOrder.cpp - Loops that belong outside the items ----------------===//

#include "weft/Analysis/LoopOrder.h"
#include "weft/Analysis/Objects.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

/// A narrower box is covered by a few steps of several vectors anyway.
static constexpr unsigned MinExtent = 1024;
/// With more to compute for each access, the order of memory hardly matters.
static constexpr unsigned MaxSizePerStream = 24;

/// The step of \p Phi, if it starts at the item's id and jumps far and alike in
/// all items.
static Value *getGridStep(const PHINode &Phi, const Loop &L, const Shapes &S) {
  Value *Step;
  if (!S[&Phi][0].isLinear() || S[&Phi][0].Step <= 0 ||
      !match(Phi.getIncomingValueForBlock(L.getLoopLatch()),
             m_c_Add(m_Specific(&Phi), m_Value(Step))) ||
      !S.isUniform(Step))
    return nullptr;
  auto *Fixed = dyn_cast<ConstantInt>(Step);
  return !Fixed || Fixed->getValue().sge(MinExtent) ? Step : nullptr;
}

static std::optional<GridStrideLoop> matchLoop(Loop &L, const Shapes &S) {
  // Where all items make the same trips, the loop walks down columns, and keeps
  // its sums in registers.
  if (!L.isInnermost() || !S.getFrontiers()[*L.getLoopLatch()].Diverges)
    return std::nullopt;
  GridStrideLoop Found = {&L};
  auto Phis = L.getHeader()->phis();
  auto Index = find_if(Phis, [&](const PHINode &Phi) {
    return Found.Step = getGridStep(Phi, L, S);
  });
  if (Index == Phis.end())
    return std::nullopt;

  unsigned Size = 0;
  for (BasicBlock *BB : L.blocks()) {
    Size += BB->size();
    for (Instruction &I : *BB)
      if (Value *Ptr = getLoadStorePointerOperand(&I);
          Ptr && !pointsIntoGroup(Ptr) && !L.isLoopInvariant(Ptr) &&
          S[Ptr][0].isLinear() && S[Ptr][0].Step)
        Found.Streams.emplace_back(&I, S[Ptr][0].Step / S[&*Index][0].Step);
  }
  if (Size > Found.Streams.size() * MaxSizePerStream)
    return std::nullopt;
  return Found;
}

SmallVector<GridStrideLoop, 1> weft::findGridStrideLoops(const Shapes &S) {
  const Variant &V = S.getVariant();
  SmallVector<GridStrideLoop, 1> Loops;
  if (!V.Fallback && (V.Merged[0] || V.getExtent(0).value_or(0) >= MinExtent))
    for (Loop *L : S.getLoops())
      if (std::optional<GridStrideLoop> Found = matchLoop(*L, S))
        Loops.push_back(std::move(*Found));
  return Loops;
}
