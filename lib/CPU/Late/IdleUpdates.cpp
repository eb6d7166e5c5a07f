//===- IdleUpdates.cpp - Atomic extremes that change nothing --------------===//

#include "Detour.h"
#include "weft/Analysis/KernelEffects.h"
#include "weft/CPU/Late/Passes.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using namespace weft;

static LoadInst *look(IRBuilderBase &B, Type *Ty, Value *Address, Align At) {
  LoadInst *Seen = B.CreateAlignedLoad(Ty, Address, At);
  Seen->setAtomic(AtomicOrdering::Acquire);
  return Seen;
}

static void lookFirst(AtomicRMWInst &RMW) {
  IRBuilder<> B(&RMW);
  Value *Seen = look(B, RMW.getType(), RMW.getPointerOperand(), RMW.getAlign());
  Value *Next =
      buildAtomicRMWValue(RMW.getOperation(), B, Seen, RMW.getValOperand());
  runOnlyIf(RMW, B.CreateICmpNE(Next, Seen), Seen);
}

/// That is how programs find the extremes of floats.
static void lookFirst(AtomicCmpXchgInst &Swap) {
  IRBuilder<> B(&Swap);
  Value *Expected = Swap.getCompareOperand();
  Value *Seen =
      look(B, Expected->getType(), Swap.getPointerOperand(), Swap.getAlign());
  Value *Outcome = B.CreateInsertValue(
      B.CreateInsertValue(PoisonValue::get(Swap.getType()), Seen, 0),
      B.CreateICmpEQ(Seen, Expected), 1);
  runOnlyIf(Swap, B.CreateICmpNE(Swap.getNewValOperand(), Expected), Outcome);
}

static bool mayBeIdle(const Instruction &I) {
  using Op = AtomicRMWInst;
  if (const auto *RMW = dyn_cast<AtomicRMWInst>(&I))
    return is_contained({Op::Min, Op::Max, Op::UMin, Op::UMax},
                        RMW->getOperation());
  const auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I);
  return Swap && !isa<Constant>(Swap->getCompareOperand()) &&
         !isa<Constant>(Swap->getNewValOperand());
}

void weft::skipIdleUpdates(Function &Entry) {
  auto Updates = to_vector(
      make_pointer_range(make_filter_range(instructions(Entry), mayBeIdle)));
  if (Updates.empty() || findEffects(Entry).OrdersWithoutSwaps)
    return;
  // Last first, because splitting a block moves all that follows.
  for (Instruction *I : reverse(Updates))
    if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(I))
      lookFirst(*Swap);
    else
      lookFirst(cast<AtomicRMWInst>(*I));
}
