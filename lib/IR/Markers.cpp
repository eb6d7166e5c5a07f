//===- Markers.cpp - Calls that stand for the execution model -------------===//

#include "weft/IR/Markers.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace weft;

static constexpr StringLiteral Prefix = "weft.";

/// Indexed by Marker. Overloaded markers add their type: weft.shuffle.f32.
static constexpr StringLiteral Names[] = {
    "local_id",
    "global_id",
    "group_id",
    "local_size",
    "enqueued_local_size",
    "global_size",
    "global_offset",
    "num_groups",
    "local_linear_id",
    "work_dim",
    "sub_group_size",
    "slot",
    "num_slots",
    "workset_data",
    "geometry",
    "is_local",
    "is_private",
    "barrier",
    "spin",
    "sub_group_barrier",
    "ballot",
    "shuffle",
    "reduce",
    "inclusive_scan",
    "exclusive_scan",
};
static_assert(std::size(Names) == unsigned(Marker::ExclusiveScan) + 1);

std::optional<Marker> weft::getMarker(const Function &F) {
  if (F.isIntrinsic() || !F.isDeclaration())
    return std::nullopt;
  StringRef Name = F.getName();
  if (!Name.consume_front(Prefix))
    return std::nullopt;
  const StringLiteral *Found = find(Names, Name.split('.').first);
  if (Found == std::end(Names))
    return std::nullopt;
  return Marker(Found - Names);
}

std::optional<Marker> weft::getCalledMarker(const Value *V) {
  if (const auto *Call = dyn_cast<CallInst>(V))
    if (const Function *Callee = Call->getCalledFunction())
      return getMarker(*Callee);
  return std::nullopt;
}

unsigned weft::getDimension(const CallBase &Call) {
  return cast<ConstantInt>(Call.getArgOperand(0))->getZExtValue();
}

Combiner weft::getCombiner(const CallBase &Call) {
  return Combiner(cast<ConstantInt>(Call.getArgOperand(1))->getZExtValue());
}

static bool isOverloaded(Marker Kind) { return Kind >= Marker::Shuffle; }

static Type *getResultType(IRBuilderBase &B, Marker Kind,
                           ArrayRef<Value *> Args) {
  switch (Kind) {
  case Marker::WorkDim:
  case Marker::SubGroupSize:
  case Marker::Slot:
  case Marker::NumSlots:
    return B.getInt32Ty();
  case Marker::WorksetData:
  case Marker::Geometry:
    return B.getPtrTy();
  case Marker::IsLocal:
  case Marker::IsPrivate:
    return B.getInt1Ty();
  case Marker::Barrier:
  case Marker::Spin:
  case Marker::SubGroupBarrier:
    return B.getVoidTy();
  default:
    return isOverloaded(Kind) ? Args[0]->getType() : B.getInt64Ty();
  }
}

static void setAttributes(Function &F, Marker Kind) {
  F.setDoesNotThrow();
  F.setWillReturn();
  if (Kind < Marker::Barrier) {
    F.setDoesNotAccessMemory();
    F.setSpeculatable();
    F.setNoSync();
    if (Kind != Marker::IsLocal && Kind != Marker::IsPrivate)
      F.addRetAttr(Attribute::NoUndef);
    return;
  }
  F.setConvergent();
  F.addFnAttr(Attribute::NoMerge);
  if (Kind == Marker::Barrier)
    F.setCannotDuplicate();
  else if (Kind != Marker::SubGroupBarrier)
    F.setOnlyAccessesInaccessibleMemory();
}

static CallInst *callMarker(IRBuilderBase &B, Marker Kind, Type *Result,
                            ArrayRef<Value *> Args) {
  std::string Name = (Prefix + Names[unsigned(Kind)]).str();
  if (isOverloaded(Kind) || Result != getResultType(B, Kind, Args))
    Name += (Result->isIntegerTy() ? ".i" : ".f") +
            std::to_string(Result->getScalarSizeInBits());

  Module &M = *B.GetInsertBlock()->getModule();
  Function *F = M.getFunction(Name);
  if (!F) {
    auto Params = map_to_vector(Args, [](Value *V) { return V->getType(); });
    F = Function::Create(FunctionType::get(Result, Params, false),
                         GlobalValue::ExternalLinkage, Name, M);
    setAttributes(*F, Kind);
    // Keeps the optimizer from merging two calls into one on a phi.
    if (hasDimension(Kind))
      F->addFnAttr(Attribute::NoMerge);
  }
  return B.CreateCall(F, Args);
}

