//===- Replicate.cpp - One instruction, lane by lane ----------------------===//

#include "Widen.h"
#include "weft/IR/Atomics.h"
#include "weft/IR/Remarks.h"

using namespace llvm;
using namespace weft;

/// Emits a loop over the set bits of \p Mask that threads \p Result through.
static Value *emitLaneLoop(StepBuilder &B, Value *Mask, Value *Result,
                           function_ref<Value *(Value *, Value *)> RunLane) {
  Value *Active = B.createBits(Mask);
  BasicBlock *Before = B.GetInsertBlock();
  BasicBlock *Done = B.createBlock("lanes.done");
  BasicBlock *Body = B.createBlock("lane");
  BasicBlock *Header = B.createBlock("lanes");
  B.CreateBr(Header);

  B.SetInsertPoint(Header);
  PHINode *Left = B.CreatePHI(Active->getType(), 2, "lanes.left");
  PHINode *Results = Result ? B.CreatePHI(Result->getType(), 2) : nullptr;
  B.CreateCondBr(B.CreateIsNull(Left), Done, Body);

  B.SetInsertPoint(Body);
  Value *Lane = B.CreateZExtOrTrunc(
      B.CreateBinaryIntrinsic(Intrinsic::cttz, Left, B.getTrue()),
      B.getInt32Ty(), "lane");
  Value *Next = RunLane(Lane, Results);
  Left->addIncoming(Active, Before);
  Left->addIncoming(
      B.CreateAnd(Left,
                  B.CreateSub(Left, ConstantInt::get(Left->getType(), 1))),
      Body);
  if (Results) {
    Results->addIncoming(Result, Before);
    Results->addIncoming(Next, Body);
  }
  B.CreateBr(Header);
  B.SetInsertPoint(Done);
  return Results;
}

void weft::replicate(StepBuilder &B, Instruction &I, unsigned Part) {
  // Atomics have remarks of their own.
  if (!Part && !I.isAtomic() && !B.S.getVariant().Fallback)
    remarkSerialCall(I);
  auto RunLane = [&](Value *Lane, Value *Results) {
    Value *Copy =
        B.createCopy(I, [&](Value *V) { return B.getLane(V, Part, Lane); });
    return Results ? B.createInsertLane(Results, Copy, Lane) : nullptr;
  };
  Value *Result = I.use_empty()
                      ? nullptr
                      : Constant::getNullValue(B.getWideType(I.getType()));
  Value *Mask = B.getMask(&I, Part);
  // A privatized update becomes too much code to have it for each lane.
  auto *Update = dyn_cast<AtomicRMWInst>(&I);
  if (Mask || isa<CallInst>(I) || (Update && isPrivatized(*Update)))
    Result = emitLaneLoop(B, Mask, Result, RunLane);
  else
    for (unsigned Lane : seq(B.T.Width))
      Result = RunLane(B.getInt32(Lane), Result);
  B.setVector(&I, Part, Result);
}
