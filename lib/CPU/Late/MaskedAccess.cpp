//===- MaskedAccess.cpp - A call of one of LLVM's masked accesses ---------===//

#include "MaskedAccess.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace weft;

MaskedAccess::MaskedAccess(IntrinsicInst &Call)
    : Call(Call), IsStore(Call.getType()->isVoidTy()),
      Ty(cast<FixedVectorType>((IsStore ? getStored() : &Call)->getType())),
      Alignment(Call.getParamAlign(IsStore).valueOrOne()) {}

void MaskedAccess::skipIfEmpty() const {
  if (auto *Fixed = dyn_cast<Constant>(getMask());
      Fixed && !Fixed->isNullValue())
    return;
  IRBuilder<> B(&Call);
  BasicBlock *Before = Call.getParent();
  Instruction *Run = SplitBlockAndInsertIfThen(B.CreateOrReduce(getMask()),
                                               &Call, /*Unreachable=*/false);
  BasicBlock *Join = Call.getParent();
  Call.moveBefore(Run->getIterator());
  if (IsStore)
    return;
  PHINode *Loaded = PHINode::Create(Ty, 2, "", Join->begin());
  Call.replaceAllUsesWith(Loaded);
  Loaded->addIncoming(&Call, Run->getParent());
  Loaded->addIncoming(getInactive(), Before);
}

void MaskedAccess::loopOverLanes() const {
  IRBuilder<> Start(&Call.getFunction()->front().front()), B(&Call);
  Value *Copy = Start.CreateAlloca(Ty, nullptr, "lanes"), *Addresses = nullptr;
  if (Type *Pointers = getPointer()->getType(); Pointers->isVectorTy()) {
    Addresses = Start.CreateAlloca(Pointers, nullptr, "addresses");
    B.CreateStore(getPointer(), Addresses);
  }
  B.CreateStore(IsStore ? getStored() : getInactive(), Copy);
  Type *BitsTy = B.getIntNTy(Ty->getNumElements());
  Value *Active = B.CreateBitCast(getMask(), BitsTy);
  BasicBlock *Before = Call.getParent();
  BasicBlock *Body = Before->splitBasicBlock(&Call, "lane");
  BasicBlock *Done = Body->splitBasicBlock(&Call, "lanes.done");
  Body->getTerminator()->eraseFromParent();

  B.SetInsertPoint(Body);
  PHINode *Left = B.CreatePHI(BitsTy, 2, "lanes.left");
  Value *Lane = B.CreateZExtOrTrunc(
      B.CreateBinaryIntrinsic(Intrinsic::cttz, Left, B.getTrue()),
      B.getInt64Ty());
  Type *Element = Ty->getElementType();
  Value *From = Addresses
                    ? B.CreateLoad(B.getPtrTy(),
                                   B.CreateGEP(B.getPtrTy(), Addresses, Lane))
                    : B.CreateGEP(Element, getPointer(), Lane);
  Value *To = B.CreateGEP(Element, Copy, Lane);
  if (IsStore)
    std::swap(From, To);
  B.CreateAlignedStore(B.CreateAlignedLoad(Element, From, Align(1)), To,
                       Align(1));
  Value *Rest =
      B.CreateAnd(Left, B.CreateSub(Left, ConstantInt::get(BitsTy, 1)));
  Left->addIncoming(Active, Before);
  Left->addIncoming(Rest, Body);
  B.CreateCondBr(B.CreateIsNull(Rest), Done, Body);

  B.SetInsertPoint(&Call);
  replaceWith(IsStore ? nullptr : B.CreateLoad(Ty, Copy));
}

void MaskedAccess::replaceWith(Value *Loaded) const {
  if (!IsStore)
    Call.replaceAllUsesWith(Loaded);
  Call.eraseFromParent();
}

std::vector<MaskedAccess>
weft::findMaskedAccesses(Function &F, Intrinsic::ID Load, Intrinsic::ID Store) {
  std::vector<MaskedAccess> Found;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<IntrinsicInst>(&I);
        Call && is_contained({Load, Store}, Call->getIntrinsicID()))
      Found.emplace_back(*Call);
  return Found;
}
