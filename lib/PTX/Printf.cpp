//===- Printf.cpp - printf through the driver's vprintf -------------------===//

#include "Lowering.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace weft;

/// Lays the arguments after the format out in private memory, each at its
/// natural alignment.
static Value *packArguments(IRBuilderBase &B, CallInst &Call) {
  auto Args = drop_begin(Call.args());
  if (Args.empty())
    return ConstantPointerNull::get(B.getPtrTy());
  auto *Ty = StructType::get(B.getContext(), map_to_vector(Args, [](Value *V) {
                               return V->getType();
                             }));
  BasicBlock &Entry = Call.getFunction()->getEntryBlock();
  Value *Packed = IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(Ty);
  for (auto [Index, Arg] : enumerate(Args))
    B.CreateStore(Arg, B.CreateStructGEP(Ty, Packed, Index));
  return Packed;
}

void weft::lowerToVPrintf(Module &M) {
  Function *Printf = M.getFunction("printf");
  if (!Printf || !Printf->isDeclaration())
    return;
  IRBuilder<> B(M.getContext());
  FunctionCallee VPrintf = M.getOrInsertFunction("vprintf", B.getInt32Ty(),
                                                 B.getPtrTy(), B.getPtrTy());
  for (User *U : make_early_inc_range(Printf->users())) {
    auto *Call = cast<CallInst>(U);
    B.SetInsertPoint(Call);
    Call->replaceAllUsesWith(B.CreateCall(
        VPrintf, {Call->getArgOperand(0), packArguments(B, *Call)}));
    Call->eraseFromParent();
  }
  Printf->eraseFromParent();
}
