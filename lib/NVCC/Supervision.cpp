//===- Supervision.cpp - Puts kernels under the runtime's control ---------===//
//
// The calls are those of lib/CUDART/Api.h. They go in last, so that they
// change no decision of the pipeline.
//
//===----------------------------------------------------------------------===//

#include "Supervision.h"
#include "weft/Analysis/CallTree.h"
#include "weft/IR/Kernel.h"
#include "weft/IR/Variant.h"
#include "weft/kernel.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/CycleInfo.h"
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
static constexpr unsigned RoundsPerPoll = 256;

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

/// Whether \p I could see another block's store.
static bool mayWatch(const Instruction &I) {
  auto *Call = dyn_cast<CallInst>(&I);
  return (Call && Call->isIndirectCall()) ||
         ((I.isAtomic() || I.isVolatile()) && !I.use_empty());
}

/// Has each loop of \p F poll now and then, if it may watch memory itself or by
/// calling one of the \p Watchers.
static void insertPolls(Function &F, const FunctionSet &Watchers) {
  CycleInfo Cycles;
  Cycles.compute(F);
  SetVector<BasicBlock *> Heads;
  for (Instruction &I : instructions(F))
    if (mayWatch(I) || Watchers.contains(getDefinedCallee(I)))
      if (Cycle *Innermost = Cycles.getCycle(I.getParent()))
        Heads.insert_range(Innermost->entries());
  if (Heads.empty())
    return;
  IRBuilder<> B(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  AllocaInst *Countdown = B.CreateAlloca(B.getInt32Ty());
  B.CreateStore(B.getInt32(RoundsPerPoll), Countdown);
  for (BasicBlock *Head : Heads) {
    B.SetInsertPoint(Head->getFirstInsertionPt());
    Value *Left =
        B.CreateSub(B.CreateLoad(B.getInt32Ty(), Countdown), B.getInt32(1));
    B.CreateStore(Left, Countdown);
    Value *IsDue = B.CreateIsNull(Left);
    B.SetInsertPoint(SplitBlockAndInsertIfThen(
        IsDue, B.GetInsertPoint(), /*Unreachable=*/false,
        MDBuilder(F.getContext()).createUnlikelyBranchWeights()));
    B.CreateStore(B.getInt32(RoundsPerPoll), Countdown);
    callRuntime(B, "weft_cuda_poll");
  }
}

/// The variants and pieces of the kernels that may wait, and if there are any,
/// all other device functions.
static FunctionSet findWaitingCode(Module &Device,
                                   ArrayRef<GlobalVariable *> Descriptors) {
  FunctionSet Found;
  for (GlobalVariable *Descriptor : Descriptors)
    if (mayWait(*Descriptor))
      Found.insert(&getEntry(*Descriptor));
  if (Found.empty())
    return Found;
  auto IsEntry = [](const GlobalValue &GV) {
    return isa<Function>(GV) && isEntry(cast<Function>(GV));
  };
  for (size_t Next = 0; Next != Found.size(); ++Next)
    for (GlobalValue *Entry : findGlobals(*Found[Next], IsEntry))
      Found.insert(cast<Function>(Entry));
  for (Function &F : Device)
    if (!F.isDeclaration() && !isEntry(F))
      Found.insert(&F);
  return Found;
}

void nvcc::superviseKernels(Module &Device,
                            ArrayRef<GlobalVariable *> Descriptors) {
  FunctionSet Waiting = findWaitingCode(Device, Descriptors), Watchers;
  for (Function *F : Waiting)
    if (any_of(instructions(F), mayWatch))
      Watchers.insert(F);
  addCallers(Watchers);
  for (Function *F : Waiting)
    insertPolls(*F, Watchers);
  for (Function &F : Device)
    reportTraps(F);
  for (GlobalVariable *Descriptor : Descriptors)
    wrapEntry(*Descriptor);
  for (StringRef Name : {"malloc", "free"})
    if (Function *F = Device.getFunction(Name); F && F->isDeclaration())
      F->setName("weft_cuda_" + Name);
}
