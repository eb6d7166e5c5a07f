//===- Widen.cpp - Arithmetic and calls for a whole step ------------------===//

#include "Widen.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace weft;

/// Hints to the optimizer, which mean nothing for a vector of items.
static bool isHint(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && I.getType()->isVoidTy() &&
         (Call->isAssumeLikeIntrinsic() ||
          Call->getIntrinsicID() == Intrinsic::prefetch);
}

/// One prefetch serves all the lanes of a vector whose addresses are close.
static void emitPrefetches(StepBuilder &B, IntrinsicInst &Hint) {
  if (Hint.getIntrinsicID() != Intrinsic::prefetch ||
      !B.hasScalar(Hint.getArgOperand(0)))
    return;
  for (unsigned Part : B.getOwners(Hint.getArgOperand(0)))
    B.createCopy(Hint, [&](Value *V) { return B.getScalar(V, Part); });
}

static Value *emitId(StepBuilder &B, CallInst &Call, Marker Kind,
                     unsigned Part) {
  if (Kind == Marker::Slot)
    return B.getInt32(Part * B.T.Width);
  unsigned Dim = getDimension(Call), Offset = 0;
  if (Dim == B.T.LaneDim)
    Offset = Part % B.T.Vectors * B.T.Width;
  else if (Dim == B.T.RowDim)
    Offset = Part / B.T.Vectors;
  Value *First = B.CreateCall(Call.getCalledFunction(), B.getInt32(Dim));
  return B.CreateAdd(First, ConstantInt::get(Call.getType(), Offset),
                     Call.getName(), /*HasNUW=*/true,
                     /*HasNSW=*/Call.getType()->isIntegerTy(32));
}

static Value *emitScalar(StepBuilder &B, Instruction &I, unsigned Part) {
  if (std::optional<Marker> Kind = getCalledMarker(&I))
    if (isItemId(*Kind) || *Kind == Marker::Slot)
      return emitId(B, cast<CallInst>(I), *Kind, Part);
  auto Copy = [&]() -> Value * {
    return B.createCopy(I, [&](Value *V) { return B.getScalar(V, Part); });
  };
  // Some part has an active lane, but perhaps not this one.
  if (!B.Masks[0] || B.getOwners(&I).size() == 1 ||
      isSafeToSpeculativelyExecute(&I, nullptr, nullptr, nullptr, nullptr,
                                   /*UseVariableInfo=*/false))
    return Copy();
  bool HasResult = !I.getType()->isVoidTy();
  PartValues Result = B.createIfElse(
      B.createAny(B.getMask(&I, Part)),
      [&] { return PartValues(HasResult, Copy()); },
      [&] {
        return HasResult ? PartValues{Constant::getNullValue(I.getType())}
                         : PartValues();
      });
  return HasResult ? Result.front() : nullptr;
}

static bool hasVectorForm(const StepBuilder &B, const IntrinsicInst &Call) {
  Intrinsic::ID ID = Call.getIntrinsicID();
  return (isTriviallyVectorizable(ID) || isa<WithOverflowInst>(Call)) &&
         all_of(Call.args(), [&](const Use &Arg) {
           return B.isLaneUniform(Arg) || !isVectorIntrinsicWithScalarOpAtArg(
                                              ID, Arg.getOperandNo(), nullptr);
         });
}

static bool hasVectorForm(const StepBuilder &B, const Instruction &I) {
  if (isa<ExtractValueInst, InsertValueInst, SelectInst>(I))
    return !I.getOperand(0)->getType()->isVectorTy();
  if (isa<ExtractElementInst>(I))
    return isa<ConstantInt>(I.getOperand(1)) &&
           isSafeToSpeculativelyExecute(&I) &&
           cast<ConstantInt>(I.getOperand(1))
               ->getValue()
               .ult(cast<FixedVectorType>(I.getOperand(0)->getType())
                        ->getNumElements());
  if (I.getType()->isVectorTy() || any_of(I.operands(), [](const Value *V) {
        return V->getType()->isVectorTy() || V->getType()->isAggregateType();
      }))
    return false;
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return hasVectorForm(B, *Call);
  return isa<BinaryOperator, UnaryOperator, CmpInst, CastInst, FreezeInst,
             GetElementPtrInst>(I);
}

static Value *emitVector(StepBuilder &B, Instruction &I, unsigned Part) {
  auto Wide = [&](unsigned Index) {
    return B.getVector(I.getOperand(Index), Part);
  };
  auto Narrowest = [&](Value *V) {
    return B.isLaneUniform(V) ? B.getScalar(V, Part) : B.getVector(V, Part);
  };
  Type *WideTy = B.getWideType(I.getType());

  if (I.isIntDivRem())
    return createDivision(B, cast<BinaryOperator>(I), Part);
  if (getWideProductKind(I) != WideProduct::No)
    return createWideProduct(B, cast<BinaryOperator>(I), Part);
  if (auto *Extract = dyn_cast<ExtractElementInst>(&I))
    return B.CreateExtractValue(
        Wide(0), cast<ConstantInt>(Extract->getIndexOperand())->getZExtValue());
  if (isa<SelectInst>(I) && !WideTy->isVectorTy()) {
    Value *Condition = Wide(0), *True = Wide(1);
    return B.createBlend(Condition, True, Wide(2));
  }
  if (auto *Call = dyn_cast<IntrinsicInst>(&I)) {
    Intrinsic::ID ID = Call->getIntrinsicID();
    auto Args = map_to_vector(Call->args(), [&](Use &Arg) {
      return isVectorIntrinsicWithScalarOpAtArg(ID, Arg.getOperandNo(), nullptr)
                 ? B.getScalar(Arg, Part)
                 : B.getVector(Arg, Part);
    });
    Value *Result = B.CreateIntrinsic(WideTy, ID, Args);
    B.copyFlags(I, Result);
    return Result;
  }
  Instruction *Copy = B.createCopy(I, [&](Value *V) {
    return isa<GetElementPtrInst>(I) ? Narrowest(V) : B.getVector(V, Part);
  });
  Copy->mutateType(WideTy);
  return Copy;
}

void weft::widen(StepBuilder &B, Instruction &I) {
  if (isHint(I))
    return emitPrefetches(B, cast<IntrinsicInst>(I));
  if (isMarkerCall(&I, Marker::Spin))
    return void(createMarker(B, Marker::Spin));
  if (std::optional<Marker> Kind = getCalledMarker(&I);
      Kind && isSubGroupOperation(*Kind))
    return widenSubGroupOperation(B, cast<CallInst>(I));
  if (B.hasScalar(&I))
    for (unsigned Part : B.getOwners(&I))
      B.setScalar(&I, Part, emitScalar(B, I, Part));
  if (!B.hasVector(&I))
    return;

  if (isa<LoadInst, StoreInst>(I))
    return widenAccess(B, I);
  if (auto *RMW = dyn_cast<AtomicRMWInst>(&I);
      RMW && combineAtomicUpdate(B, *RMW))
    return;
  for (unsigned Part : B.getOwners(&I))
    if (hasVectorForm(B, I))
      B.setVector(&I, Part, emitVector(B, I, Part));
    else
      replicate(B, I, Part);
}

bool weft::isSafeWithoutLanes(const StepBuilder &B, Instruction &I) {
  if (isHint(I))
    return true;
  if (isa<LoadInst, StoreInst>(I))
    return classifyAccess(I, B.S).Kind == Access::Contiguous;
  return (!B.hasVector(&I) || hasVectorForm(B, I)) && !I.isIntDivRem() &&
         isSafeToSpeculativelyExecute(&I);
}
