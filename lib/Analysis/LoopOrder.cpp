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

/// Whether \p Phi starts at the item's id and jumps by a large, uniform step.
static bool stridesOverItems(const PHINode &Phi, const Loop &L,
                             const Shapes &S) {
  Value *Step;
  if (!S[&Phi][0].isLinear() || !S[&Phi][0].Step ||
      !match(Phi.getIncomingValueForBlock(L.getLoopLatch()),
             m_c_Add(m_Specific(&Phi), m_Value(Step))) ||
      !S.isUniform(Step))
    return false;
  auto *Fixed = dyn_cast<ConstantInt>(Step);
  return !Fixed || Fixed->getValue().sge(MinExtent);
}

static bool isGridStrideLoop(const Loop &L, const Shapes &S) {
  // Where all items make the same trips, the loop walks down columns, and keeps
  // its sums in registers.
  if (!L.isInnermost() || !S.getFrontiers()[*L.getLoopLatch()].Diverges ||
      none_of(L.getHeader()->phis(),
              [&](const PHINode &Phi) { return stridesOverItems(Phi, L, S); }))
    return false;
  unsigned Size = 0, Streams = 0;
  for (BasicBlock *BB : L.blocks()) {
    Size += BB->size();
    for (Instruction &I : *BB)
      if (Value *Ptr = getLoadStorePointerOperand(&I))
        Streams += !pointsIntoGroup(Ptr) && !L.isLoopInvariant(Ptr) &&
                   S[Ptr][0].isLinear() && S[Ptr][0].Step;
  }
  return Size <= Streams * MaxSizePerStream;
}

SmallVector<Loop *> weft::findGridStrideLoops(const Shapes &S) {
  const Variant &V = S.getVariant();
  if (V.Fallback || (!V.Merged[0] && V.getExtent(0).value_or(0) < MinExtent))
    return {};
  return filter_to_vector(S.getLoops().getTopLevelLoops(), [&](const Loop *L) {
    return isGridStrideLoop(*L, S);
  });
}
