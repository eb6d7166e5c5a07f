//===- Registration.cpp - Tells the runtime what a module holds -----------===//

#include "Registration.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace weft::nvcc;

/// Programs may use priorities from 101 on.
static constexpr int Priority = 100;

void Registration::call(StringRef Name, ArrayRef<Value *> Rest) {
  auto *Owner = M.getOrInsertGlobal("__dso_handle", B.getInt8Ty());
  Owner->setVisibility(GlobalValue::HiddenVisibility);
  SmallVector<Value *> Args = {Owner};
  append_range(Args, Rest);
  auto Params = map_to_vector(Args, [](Value *V) { return V->getType(); });
  B.CreateCall(M.getOrInsertFunction(
                   Name, FunctionType::get(B.getVoidTy(), Params, false)),
               Args);
}

void Registration::begin() {
  auto Define = [&](StringRef Name) {
    Function *F = Function::Create(FunctionType::get(B.getVoidTy(), false),
                                   GlobalValue::InternalLinkage, Name, M);
    B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", F));
    B.SetInsertPoint(B.CreateRetVoid());
    return F;
  };
  appendToGlobalDtors(M, Define("weft.cuda.unload"), Priority);
  call("weft_cuda_remove_module", {});
  appendToGlobalCtors(M, Define("weft.cuda.load"), Priority);
}

void Registration::add(StringRef Name, ArrayRef<Value *> Pointers,
                       ArrayRef<uint64_t> Numbers) {
  if (!B.GetInsertBlock())
    begin();
  SmallVector<Value *> Args(Pointers);
  for (uint64_t Number : Numbers)
    Args.push_back(B.getInt64(Number));
  call(Name, Args);
}
