//===- Assertions.cpp - cf.assert in a kernel -----------------------------===//

#include "Assertions.h"
#include "KernelNames.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace weft;

static void createPrintf(IRBuilderBase &B, StringRef Format,
                         ArrayRef<Value *> Args) {
  auto *Layout = StructType::get(
      B.getContext(),
      map_to_vector(Args, [](Value *V) { return V->getType(); }));
  Value *Packed = B.CreateAlloca(Layout);
  for (auto [Index, Arg] : enumerate(Args))
    B.CreateStore(Arg, B.CreateStructGEP(Layout, Packed, Index));
  B.CreateCall(B.GetInsertBlock()->getModule()->getOrInsertFunction(
                   "vprintf", B.getInt32Ty(), B.getPtrTy(), B.getPtrTy()),
               {B.CreateGlobalString(Format), Packed});
}

/// \p Handler takes the message, the file, the line and the function.
static void defineHandler(Function &Handler, GlobalVariable &Failed) {
  IRBuilder<> B(BasicBlock::Create(Handler.getContext(), "", &Handler));
  SmallVector<Value *> Args = {Handler.getArg(1), Handler.getArg(2),
                               Handler.getArg(3)};
  using namespace Intrinsic;
  for (ID Register : {nvvm_read_ptx_sreg_ctaid_x, nvvm_read_ptx_sreg_ctaid_y,
                      nvvm_read_ptx_sreg_ctaid_z, nvvm_read_ptx_sreg_tid_x,
                      nvvm_read_ptx_sreg_tid_y, nvvm_read_ptx_sreg_tid_z})
    Args.push_back(B.CreateIntrinsic(Register, {}));
  Args.push_back(Handler.getArg(0));
  createPrintf(B,
               "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] "
               "Assertion `%s` failed.\n",
               Args);
  B.CreateStore(B.getInt32(1), &Failed);
  B.CreateIntrinsic(nvvm_exit, {});
  B.CreateUnreachable();
}

static void addReader(Module &M, GlobalVariable &Failed) {
  IRBuilder<> B(M.getContext());
  Function *Reader =
      Function::Create(FunctionType::get(B.getVoidTy(), {B.getPtrTy()}, false),
                       GlobalValue::ExternalLinkage, FailureReaderName, M);
  Reader->setCallingConv(CallingConv::PTX_Kernel);
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Reader));
  B.CreateAtomicRMW(AtomicRMWInst::Or, Reader->getArg(0),
                    B.CreateLoad(B.getInt32Ty(), &Failed), MaybeAlign(),
                    AtomicOrdering::Monotonic);
  B.CreateRetVoid();
}

void weft::defineAssertions(Module &M) {
  Function *Handler = M.getFunction("__assertfail");
  if (!Handler || !Handler->isDeclaration())
    return;
  Type *Int = Type::getInt32Ty(M.getContext());
  auto *Failed = new GlobalVariable(M, Int, /*isConstant=*/false,
                                    GlobalValue::ExternalLinkage,
                                    ConstantInt::get(Int, 0), "weft_failed");
  defineHandler(*Handler, *Failed);
  addReader(M, *Failed);
}
