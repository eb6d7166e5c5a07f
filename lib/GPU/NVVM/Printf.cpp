//===- Printf.cpp - printf through the runtime's buffer -------------------===//
//
// A call becomes a record for the runtime to format, or, in PTX that is
// launched without Weft, a call of the driver's vprintf.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace weft;

// Defined in Bitcode.c.
extern "C" const char WeftPrintBitcode[], WeftPrintBitcodeEnd[];

static constexpr StringLiteral RecorderName = "weft_print";

/// Brings in Library/Print.c.
static void linkRecorder(Module &M) {
  StringRef Bitcode(WeftPrintBitcode, WeftPrintBitcodeEnd - WeftPrintBitcode);
  std::unique_ptr<Module> Library =
      cantFail(parseBitcodeFile({Bitcode, "weft-print"}, M.getContext()));
  while (!Library->named_metadata_empty())
    Library->eraseNamedMetadata(&*Library->named_metadata_begin());
  Library->setTargetTriple(M.getTargetTriple());
  Library->setDataLayout(M.getDataLayout());
  // The program's own names give way.
  for (StringRef Name : {RecorderName, StringLiteral(WEFT_GPU_PRINT_BUFFER)})
    if (GlobalValue *Own = M.getNamedValue(Name))
      Own->setName(Name + "_of_program");
  if (Linker::linkModules(M, std::move(Library)))
    report_fatal_error("cannot link the GPU's printf");
  M.getFunction(RecorderName)->setLinkage(GlobalValue::InternalLinkage);
  M.getNamedGlobal(WEFT_GPU_PRINT_BUFFER)->setExternallyInitialized(true);
}

static Value *toWord(IRBuilderBase &B, Value *Arg) {
  Type *Ty = Arg->getType();
  if (Ty->isIntegerTy())
    return B.CreateSExtOrTrunc(Arg, B.getInt64Ty());
  if (Ty->isPointerTy())
    return B.CreatePtrToInt(Arg, B.getInt64Ty());
  if (Ty->isFloatingPointTy())
    return B.CreateBitCast(B.CreateFPCast(Arg, B.getDoubleTy()),
                           B.getInt64Ty());
  return B.getInt64(0);
}

static Value *callRecorder(IRBuilderBase &B, Value *Format,
                           ArrayRef<Value *> Args) {
  auto Words = map_to_vector(Args, [&](Value *V) { return toWord(B, V); });
  return B.CreateCall(
      B.GetInsertBlock()->getModule()->getFunction(RecorderName),
      {Format, packArguments(B, Words), B.getInt32(Words.size())});
}

static void lowerCall(CallInst &Call) {
  IRBuilder<> B(&Call);
  Value *Records = B.CreateLoad(
      B.getPtrTy(), Call.getModule()->getNamedGlobal(WEFT_GPU_PRINT_BUFFER));
  Instruction *InWeft = nullptr, *Alone = nullptr;
  SplitBlockAndInsertIfThenElse(B.CreateIsNotNull(Records), &Call, &InWeft,
                                &Alone);
  B.SetInsertPoint(&Call);
  PHINode *Result = B.CreatePHI(Call.getType(), 2);
  Value *Format = Call.getArgOperand(0);
  SmallVector<Value *> Args(drop_begin(Call.args()));
  B.SetInsertPoint(InWeft);
  Result->addIncoming(callRecorder(B, Format, Args), InWeft->getParent());
  B.SetInsertPoint(Alone);
  Result->addIncoming(callDriverPrintf(B, Format, Args), Alone->getParent());
  Call.replaceAllUsesWith(Result);
  Call.eraseFromParent();
}

void weft::lowerPrintfForGPU(Module &M) {
  Function *Printf = M.getFunction("printf");
  if (!Printf || !Printf->isDeclaration() || Printf->use_empty())
    return;
  linkRecorder(M);
  for (User *U : make_early_inc_range(Printf->users()))
    lowerCall(*cast<CallInst>(U));
  Printf->eraseFromParent();
}
