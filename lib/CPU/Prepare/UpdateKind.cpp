//===- UpdateKind.cpp - Atomic updates that can be made together ----------===//

#include "UpdateKind.h"
#include "weft/IR/Subnormals.h"

using namespace llvm;
using namespace weft;

using Update = AtomicRMWInst;

UpdateKind::UpdateKind(const Update &RMW)
    : Op(RMW.getOperation() == Update::Sub    ? Update::Add
         : RMW.getOperation() == Update::FSub ? Update::FAdd
                                              : RMW.getOperation()),
      Ty(RMW.getType()), Flushes(RMW.hasMetadata(FlushingSum)) {}

/// A minimum or a maximum is left out: it soon stops changing, and is then only
/// read.
bool UpdateKind::canBeCollected() const {
  if (Op == Update::FAdd)
    return Ty->isFloatTy() || Ty->isDoubleTy();
  return is_contained({Update::Add, Update::And, Update::Or, Update::Xor}, Op);
}

Value *UpdateKind::emitOperand(IRBuilderBase &B, Update &RMW) const {
  Value *Operand = RMW.getValOperand();
  if (RMW.getOperation() == Op)
    return Operand;
  return Ty->isIntegerTy() ? B.CreateNeg(Operand) : B.CreateFNeg(Operand);
}

void UpdateKind::emitUpdate(IRBuilderBase &B, Value *Address,
                            Value *Operand) const {
  Update *RMW = B.CreateAtomicRMW(Op, Address, Operand, MaybeAlign(),
                                  AtomicOrdering::Monotonic);
  if (Flushes)
    RMW->setMetadata(FlushingSum, MDNode::get(B.getContext(), {}));
}

void UpdateKind::emitSums(IRBuilderBase &B, Value *Address, Value *Terms,
                          Value *Count) const {
  constexpr AtomicOrdering Relaxed = AtomicOrdering::Monotonic;
  auto Flush = [&](Value *V) { return Flushes ? createFlush(B, V) : V; };
  auto Create = [&](const Twine &Name) {
    return BasicBlock::Create(B.getContext(), Name,
                              B.GetInsertBlock()->getParent());
  };
  BasicBlock *Attempt = Create("attempt"), *Term = Create("term"),
             *Swap = Create("swap"), *Done = Create("summed");
  Type *Bits = B.getIntNTy(Ty->getScalarSizeInBits());
  B.CreateBr(Attempt);

  B.SetInsertPoint(Attempt);
  LoadInst *Seen = B.CreateLoad(Bits, Address);
  Seen->setAtomic(Relaxed);
  Value *First = Flush(B.CreateBitCast(Seen, Ty));
  B.CreateBr(Term);

  B.SetInsertPoint(Term);
  PHINode *Index = B.CreatePHI(B.getInt64Ty(), 2), *Sum = B.CreatePHI(Ty, 2);
  Value *NextSum = Flush(B.CreateFAdd(
      Sum, B.CreateLoad(Ty, B.CreateInBoundsGEP(Ty, Terms, Index))));
  Value *NextIndex = B.CreateNUWAdd(Index, B.getInt64(1));
  Index->addIncoming(B.getInt64(0), Attempt);
  Index->addIncoming(NextIndex, Term);
  Sum->addIncoming(First, Attempt);
  Sum->addIncoming(NextSum, Term);
  B.CreateCondBr(B.CreateICmpEQ(NextIndex, Count), Swap, Term);

  B.SetInsertPoint(Swap);
  Value *Outcome =
      B.CreateAtomicCmpXchg(Address, Seen, B.CreateBitCast(NextSum, Bits),
                            MaybeAlign(), Relaxed, Relaxed);
  B.CreateCondBr(B.CreateExtractValue(Outcome, 1), Done, Attempt);
  B.SetInsertPoint(Done);
}
