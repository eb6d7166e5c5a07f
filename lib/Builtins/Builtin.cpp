//===- Builtin.cpp - Building the code of one call ------------------------===//

#include "Builtin.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace weft::builtins;

unsigned weft::builtins::getWidth(Type *Ty) {
  auto *Vector = dyn_cast<FixedVectorType>(Ty);
  return Vector ? Vector->getNumElements() : 1;
}

Value *BuiltinCall::emitIf(Value *Condition, function_ref<Value *()> Then,
                           Value *Otherwise, bool IsRare) {
  BasicBlock *Head = GetInsertBlock();
  Instruction *Next = &*GetInsertPoint();
  Instruction *ThenEnd = SplitBlockAndInsertIfThen(
      Condition, Next, /*Unreachable=*/false,
      IsRare ? MDBuilder(Context).createUnlikelyBranchWeights() : nullptr);
  SetInsertPoint(ThenEnd);
  Value *Result = Then();
  SetInsertPoint(Next);
  if (!Otherwise)
    return nullptr;
  PHINode *Merged = CreatePHI(Otherwise->getType(), 2);
  Merged->addIncoming(Otherwise, Head);
  Merged->addIncoming(Result, ThenEnd->getParent());
  return Merged;
}

Value *BuiltinCall::emitLoop(Value *Begin, Value *End, Value *Step,
                             Value *Carried,
                             function_ref<Value *(Value *, Value *)> Body) {
  BasicBlock *Entry = GetInsertBlock();
  Instruction *Next = &*GetInsertPoint();
  BasicBlock *Header = SplitBlock(Entry, Next);
  SetInsertPoint(Next);
  PHINode *Index = CreatePHI(Begin->getType(), 2);
  Index->addIncoming(Begin, Entry);
  PHINode *State = Carried ? CreatePHI(Carried->getType(), 2) : nullptr;

  auto *BodyEnd = cast<BranchInst>(SplitBlockAndInsertIfThen(
      CreateICmpULT(Index, End), Next, /*Unreachable=*/false));
  BodyEnd->setSuccessor(0, Header);
  SetInsertPoint(BodyEnd);
  Value *Updated = Body(Index, State);
  Index->addIncoming(CreateNUWAdd(Index, Step), BodyEnd->getParent());
  if (State) {
    State->addIncoming(Carried, Entry);
    State->addIncoming(Updated, BodyEnd->getParent());
  }
  SetInsertPoint(Next);
  return State;
}

Value *BuiltinCall::mapComponents(Type *Shape,
                                  function_ref<Value *(unsigned)> Make) {
  Value *First = Make(0);
  if (!Shape->isVectorTy())
    return First;
  Value *Result = PoisonValue::get(Shape->getWithNewType(First->getType()));
  for (unsigned I = 0; I < getWidth(Shape); ++I)
    Result = CreateInsertElement(Result, I ? Make(I) : First, I);
  return Result;
}

Value *BuiltinCall::getComponent(Value *V, unsigned Index) {
  return V->getType()->isVectorTy() ? CreateExtractElement(V, Index) : V;
}

Value *BuiltinCall::splatTo(Type *Shape, Value *V) {
  if (!Shape->isVectorTy() || V->getType()->isVectorTy())
    return V;
  return CreateVectorSplat(getWidth(Shape), V);
}

Value *BuiltinCall::getBits(Value *V) {
  Type *Ty = V->getType();
  return CreateBitCast(
      V, Ty->getWithNewType(getIntNTy(Ty->getScalarSizeInBits())));
}

Value *BuiltinCall::createMulAdd(Value *X, Value *Y, Value *Z) {
  return CreateIntrinsic(Intrinsic::fmuladd, X->getType(), {X, Y, Z});
}

Value *BuiltinCall::createFAbs(Value *X) {
  return CreateUnaryIntrinsic(Intrinsic::fabs, X);
}
