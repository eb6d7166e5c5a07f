//===- SubgroupCalls.cpp - Subgroup operations that NVVM lacks ------------===//

#include "weft/MLIR/SubgroupCalls.h"
#include "weft/IR/Markers.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace weft;

/// Markers take scalars, so this applies \p Fn to each element of a vector.
static Value *mapElements(IRBuilderBase &B, Value *V,
                          function_ref<Value *(Value *)> Fn) {
  auto *Ty = dyn_cast<FixedVectorType>(V->getType());
  if (!Ty)
    return Fn(V);
  Value *Result = PoisonValue::get(Ty);
  for (unsigned I = 0; I < Ty->getNumElements(); ++I)
    Result = B.CreateInsertElement(Result, Fn(B.CreateExtractElement(V, I)), I);
  return Result;
}

static Value *createReduce(IRBuilderBase &B, Value *V, Combiner Op) {
  return createMarker(B, Marker::Reduce, {V, B.getInt32(unsigned(Op))});
}

/// `minimumf` and `maximumf` pass NaNs on and put -0 below +0, as no combiner
/// of floats does. So this compares keys that are ordered as signed integers.
static Value *createStrictExtremum(IRBuilderBase &B, Value *V, bool Max) {
  unsigned Bits = V->getType()->getScalarSizeInBits();
  auto FlipNegative = [&](Value *X) {
    return B.CreateXor(X, B.CreateLShr(B.CreateAShr(X, Bits - 1), 1));
  };
  // Both of these keys decode to NaNs.
  Value *Winner = B.getInt(Max ? APInt::getSignedMaxValue(Bits)
                               : APInt::getSignedMinValue(Bits));
  Value *Key = FlipNegative(B.CreateBitCast(V, Winner->getType()));
  Key = B.CreateSelect(B.CreateFCmpUNO(V, V), Winner, Key);
  Key = createReduce(B, Key, Max ? Combiner::SMax : Combiner::SMin);
  return B.CreateBitCast(FlipNegative(Key), V->getType());
}

static Value *createReduce(IRBuilderBase &B, Value *V, StringRef Op) {
  if (Op == "minimumf" || Op == "maximumf")
    return createStrictExtremum(B, V, Op == "maximumf");
  bool IsFloat = V->getType()->isFloatingPointTy();
  return createReduce(B, V,
                      StringSwitch<Combiner>(Op)
                          .Case("add", IsFloat ? Combiner::FAdd : Combiner::Add)
                          .Case("mul", IsFloat ? Combiner::FMul : Combiner::Mul)
                          .Case("and", Combiner::And)
                          .Case("or", Combiner::Or)
                          .Case("xor", Combiner::Xor)
                          .Case("minsi", Combiner::SMin)
                          .Case("maxsi", Combiner::SMax)
                          .Case("minui", Combiner::UMin)
                          .Case("maxui", Combiner::UMax)
                          .Case("minnumf", Combiner::FMin)
                          .Case("maxnumf", Combiner::FMax));
}

static Value *createFirstLane(IRBuilderBase &B) {
  Value *Active = createMarker(B, Marker::Ballot, {B.getTrue()});
  return B.CreateTrunc(
      B.CreateBinaryIntrinsic(Intrinsic::cttz, Active, B.getTrue()),
      B.getInt32Ty());
}

static Value *lowerCall(CallInst &Call, StringRef Kind, StringRef Op) {
  IRBuilder<> B(&Call);
  if (Kind == FirstLaneCall)
    return createFirstLane(B);
  return mapElements(B, Call.getArgOperand(0), [&](Value *V) -> Value * {
    if (Kind == ShuffleCall)
      return createMarker(B, Marker::Shuffle, {V, Call.getArgOperand(1)});
    return createReduce(B, V, Op);
  });
}

void weft::replaceSubgroupCalls(Module &M) {
  for (Function &F : make_early_inc_range(M)) {
    auto [Kind, Rest] = F.getName().split('.');
    if (!is_contained({ShuffleCall, ReduceCall, FirstLaneCall}, Kind))
      continue;
    for (User *U : make_early_inc_range(F.users())) {
      auto *Call = cast<CallInst>(U);
      Call->replaceAllUsesWith(lowerCall(*Call, Kind, Rest.split('.').first));
      Call->eraseFromParent();
    }
    F.eraseFromParent();
  }
}
