//===- IdleUpdates.cpp - Atomic extremes that change nothing --------------===//

#include "weft/Analysis/KernelEffects.h"
#include "weft/CPU/Late/Passes.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using namespace weft;

static void lookFirst(AtomicRMWInst &RMW) {
  IRBuilder<> B(&RMW);
  LoadInst *Seen = B.CreateAlignedLoad(RMW.getType(), RMW.getPointerOperand(),
                                       RMW.getAlign());
  Seen->setAtomic(AtomicOrdering::Acquire);
  Value *Next =
      buildAtomicRMWValue(RMW.getOperation(), B, Seen, RMW.getValOperand());
  Instruction *Then =
      SplitBlockAndInsertIfThen(B.CreateICmpNE(Next, Seen), &RMW,
                                /*Unreachable=*/false);
  PHINode *Old = PHINode::Create(RMW.getType(), 2, "", RMW.getIterator());
  RMW.replaceAllUsesWith(Old);
  RMW.moveBefore(Then->getIterator());
  Old->addIncoming(Seen, Seen->getParent());
  Old->addIncoming(&RMW, RMW.getParent());
}

static bool isExtremum(const Instruction &I) {
  using Op = AtomicRMWInst;
  const auto *RMW = dyn_cast<AtomicRMWInst>(&I);
  return RMW && is_contained({Op::Min, Op::Max, Op::UMin, Op::UMax},
                             RMW->getOperation());
}

void weft::skipIdleUpdates(Function &Entry) {
  auto Updates = to_vector(
      make_pointer_range(make_filter_range(instructions(Entry), isExtremum)));
  if (Updates.empty() || findEffects(Entry).OrdersAccesses)
    return;
  // Last first, because splitting a block moves all that follows.
  for (Instruction *I : reverse(Updates))
    lookFirst(cast<AtomicRMWInst>(*I));
}
