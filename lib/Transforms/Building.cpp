//===- Building.cpp - Pieces of IR that several stages build --------------===//

#include "weft/Transforms/Building.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace weft;

static BasicBlock *createBlock(IRBuilderBase &B, const Twine &Name) {
  BasicBlock *Current = B.GetInsertBlock();
  return BasicBlock::Create(B.getContext(), Name, Current->getParent(),
                            Current->getNextNode());
}

void LoopNest::branchInto(Level &Guarded, Value *Condition) {
  Function *F = B.GetInsertBlock()->getParent();
  BasicBlock *Then = BasicBlock::Create(B.getContext(), "then", F);
  Guarded.After = BasicBlock::Create(B.getContext(), "endif", F);
  B.CreateCondBr(Condition, Then, Guarded.After);
  B.SetInsertPoint(Then);
}

void LoopNest::openIf(Value *Condition) {
  branchInto(Levels.emplace_back(), Condition);
}

Value *LoopNest::openLoop(Value *Begin, Value *End, Value *Step,
                          const Twine &Name) {
  BasicBlock *Before = B.GetInsertBlock();
  BasicBlock *Header = createBlock(B, Name + ".loop");
  B.CreateBr(Header);
  B.SetInsertPoint(Header);
  PHINode *Index = B.CreatePHI(Begin->getType(), 2, Name);
  Index->addIncoming(Begin, Before);
  Levels.push_back({nullptr, Index, End, Step, Name.str()});
  return Index;
}

Value *LoopNest::openShortLoop(Value *Begin, Value *End, Value *Step,
                               const Twine &Name) {
  Value *Index = openLoop(Begin, End, Step, Name);
  branchInto(Levels.back(), B.CreateICmpULT(Index, End));
  return Index;
}

void LoopNest::close() {
  auto [After, Index, End, Step, Name] = Levels.pop_back_val();
  if (!Index) {
    B.CreateBr(After);
    return B.SetInsertPoint(After);
  }
  Value *Next =
      B.CreateAdd(Index, Step, Name + ".next", /*HasNUW=*/true,
                  /*HasNSW=*/!After && Index->getType()->isIntegerTy(32));
  Index->addIncoming(Next, B.GetInsertBlock());
  if (After) {
    LLVMContext &Context = B.getContext();
    MDNode *Never = MDNode::get(
        Context, MDString::get(Context, "llvm.loop.unroll.disable"));
    B.CreateBr(Index->getParent())
        ->setMetadata(LLVMContext::MD_loop, makePostTransformationMetadata(
                                                Context, nullptr, {}, Never));
  } else {
    After = createBlock(B, Name + ".done");
    B.CreateCondBr(B.CreateICmpULT(Next, End), Index->getParent(), After);
  }
  B.SetInsertPoint(After);
}

void weft::emitLoop(IRBuilderBase &B, Value *Begin, Value *End, Value *Step,
                    const Twine &Name, function_ref<void(Value *)> Body) {
  if (isa<Constant>(Begin) && isa<Constant>(End) && isa<Constant>(Step) &&
      B.CreateICmpULT(B.CreateAdd(Begin, Step), End) == B.getFalse())
    return Body(Begin);
  LoopNest Nest(B);
  Body(Nest.openLoop(Begin, End, Step, Name));
  Nest.close();
}

void weft::emitIf(IRBuilderBase &B, Value *Condition, function_ref<void()> Then,
                  function_ref<void()> Else) {
  if (auto *Known = dyn_cast<ConstantInt>(Condition)) {
    if (function_ref<void()> Arm = Known->isOne() ? Then : Else)
      Arm();
    return;
  }
  BasicBlock *Done = createBlock(B, "endif");
  BasicBlock *Otherwise = Else ? createBlock(B, "else") : Done;
  BasicBlock *Taken = createBlock(B, "then");
  B.CreateCondBr(Condition, Taken, Otherwise);
  for (auto [Block, Arm] : {std::pair(Taken, Then), {Otherwise, Else}}) {
    if (!Arm)
      continue;
    B.SetInsertPoint(Block);
    Arm();
    B.CreateBr(Done);
  }
  B.SetInsertPoint(Done);
}

void weft::emitBefore(Instruction &I, const Twine &Name,
                      function_ref<void(IRBuilderBase &)> Emit) {
  BasicBlock *Before = I.getParent();
  BasicBlock *After = Before->splitBasicBlock(&I, Name);
  Before->getTerminator()->eraseFromParent();
  IRBuilder<> B(Before);
  Emit(B);
  B.CreateBr(After);
}

void weft::moveBody(IRBuilderBase &B, Function &Callee,
                    ArrayRef<Value *> Args) {
  Function &Caller = *B.GetInsertBlock()->getParent();
  for (auto [Param, Arg] : zip_equal(Callee.args(), Args))
    Param.replaceAllUsesWith(Arg);
  BasicBlock *Done = createBlock(B, Callee.getName() + ".done");
  for (BasicBlock &BB : Callee)
    if (auto *Return = dyn_cast<ReturnInst>(BB.getTerminator())) {
      BranchInst::Create(Done, &BB)->setDebugLoc(Return->getDebugLoc());
      Return->eraseFromParent();
    }
  BasicBlock &First = Callee.getEntryBlock(), &Top = Caller.getEntryBlock();
  B.CreateBr(&First);
  for (Instruction &I : make_early_inc_range(First))
    if (auto *Alloca = dyn_cast<AllocaInst>(&I);
        Alloca && isa<Constant>(Alloca->getArraySize()))
      Alloca->moveBefore(Top, Top.begin());
  Caller.splice(Done->getIterator(), &Callee);
  Callee.eraseFromParent();
  B.SetInsertPoint(Done);
}

Function *weft::copyFunction(Function &F) {
  DISubprogram *Subprogram = F.getSubprogram();
  F.setSubprogram(nullptr);
  ValueToValueMapTy Map;
  Function *Copy = CloneFunction(&F, Map);
  F.setSubprogram(Subprogram);
  return Copy;
}

Value *weft::createGroupSize(IRBuilderBase &B, const Variant &V, unsigned Dim) {
  Value *Size = createEnqueuedSize(B, V, Dim);
  if (V.has(WEFT_FACT_WHOLE_GROUPS) || Size == B.getInt64(1))
    return Size;
  Value *Done = B.CreateNUWMul(createMarker(B, Marker::GroupId, Dim), Size);
  return B.CreateBinaryIntrinsic(
      Intrinsic::umin, Size,
      B.CreateNUWSub(createMarker(B, Marker::GlobalSize, Dim), Done));
}

Value *weft::createOpaque(IRBuilderBase &B, Value *Vector) {
  Type *Ty = Vector->getType();
  Type *Floats = Ty->getWithNewType(
      Ty->getScalarSizeInBits() == 32 ? B.getFloatTy() : B.getDoubleTy());
  return B.CreateBitCast(
      B.CreateArithmeticFence(B.CreateBitCast(Vector, Floats), Floats), Ty);
}
