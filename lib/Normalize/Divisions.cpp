//===- Divisions.cpp - Integer division that does not trap ----------------===//
//
// A kernel may divide by zero and ignore the result, but to LLVM that is
// undefined behavior, and on x86 a signal. So is INT_MIN / -1.
//
// Each guard looks only at the divisor, so that a divisor which is the same for
// all items stays so.
//
//===----------------------------------------------------------------------===//

#include "weft/Normalize/Stages.h"
#include "llvm/Analysis/SimplifyQuery.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;

static bool isSigned(const Instruction &I) {
  return I.getOpcode() == Instruction::SDiv ||
         I.getOpcode() == Instruction::SRem;
}

static bool cannotTrap(const Instruction &I) {
  const DataLayout &DL = I.getDataLayout();
  Value *Divisor = I.getOperand(1);
  if (!isKnownNonZero(Divisor, DL))
    return false;
  // A bit that is known to be 0 rules out -1.
  return !isSigned(I) || !computeKnownBits(Divisor, DL).Zero.isZero() ||
         isSafeToSpeculativelyExecute(&I);
}

static void guard(Instruction &I) {
  IRBuilder<> B(&I);
  Value *Divisor = I.getOperand(1);
  Type *Ty = I.getType();
  Constant *One = ConstantInt::get(Ty, 1);
  if (!isSigned(I))
    return I.setOperand(1,
                        B.CreateBinaryIntrinsic(Intrinsic::umax, Divisor, One));

  Value *IsZeroOrMinusOne = B.CreateICmpULE(B.CreateAdd(Divisor, One), One);
  I.setOperand(1, B.CreateSelect(IsZeroOrMinusOne, One, Divisor));
  // x % -1 is x % 1, but x / -1 is -(x / 1).
  if (I.getOpcode() == Instruction::SDiv) {
    Instruction *Quotient = B.Insert(I.clone());
    Value *Negates = B.CreateICmpEQ(Divisor, Constant::getAllOnesValue(Ty));
    I.replaceAllUsesWith(
        B.CreateSelect(Negates, B.CreateNeg(Quotient), Quotient));
    I.eraseFromParent();
  }
}

void weft::guardDivisions(Module &M) {
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (I.isIntDivRem() && !cannotTrap(I))
        guard(I);
}
