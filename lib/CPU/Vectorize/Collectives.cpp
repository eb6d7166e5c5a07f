//===- Collectives.cpp - Operations across the lanes of a vector ----------===//

#include "Permute.h"
#include "Widen.h"

using namespace llvm;
using namespace weft;

/// Inactive lanes get the value that changes nothing.
static Value *neutralize(StepBuilder &B, Combiner Op, Value *V, Value *Mask) {
  return Mask ? B.CreateSelect(Mask, V, getIdentity(Op, V->getType())) : V;
}

static Value *shiftUp(StepBuilder &B, Combiner Op, Value *V, unsigned By) {
  auto Lanes = map_to_vector(seq(B.T.Width), [&](unsigned Lane) -> int {
    return Lane >= By ? Lane - By : B.T.Width;
  });
  return B.CreateShuffleVector(V, getIdentity(Op, V->getType()), Lanes);
}

static Value *emitScan(StepBuilder &B, Combiner Op, Value *V) {
  for (unsigned By = 1; By < B.T.Width; By *= 2)
    V = createCombine(B, Op, shiftUp(B, Op, V, By), V);
  return V;
}

static Value *emitReduction(StepBuilder &B, Combiner Op, Value *V) {
  for (unsigned Half = B.T.Width / 2; Half; Half /= 2) {
    Value *Low = B.CreateShuffleVector(V, to_vector(seq<int>(Half)));
    V = createCombine(
        B, Op, Low,
        B.CreateShuffleVector(V, to_vector(seq<int>(Half, 2 * Half))));
  }
  return B.CreateExtractElement(V, uint64_t(0));
}

static Value *emitShuffle(StepBuilder &B, CallInst &Call) {
  Value *Source = B.CreateFreeze(B.getVector(Call.getArgOperand(0), 0));
  Value *From = Call.getArgOperand(1);
  if (B.isLaneUniform(From))
    return B.CreateExtractElement(
        Source, B.CreateAnd(B.getScalar(From, 0), B.T.Width - 1));
  return createPermute(
      B, Source,
      B.CreateAnd(B.CreateFreeze(B.getVector(From, 0)), B.T.Width - 1));
}

static Value *emitSubGroupOperation(StepBuilder &B, CallInst &Call,
                                    Marker Kind) {
  if (Kind == Marker::Shuffle)
    return emitShuffle(B, Call);
  Value *V = B.getVector(Call.getArgOperand(0), 0), *Mask = B.Masks[0];
  if (Kind == Marker::Ballot)
    return B.CreateZExt(B.createBits(Mask ? B.CreateLogicalAnd(Mask, V) : V),
                        Call.getType());
  Combiner Op = getCombiner(Call);
  V = neutralize(B, Op, V, Mask);
  if (Kind == Marker::Reduce)
    return emitReduction(B, Op, V);
  V = emitScan(B, Op, V);
  return Kind == Marker::ExclusiveScan ? shiftUp(B, Op, V, 1) : V;
}

void weft::widenSubGroupOperation(StepBuilder &B, CallInst &Call) {
  Marker Kind = *getCalledMarker(&Call);
  // The lanes are in lock step already.
  if (Kind == Marker::SubGroupBarrier)
    return;
  Value *Result = emitSubGroupOperation(B, Call, Kind);
  if (!B.hasVector(&Call))
    B.setScalar(&Call, 0, Result);
  else
    B.setVector(&Call, 0,
                Result->getType()->isVectorTy() ? Result
                                                : B.createSplat(Result));
}

/// Floating-point sums are left out: no order of the updates would round as
/// their sum does.
static std::optional<Combiner> getCombiner(AtomicRMWInst::BinOp Op) {
  switch (Op) {
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub:
    return Combiner::Add;
  case AtomicRMWInst::And:
    return Combiner::And;
  case AtomicRMWInst::Or:
    return Combiner::Or;
  case AtomicRMWInst::Xor:
    return Combiner::Xor;
  case AtomicRMWInst::Min:
    return Combiner::SMin;
  case AtomicRMWInst::Max:
    return Combiner::SMax;
  case AtomicRMWInst::UMin:
    return Combiner::UMin;
  case AtomicRMWInst::UMax:
    return Combiner::UMax;
  default:
    return std::nullopt;
  }
}

bool weft::combineAtomicUpdate(StepBuilder &B, AtomicRMWInst &RMW) {
  std::optional<Combiner> Op = ::getCombiner(RMW.getOperation());
  if (!Op || !B.S.isUniform(RMW.getPointerOperand()) ||
      !RMW.getType()->isIntegerTy())
    return false;

  PartValues Operands, Before;
  Value *Total = getIdentity(*Op, RMW.getType());
  for (unsigned Part : seq(B.T.getParts())) {
    Operands.push_back(neutralize(
        B, *Op, B.getVector(RMW.getValOperand(), Part), B.Masks[Part]));
    Before.push_back(Total);
    Total =
        createCombine(B, *Op, Total, emitReduction(B, *Op, Operands.back()));
  }
  auto *Update = cast<AtomicRMWInst>(RMW.clone());
  Update->setOperand(0, B.getScalar(RMW.getPointerOperand(), 0));
  Update->setOperand(1, Total);
  B.Insert(Update);
  if (RMW.use_empty())
    return true;

  // Each lane sees what the lanes before it would have left.
  Value *Old = B.createSplat(Update);
  for (unsigned Part : seq(B.T.getParts())) {
    Value *InPart = shiftUp(B, *Op, emitScan(B, *Op, Operands[Part]), 1);
    Value *Earlier = createCombine(B, *Op, B.createSplat(Before[Part]), InPart);
    B.setVector(&RMW, Part,
                RMW.getOperation() == AtomicRMWInst::Sub
                    ? B.CreateSub(Old, Earlier)
                    : createCombine(B, *Op, Old, Earlier));
  }
  return true;
}
