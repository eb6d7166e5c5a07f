//===- Supervision.cpp - Puts kernels under the runtime's control ---------===//
//
// The calls are those of lib/CUDART/Api.h. They go in last, so that they
// change no decision of the pipeline.
//
//===----------------------------------------------------------------------===//

#include "Supervision.h"
#include "weft/kernel.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace weft;

/// cudaErrorLaunchFailure.
static constexpr unsigned TrapError = 719;
/// Some microseconds of spinning.
static constexpr unsigned ReadsPerPoll = 512;

static Use &getField(GlobalVariable &Descriptor, size_t Offset) {
  auto *Fields = cast<ConstantStruct>(Descriptor.getInitializer());
  return Fields->getOperandUse(Descriptor.getDataLayout()
                                   .getStructLayout(Fields->getType())
                                   ->getElementContainingOffset(Offset));
}

static Function &getEntry(GlobalVariable &Descriptor) {
  return *cast<Function>(getField(Descriptor, offsetof(weft_kernel, entry)));
}

static bool mayWait(GlobalVariable &Descriptor) {
  return cast<ConstantInt>(getField(Descriptor, offsetof(weft_kernel, flags)))
             ->getZExtValue() &
         WEFT_KERNEL_ORDERED_GROUPS;
}

static void callRuntime(IRBuilderBase &B, StringRef Name,
                        ArrayRef<Value *> Args = {}) {
  auto Params = map_to_vector(Args, [](Value *V) { return V->getType(); });
  B.CreateCall(B.GetInsertBlock()->getModule()->getOrInsertFunction(
                   Name, FunctionType::get(B.getVoidTy(), Params, false)),
               Args);
}

static void wrapEntry(GlobalVariable &Descriptor) {
  Function &Entry = getEntry(Descriptor);
  Function *Wrapper =
      Function::Create(Entry.getFunctionType(), GlobalValue::InternalLinkage,
                       Entry.getName() + ".supervised", Entry.getParent());
  IRBuilder<> B(BasicBlock::Create(Entry.getContext(), "", Wrapper));
  SmallVector<Value *> Args = {&Entry};
  append_range(Args, make_pointer_range(Wrapper->args()));
  callRuntime(B, "weft_cuda_run_blocks", Args);
  B.CreateRetVoid();
  Descriptor.getInitializer()->handleOperandChange(&Entry, Wrapper);
}

static void reportTraps(Function &F) {
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<IntrinsicInst>(&I);
        Call && Call->getIntrinsicID() == Intrinsic::trap) {
      IRBuilder<> B(Call);
      Value *None = ConstantPointerNull::get(B.getPtrTy());
      callRuntime(B, "weft_cuda_fail",
                  {B.getInt32(TrapError), None, None, B.getInt32(0), None});
    }
}

/// Polls at the \p First read that could see another block's store, and then at
/// every so many.
static void insertPolls(Function &F, unsigned First) {
  SmallVector<Instruction *> Reads;
  for (Instruction &I : instructions(F))
    if ((I.isAtomic() || I.isVolatile()) && !I.use_empty())
      Reads.push_back(&I);
  if (Reads.empty())
    return;
  IRBuilder<> B(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *Countdown = B.CreateAlloca(B.getInt32Ty());
  B.CreateStore(B.getInt32(First), Countdown);
  for (Instruction *Read : Reads) {
    B.SetInsertPoint(Read);
    Value *Left =
        B.CreateSub(B.CreateLoad(B.getInt32Ty(), Countdown), B.getInt32(1));
    B.CreateStore(Left, Countdown);
    B.SetInsertPoint(SplitBlockAndInsertIfThen(
        B.CreateIsNull(Left), Read->getIterator(), /*Unreachable=*/false,
        MDBuilder(F.getContext()).createUnlikelyBranchWeights()));
    B.CreateStore(B.getInt32(ReadsPerPoll), Countdown);
    callRuntime(B, "weft_cuda_poll");
  }
}

void nvcc::superviseKernels(Module &Device,
                            ArrayRef<GlobalVariable *> Descriptors) {
  SmallPtrSet<Function *, 8> Entries;
  bool AnyWaits = false;
  for (GlobalVariable *Descriptor : Descriptors) {
    Entries.insert(&getEntry(*Descriptor));
    if (mayWait(*Descriptor)) {
      AnyWaits = true;
      insertPolls(getEntry(*Descriptor), ReadsPerPoll);
    }
  }
  for (Function &F : Device) {
    reportTraps(F);
    // The loop may be its caller's.
    if (AnyWaits && !Entries.contains(&F))
      insertPolls(F, 1);
  }
  for (GlobalVariable *Descriptor : Descriptors)
    wrapEntry(*Descriptor);
  for (StringRef Name : {"malloc", "free"})
    if (Function *F = Device.getFunction(Name); F && F->isDeclaration())
      F->setName("weft_cuda_" + Name);
}
