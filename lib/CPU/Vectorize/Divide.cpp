//===- Divide.cpp - Integer division in floating point --------------------===//
//
// No CPU divides vectors of integers. The dividend is multiplied by a
// reciprocal, which a loop computes once if its divisor does not change. That
// is biased by more than all rounding errors, so the product errs on one side.
//
//===----------------------------------------------------------------------===//

#include "Widen.h"
#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;
using namespace weft;

/// Of integers of up to 32 bits. The product is a little too large, but never
/// by the 1 / Divisor that it would take to reach the next integer.
static Value *divideWords(StepBuilder &B, Value *Dividend, Value *Divisor,
                          bool IsSigned) {
  Type *Ty = Dividend->getType();
  bool IsShort = Ty->getScalarSizeInBits() <= 16;
  Type *Real = Ty->getWithNewType(IsShort ? B.getFloatTy() : B.getDoubleTy());
  auto ToReal = IsSigned ? Instruction::SIToFP : Instruction::UIToFP;
  Type *Each = Real;
  if (Value *Uniform = getSplatValue(Divisor)) {
    Divisor = Uniform;
    Each = Real->getScalarType();
  }
  Value *Reciprocal =
      B.CreateFDiv(ConstantFP::get(Each, 1 + (IsShort ? 0x1p-20 : 0x1p-40)),
                   B.CreateCast(ToReal, Divisor, Each));
  if (Each != Real)
    Reciprocal = B.CreateVectorSplat(B.T.Width, Reciprocal);
  return B.CreateCast(
      IsSigned ? Instruction::FPToSI : Instruction::FPToUI,
      B.CreateFMul(B.CreateCast(ToReal, Dividend, Real), Reciprocal), Ty);
}

/// The quotient and remainder of unsigned 64-bit integers. The first product is
/// at most 2^15 + 1 too small, and the second leaves at most one divisor over.
static std::pair<Value *, Value *> divideLongs(StepBuilder &B, Value *Dividend,
                                               Value *Divisor) {
  Type *Ty = Dividend->getType(), *Real = Ty->getWithNewType(B.getDoubleTy());
  Value *Reciprocal = B.CreateFDiv(ConstantFP::get(Real, 1 - 0x1p-50),
                                   B.CreateUIToFP(Divisor, Real));
  Value *Quotient = Constant::getNullValue(Ty), *Rest = Dividend;
  for ([[maybe_unused]] unsigned Round : seq(2)) {
    Value *Times = B.CreateFPToUI(
        B.CreateFMul(B.CreateUIToFP(Rest, Real), Reciprocal), Ty);
    Quotient = B.CreateAdd(Times, Quotient);
    Rest = B.CreateSub(Rest, B.CreateMul(Times, Divisor));
  }
  return {
      B.CreateAdd(Quotient, B.CreateZExt(B.CreateICmpUGE(Rest, Divisor), Ty)),
      B.CreateBinaryIntrinsic(Intrinsic::umin, Rest,
                              B.CreateSub(Rest, Divisor))};
}

static std::pair<Value *, Value *>
divideSignedLongs(StepBuilder &B, Value *Dividend, Value *Divisor) {
  auto Magnitude = [&](Value *V) {
    return B.CreateBinaryIntrinsic(Intrinsic::abs, V, B.getFalse());
  };
  auto WithSignOf = [&](Value *Sign, Value *V) {
    Value *IsNegative = B.CreateIsNeg(Sign);
    return B.CreateSelect(IsNegative, B.CreateNeg(V), V);
  };
  Value *Unsigned = Magnitude(Dividend);
  auto [Quotient, Rest] = divideLongs(B, Unsigned, Magnitude(Divisor));
  return {WithSignOf(B.CreateXor(Dividend, Divisor), Quotient),
          WithSignOf(Dividend, Rest)};
}

Value *weft::createDivision(StepBuilder &B, BinaryOperator &I, unsigned Part) {
  Value *Dividend = B.getVector(I.getOperand(0), Part);
  Value *Divisor = B.getVector(I.getOperand(1), Part);
  Instruction::BinaryOps Op = I.getOpcode();
  bool IsSigned = Op == Instruction::SDiv || Op == Instruction::SRem;
  bool IsQuotient = Op == Instruction::SDiv || Op == Instruction::UDiv;
  unsigned Bits = I.getType()->getIntegerBitWidth();
  auto *Fixed = dyn_cast<ConstantInt>(I.getOperand(1));
  if (Bits == 64 && B.T.Width > 1 && B.Unit.ConvertsLongs &&
      !(Fixed && Fixed->getValue().isPowerOf2())) {
    auto [Quotient, Rest] =
        (IsSigned ? divideSignedLongs : divideLongs)(B, Dividend, Divisor);
    return IsQuotient ? Quotient : Rest;
  }
  if (Fixed && !Fixed->isZero() && !Fixed->isMinusOne())
    return B.CreateBinOp(Op, Dividend, Divisor);
  if (Bits > 32 || B.T.Width == 1) {
    if (Value *Mask = B.getMask(&I, Part))
      Divisor = B.CreateSelect(Mask, Divisor,
                               ConstantInt::get(Divisor->getType(), 1));
    return B.CreateBinOp(Op, Dividend, Divisor);
  }
  Value *Quotient = divideWords(B, Dividend, Divisor, IsSigned);
  return IsQuotient ? Quotient
                    : B.CreateSub(Dividend, B.CreateMul(Quotient, Divisor));
}
