//===- FlushingSums.cpp - Atomic sums that flush subnormals ---------------===//

#include "weft/CPU/Late/Passes.h"
#include "weft/IR/Subnormals.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

static void expandFlushingSum(AtomicRMWInst &Sum) {
  IRBuilder<> B(&Sum);
  Value *Address = Sum.getPointerOperand();
  LoadInst *First =
      B.CreateAlignedLoad(B.getInt32Ty(), Address, Sum.getAlign());
  First->setAtomic(AtomicOrdering::Monotonic);
  BasicBlock *Loop = Sum.getParent()->splitBasicBlock(&Sum, "sum");
  BasicBlock *Done = Loop->splitBasicBlock(&Sum, "summed");
  Loop->getTerminator()->eraseFromParent();

  B.SetInsertPoint(Loop);
  PHINode *Seen = B.CreatePHI(B.getInt32Ty(), 2);
  Value *Old = B.CreateBitCast(Seen, Sum.getType());
  Value *New =
      createFlush(B, B.CreateFAdd(createFlush(B, Old), Sum.getValOperand()));
  Value *Outcome = B.CreateAtomicCmpXchg(
      Address, Seen, B.CreateBitCast(New, B.getInt32Ty()), Sum.getAlign(),
      Sum.getOrdering(),
      AtomicCmpXchgInst::getStrongestFailureOrdering(Sum.getOrdering()));
  Seen->addIncoming(First, First->getParent());
  Seen->addIncoming(B.CreateExtractValue(Outcome, 0), Loop);
  B.CreateCondBr(B.CreateExtractValue(Outcome, 1), Done, Loop);
  Sum.replaceAllUsesWith(Old);
  Sum.eraseFromParent();
}

void weft::expandFlushingSums(Function &F) {
  auto Sums =
      filter_to_vector(make_pointer_range(instructions(F)), [](Instruction *I) {
        return isa<AtomicRMWInst>(I) && I->hasMetadata(FlushingSum);
      });
  for (Instruction *Sum : reverse(Sums))
    expandFlushingSum(cast<AtomicRMWInst>(*Sum));
}
