//===- Claims.cpp - Accesses beyond the claimed footprint -----------------===//

#include "Claims.h"
#include "weft/Analysis/KernelEffects.h"
#include "weft/check.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace weft;

FootprintClaims::FootprintClaims(Function &Kernel)
    : Claimed(findEffects(Kernel).findFootprint(Kernel)) {
  for (auto [Index, Access] : enumerate(Claimed.Accesses))
    for (Instruction *Site : Access.Sites)
      Claims[Site].push_back({unsigned(Index), Access.param,
                              bool(Access.flags & WEFT_ACCESS_WRITES)});
}

void FootprintClaims::check(Instruction &I, unsigned Flags, const Bounds &Place,
                            Value *Bytes, BoundsTracker &Tracker,
                            CheckerCalls &Checker) {
  Function &Kernel = *I.getFunction();
  IRBuilder<> B(&I);
  auto IsIn = [&](Argument &Param) -> Value * {
    Value *Name = Tracker.get(&Param).Object;
    return isa<Constant>(Place.Object) ? B.getInt1(Place.Object == Name)
                                       : B.CreateICmpEQ(Place.Object, Name);
  };
  Value *IsFault = B.getFalse();
  for (Argument &Param : Kernel.args())
    if (is_contained({WEFT_PARAM_GLOBAL, WEFT_PARAM_CONSTANT},
                     getParamKind(Param)))
      IsFault = B.CreateOr(IsIn(Param), IsFault);
  if (IsFault == B.getFalse())
    return;

  Value *Offset = B.CreateFreeze(Place.Offset);
  for (const Claim &Own : Claims.lookup(&I)) {
    if (Own.Writes != bool(Flags & WEFT_CHECK_WRITE))
      continue;
    Bounds Range = Checker.loadClaim(B, Own.Index);
    Value *Holds = B.CreateAnd(
        {IsIn(*Kernel.getArg(Own.Param)), B.CreateICmpULE(Bytes, Range.Size),
         B.CreateICmpULE(B.CreateSub(Offset, Range.Offset),
                         B.CreateSub(Range.Size, Bytes))});
    IsFault = B.CreateAnd(B.CreateNot(Holds), IsFault);
  }
  B.SetInsertPoint(SplitBlockAndInsertIfThen(
      IsFault, I.getIterator(), /*Unreachable=*/false,
      MDBuilder(I.getContext()).createUnlikelyBranchWeights()));
  Checker.beyondFootprint(B, Checker.createSite(I, Flags), Place, Bytes);
}
