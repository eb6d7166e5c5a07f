//===- Retype.cpp - Changing the type of a function -----------------------===//

#include "weft/Transforms/Retype.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

static AttributeList fitResult(AttributeList Attrs, Type *Result) {
  return Attrs.removeRetAttributes(
      Result->getContext(),
      AttributeFuncs::typeIncompatible(Result, Attrs.getRetAttrs()));
}

Function *weft::retype(Function &F, FunctionType *Ty,
                       function_ref<Value *(Argument &, Argument &)> Receive) {
  assert(Ty->getNumParams() >= F.arg_size() && "a parameter is lost");
  Function *New = Function::Create(Ty, F.getLinkage());
  F.getParent()->getFunctionList().insert(F.getIterator(), New);
  New->copyAttributesFrom(&F);
  New->setAttributes(fitResult(F.getAttributes(), Ty->getReturnType()));
  New->copyMetadata(&F, /*Offset=*/0);
  New->takeName(&F);
  New->splice(New->begin(), &F);
  for (auto [Old, Param] : zip(F.args(), New->args())) {
    Param.takeName(&Old);
    if (Old.getType()->getTypeID() != Param.getType()->getTypeID())
      New->setAttributes(New->getAttributes().removeParamAttributes(
          F.getContext(), Param.getArgNo()));
    if (Receive)
      Old.replaceAllUsesWith(Receive(Old, Param));
    else if (Old.getType() == Param.getType())
      Old.replaceAllUsesWith(&Param);
    assert(Old.use_empty() && "a parameter in use has changed its type");
  }
  F.replaceAllUsesWith(New);
  F.eraseFromParent();
  return New;
}

CallInst *weft::copyCall(CallBase &Call, FunctionType *Ty,
                         ArrayRef<Value *> More) {
  SmallVector<Value *> Args(Call.args());
  append_range(Args, More);
  CallInst *New = CallInst::Create(Ty, Call.getCalledOperand(), Args, "",
                                   Call.getIterator());
  New->setAttributes(fitResult(Call.getAttributes(), Ty->getReturnType()));
  New->setDebugLoc(Call.getDebugLoc());
  return New;
}
