//===- Rounding.cpp - The same bits under every mapping -------------------===//

#include "weft/CPU/Prepare/Rounding.h"
#include "weft/GPU/Map/Passes.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/ValueHandle.h"

using namespace llvm;
using namespace weft;

/// The error of `div.full` and of `sqrt.approx` is no more than this.
static constexpr float ApproximateULPs = 2;

void weft::markApproximations(Function &F) {
  for (Instruction &I : instructions(F))
    if (auto *Op = dyn_cast<FPMathOperator>(&I))
      if (Op->getFPAccuracy() >= ApproximateULPs &&
          I.getType()->getScalarType()->isFloatTy())
        I.setHasApproxFunc(true);
}

void weft::settleRoundingForGPU(Function &F) {
  auto IsDivision = [](const Instruction &I) {
    return I.getOpcode() == Instruction::FDiv;
  };
  SmallVector<WeakVH> ExactDivisions;
  SmallVector<Instruction *> ApproximateCalls;
  for (Instruction &I : instructions(F))
    if (IsDivision(I) && !I.hasApproxFunc())
      ExactDivisions.emplace_back(&I);
    else if (isa<CallInst>(I) && isa<FPMathOperator>(I) && I.hasApproxFunc())
      ApproximateCalls.push_back(&I);

  settleRounding(F);

  // That has dropped the flag, and has made new divisions of some that had it.
  DenseSet<Value *> Exact(ExactDivisions.begin(), ExactDivisions.end());
  for (Instruction &I : instructions(F))
    if (IsDivision(I) && !Exact.contains(&I) &&
        I.getType()->getScalarType()->isFloatTy())
      I.setHasApproxFunc(true);
  for (Instruction *Call : ApproximateCalls)
    Call->setHasApproxFunc(true);
}