CallInst *weft::createMarker(IRBuilderBase &B, Marker Kind,
                             ArrayRef<Value *> Args) {
  return callMarker(B, Kind, getResultType(B, Kind, Args), Args);
}

CallInst *weft::createNarrowMarker(IRBuilderBase &B, Marker Kind,
                                   unsigned Dim) {
  return callMarker(B, Kind, B.getInt32Ty(), B.getInt32(Dim));
}

CallInst *weft::createMarker(IRBuilderBase &B, Marker Kind, unsigned Dim) {
  return createMarker(B, Kind, B.getInt32(Dim));
}

SmallVector<CallInst *> weft::findMarkerCalls(Function &F, Marker Kind) {
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (isMarkerCall(&I, Kind))
      Calls.push_back(cast<CallInst>(&I));
  return Calls;
}

void weft::replaceMarkers(
    Function &F,
    function_ref<Value *(IRBuilderBase &, Marker, CallInst &)> Lower) {
  SmallVector<std::pair<CallInst *, Marker>> Calls;
  for (Instruction &I : instructions(F))
    if (std::optional<Marker> Kind = getCalledMarker(&I))
      Calls.emplace_back(cast<CallInst>(&I), *Kind);
  for (auto [Call, Kind] : Calls) {
    IRBuilder<> B(Call);
    Value *New = Lower(B, Kind, *Call);
    if (!New)
      continue;
    if (!Call->getType()->isVoidTy())
      Call->replaceAllUsesWith(New);
    Call->eraseFromParent();
  }
}

Value *weft::createCombine(IRBuilderBase &B, Combiner Op, Value *L, Value *R) {
  switch (Op) {
  case Combiner::Add:
    return B.CreateAdd(L, R);
  case Combiner::Mul:
    return B.CreateMul(L, R);
  case Combiner::And:
    return B.CreateAnd(L, R);
  case Combiner::Or:
    return B.CreateOr(L, R);
  case Combiner::Xor:
    return B.CreateXor(L, R);
  case Combiner::SMin:
    return B.CreateBinaryIntrinsic(Intrinsic::smin, L, R);
  case Combiner::SMax:
    return B.CreateBinaryIntrinsic(Intrinsic::smax, L, R);
  case Combiner::UMin:
    return B.CreateBinaryIntrinsic(Intrinsic::umin, L, R);
  case Combiner::UMax:
    return B.CreateBinaryIntrinsic(Intrinsic::umax, L, R);
  case Combiner::FAdd:
    return B.CreateFAdd(L, R);
  case Combiner::FMul:
    return B.CreateFMul(L, R);
  case Combiner::FMin:
    return B.CreateMinNum(L, R);
  case Combiner::FMax:
    return B.CreateMaxNum(L, R);
  }
  llvm_unreachable("unknown combiner");
}

Constant *weft::getIdentity(Combiner Op, Type *Ty) {
  unsigned Bits = Ty->getScalarSizeInBits();
  switch (Op) {
  case Combiner::Add:
  case Combiner::Or:
  case Combiner::Xor:
  case Combiner::UMax:
  case Combiner::FAdd:
    return Constant::getNullValue(Ty);
  case Combiner::Mul:
    return ConstantInt::get(Ty, 1);
  case Combiner::And:
  case Combiner::UMin:
    return Constant::getAllOnesValue(Ty);
  case Combiner::SMin:
    return ConstantInt::get(Ty, APInt::getSignedMaxValue(Bits));
  case Combiner::SMax:
    return ConstantInt::get(Ty, APInt::getSignedMinValue(Bits));
  case Combiner::FMul:
    return ConstantFP::get(Ty, 1.0);
  case Combiner::FMin:
    return ConstantFP::getInfinity(Ty);
  case Combiner::FMax:
    return ConstantFP::getInfinity(Ty, /*Negative=*/true);
  }
  llvm_unreachable("unknown combiner");
}
