//===- Extremes.cpp - The smaller of two floats, where -0 is below 0 ------===//
//
// For scalars, x86's code generator tests the sign in an integer register, and
// a running minimum then takes some thirty cycles a step. A plain comparison
// does unless both are zeros or one is a NaN, and a branch on that is no part
// of the chain.
//
//===----------------------------------------------------------------------===//

#include "Detour.h"
#include "weft/CPU/Late/Passes.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;
using namespace weft;

static bool isSlowExtreme(const Instruction *I) {
  const auto *Call = dyn_cast<IntrinsicInst>(I);
  return Call && (I->getType()->isFloatTy() || I->getType()->isDoubleTy()) &&
         is_contained({Intrinsic::minimumnum, Intrinsic::maximumnum},
                      Call->getIntrinsicID()) &&
         !Call->hasNoSignedZeros() && none_of(Call->args(), IsaPred<Constant>);
}

static void compareFirst(IntrinsicInst &Call) {
  IRBuilder<> B(&Call);
  Value *X = B.CreateFreeze(Call.getArgOperand(0)),
        *Y = B.CreateFreeze(Call.getArgOperand(1));
  Value *Plain = B.CreateSelect(Call.getIntrinsicID() == Intrinsic::minimumnum
                                    ? B.CreateFCmpOLT(X, Y)
                                    : B.CreateFCmpOGT(X, Y),
                                X, Y);
  Value *Size = B.CreateUnaryIntrinsic(Intrinsic::fabs, X);
  Size = B.CreateFAdd(Size, B.CreateUnaryIntrinsic(Intrinsic::fabs, Y));
  runOnlyIf(Call, B.CreateFCmpUEQ(Size, ConstantFP::getZero(Call.getType())),
            Plain, MDBuilder(B.getContext()).createUnlikelyBranchWeights());
}

void weft::cheapenScalarExtremes(Function &F, const TargetMachine &Machine) {
  if (!Machine.getTargetTriple().isX86())
    return;
  // Last first, because splitting a block moves all that follows.
  auto Slow =
      filter_to_vector(make_pointer_range(instructions(F)), isSlowExtreme);
  for (Instruction *I : reverse(Slow))
    compareFirst(cast<IntrinsicInst>(*I));
}
