//===- Members.cpp - Calls at which items meet from anywhere --------------===//

#include "weft/IR/Members.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace weft;

static constexpr StringLiteral Tag = "members";

static CallInst *replaceBundles(CallInst &Old,
                                ArrayRef<OperandBundleDef> Bundles) {
  CallInst *New = CallInst::Create(&Old, Bundles, Old.getIterator());
  New->takeName(&Old);
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
  return New;
}

CallInst *weft::createWithMembers(IRBuilderBase &B, Marker Kind,
                                  ArrayRef<Value *> Args, Value *Mask) {
  CallInst *Call = replaceBundles(*createMarker(B, Kind, Args),
                                  OperandBundleDef(Tag.str(), Mask));
  // To LLVM an unknown bundle touches all memory, unless the call denies it.
  MemoryEffects Effects = Call->getCalledFunction()->getMemoryEffects();
  if (Effects != MemoryEffects::unknown())
    Call->setMemoryEffects(Effects);
  return Call;
}

CallInst *weft::createBarrierWithMembers(IRBuilderBase &B) {
  return createWithMembers(B, Marker::Barrier, {}, B.getInt32(~0u));
}

Value *weft::getMembers(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  if (!Call || !Call->hasOperandBundles())
    return nullptr;
  std::optional<OperandBundleUse> Bundle = Call->getOperandBundle(Tag);
  return Bundle ? Bundle->Inputs.front().get() : nullptr;
}

bool weft::waitsForMembers(const Instruction &I) {
  Value *Mask = getMembers(I);
  return Mask && !isBarrier(&I) &&
         !PatternMatch::match(Mask, PatternMatch::m_Zero());
}

/// Has each lane go through those that \p Mask names.
static Value *reduceAmong(IRBuilderBase &B, CallInst &Call, Value *Mask) {
  Value *V = Call.getArgOperand(0);
  Combiner Op = getCombiner(Call);
  Value *Active = createMarker(B, Marker::Ballot, B.getTrue());
  Active = B.CreateAnd(B.CreateTrunc(Active, Mask->getType()), Mask);
  Value *Result = getIdentity(Op, V->getType());
  for (unsigned Lane : seq(Mask->getType()->getIntegerBitWidth())) {
    Value *Theirs = createMarker(B, Marker::Shuffle, {V, B.getInt32(Lane)});
    Value *Counts = B.CreateIsNotNull(B.CreateAnd(Active, 1u << Lane));
    Result =
        B.CreateSelect(Counts, createCombine(B, Op, Result, Theirs), Result);
  }
  return Result;
}

void weft::dropMembers(Function &F) {
  replaceMarkers(F, [](IRBuilderBase &B, Marker Kind, CallInst &Call) {
    Value *Mask = Kind == Marker::Reduce ? getMembers(Call) : nullptr;
    return Mask && !PatternMatch::match(Mask, PatternMatch::m_AllOnes())
               ? reduceAmong(B, Call, Mask)
               : nullptr;
  });
  SmallVector<WeakTrackingVH> Masks;
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (Value *Mask = getMembers(I)) {
      if (isa<Instruction>(Mask))
        Masks.emplace_back(Mask);
      replaceBundles(cast<CallInst>(I), {})->removeFnAttr(Attribute::Memory);
    }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Masks);
}
