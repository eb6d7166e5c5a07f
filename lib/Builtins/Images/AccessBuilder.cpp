//===- AccessBuilder.cpp - Code that is known in part ---------------------===//

#include "AccessBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace weft::builtins;

AccessBuilder::AccessBuilder(Instruction &Before)
    : IRBuilder(Before.getContext(),
                InstSimplifyFolder(Before.getDataLayout())) {
  SetInsertPoint(&Before);
}

Values AccessBuilder::branch(Value *Condition, function_ref<Values()> Then,
                             function_ref<Values()> Else) {
  if (auto *Known = dyn_cast<ConstantInt>(Condition))
    return Known->isOne() ? Then() : Else();
  Instruction *Next = &*GetInsertPoint(), *ThenEnd, *ElseEnd;
  SplitBlockAndInsertIfThenElse(Condition, Next->getIterator(), &ThenEnd,
                                &ElseEnd);
  SetInsertPoint(ThenEnd);
  Values IfTrue = Then();
  SetInsertPoint(ElseEnd);
  Values IfFalse = Else();
  SetInsertPoint(Next);
  Values Merged;
  for (auto [True, False] : zip_equal(IfTrue, IfFalse)) {
    if (True == False) {
      Merged.push_back(True);
      continue;
    }
    PHINode *Phi = CreatePHI(True->getType(), 2);
    Phi->addIncoming(True, ThenEnd->getParent());
    Phi->addIncoming(False, ElseEnd->getParent());
    Merged.push_back(Phi);
  }
  return Merged;
}

Value *AccessBuilder::select(Value *Condition, function_ref<Value *()> Then,
                             Value *Else) {
  return Condition == getFalse() ? Else : CreateSelect(Condition, Then(), Else);
}

Value *AccessBuilder::clamp(Value *V, Value *Low, Value *High) {
  if (V->getType()->isIntegerTy())
    return CreateBinaryIntrinsic(
        Intrinsic::smin, CreateBinaryIntrinsic(Intrinsic::smax, V, Low), High);
  // In this form each is one instruction on x86, as maxnum and minnum are not.
  V = CreateSelect(CreateFCmpOGT(V, Low), V, Low);
  return CreateSelect(CreateFCmpOLT(V, High), V, High);
}
