//===- Floats.cpp - PTX's floating-point arithmetic -----------------------===//

#include "Numbers.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace weft;
using namespace weft::ptx;

/// Applies \p Compute to \p Count operands, or to each half of them, and then
/// `.sat` and `.ftz`.
static void emitFormula(Emitter &E, unsigned Count, Formula Compute) {
  IRBuilderBase &B = E.B;
  SmallVector<Value *> Args;
  for (unsigned N : seq(Count))
    Args.push_back(E.read(N + 1));
  bool Saturates = E.take("sat");
  auto Whole = [&](ArrayRef<Value *> In) {
    return Saturates ? createSaturation(B, Compute(In)) : Compute(In);
  };
  if (E.getType() == F32)
    return E.write(computeFlushing(B, E.take("ftz"), Args, Whole));
  if (E.getType() != F16x2)
    return E.write(Whole(Args));
  Value *Result = B.getInt32(0);
  for (uint64_t Shift : {0, 16}) {
    Value *Half = Whole(map_to_vector(Args, [&](Value *Pair) {
      return convertBits(B, B.CreateLShr(Pair, Shift), B.getHalfTy());
    }));
    Result = B.CreateOr(
        B.CreateShl(convertBits(B, Half, B.getInt32Ty()), Shift), Result);
  }
  E.write(Result);
}

/// The sum of two doubles, with its last bit set if it is not exact. To round
/// that to a narrower type is to round the exact sum.
static Value *createStickySum(IRBuilderBase &B, Value *X, Value *Y) {
  Value *Sum = B.CreateFAdd(X, Y), *OfY = B.CreateFSub(Sum, X);
  Value *LostOfX = B.CreateFSub(X, B.CreateFSub(Sum, OfY));
  Value *Lost = B.CreateFAdd(LostOfX, B.CreateFSub(Y, OfY));
  Value *Bits = B.CreateBitCast(Sum, B.getInt64Ty());
  Value *WentOutwards = B.CreateLShr(
      B.CreateXor(Bits, B.CreateBitCast(Lost, B.getInt64Ty())), 63);
  Value *Odd = B.CreateBitCast(B.CreateOr(B.CreateSub(Bits, WentOutwards), 1),
                               Sum->getType());
  return B.CreateSelect(
      B.CreateFCmpONE(Lost, ConstantFP::getZero(Sum->getType())), Odd, Sum);
}

static Value *createNearest(IRBuilderBase &B, StringRef Name,
                            ArrayRef<Value *> Args) {
  Type *Ty = Args[0]->getType();
  if (Name == "fma" || Name == "mad")
    return B.CreateIntrinsic(Ty, Intrinsic::fma, Args);
  if (Name == "sqrt")
    return B.CreateUnaryIntrinsic(Intrinsic::sqrt, Args[0]);
  if (Name == "rcp")
    return B.CreateFDiv(ConstantFP::get(Ty, 1), Args[0]);
  return B.CreateBinOp(StringSwitch<Instruction::BinaryOps>(Name)
                           .Case("add", Instruction::FAdd)
                           .Case("sub", Instruction::FSub)
                           .Case("mul", Instruction::FMul)
                           .Case("div", Instruction::FDiv),
                       Args[0], Args[1]);
}

/// Rounds a float or a half once, by way of doubles. Their product is exact,
/// and their quotient or root is never so near to a float as to become one.
static Value *createThroughDouble(IRBuilderBase &B, StringRef Name,
                                  StringRef Mode, ArrayRef<Value *> Args) {
  SmallVector<Value *> Wide = map_to_vector(
      Args, [&](Value *V) { return B.CreateFPExt(V, B.getDoubleTy()); });
  Value *Result = nullptr;
  if (Name == "add" || Name == "sub" || Wide.size() == 3) {
    Value *X = Wide.size() == 3 ? B.CreateFMul(Wide[0], Wide[1]) : Wide[0];
    Value *Y = Name == "sub" ? B.CreateFNeg(Wide[1]) : Wide.back();
    // Downwards, numbers that cancel give -0.
    if (Mode == "rd") {
      X = B.CreateFNeg(X);
      Result = B.CreateFNeg(createStickySum(B, X, B.CreateFNeg(Y)));
    } else {
      Result = createStickySum(B, X, Y);
    }
  } else {
    Result = createNearest(B, Name, Wide);
  }
  if (Mode == "rn")
    return B.CreateFPTrunc(Result, Args[0]->getType());
  return callLibdevice(B, "double2float_" + Mode, B.getFloatTy(), Result);
}

template <unsigned Count> static void emitArithmetic(Emitter &E) {
  StringRef Name = E.getName();
  StringRef Mode = E.getType() == F32 ? takeRounding(E) : E.takeAny({"rn"});
  bool IsApproximate = E.take("approx");
  // The exact result is within the bounds of both.
  E.take("full");
  if (E.getType() == F64 && IsApproximate)
    E.take("ftz");
  emitFormula(E, Count, [&](ArrayRef<Value *> Args) {
    if (IsApproximate && Name == "div" && E.getType() == F32)
      return callLibdevice(E.B, "fast_fdividef", E.B.getFloatTy(), Args);
    if (Args[0]->getType()->isHalfTy() && Count == 3)
      return createThroughDouble(E.B, Name, "rn", Args);
    return Mode.empty() || Mode == "rn"
               ? createNearest(E.B, Name, Args)
               : createThroughDouble(E.B, Name, Mode, Args);
  });
}

static void emitApproximation(Emitter &E) {
  IRBuilderBase &B = E.B;
  E.require({"approx"});
  StringRef Name = StringSwitch<StringRef>(E.getName())
                       .Case("ex2", "exp2")
                       .Case("lg2", "log2")
                       .Case("sin", "fast_sin")
                       .Case("cos", "fast_cos")
                       .Default(E.getName());
  emitFormula(E, 1, [&](ArrayRef<Value *> Args) {
    Type *Ty = Args[0]->getType();
    if (Ty->isDoubleTy())
      return callLibdevice(B, Name, Ty, Args);
    Value *X = B.CreateFPExt(Args[0], B.getFloatTy());
    return B.CreateFPTrunc(callLibdevice(B, Name + "f", X->getType(), X), Ty);
  });
}

static void emitSign(Emitter &E) {
  emitFormula(E, 1, [&](ArrayRef<Value *> Args) {
    return E.getName() == "neg"
               ? E.B.CreateFNeg(Args[0])
               : E.B.CreateUnaryIntrinsic(Intrinsic::fabs, Args[0]);
  });
}

static void emitCopySign(Emitter &E) {
  Value *Sign = E.read(1), *Size = E.read(2);
  E.write(E.B.CreateCopySign(Size, Sign));
}

static void emitExtreme(Emitter &E) {
  bool KeepsNaN = E.take("NaN");
  Intrinsic::ID Max = KeepsNaN ? Intrinsic::maximum : Intrinsic::maximumnum;
  Intrinsic::ID Min = KeepsNaN ? Intrinsic::minimum : Intrinsic::minimumnum;
  emitFormula(E, 2, [&](ArrayRef<Value *> Args) {
    return E.B.CreateBinaryIntrinsic(E.getName() == "max" ? Max : Min, Args[0],
                                     Args[1]);
  });
}

static void emitTest(Emitter &E) {
  FPClassTest Class = StringSwitch<FPClassTest>(
                          E.require({"finite", "infinite", "number",
                                     "notanumber", "normal", "subnormal"}))
                          .Case("finite", fcFinite)
                          .Case("infinite", fcInf)
                          .Case("number", ~fcNan)
                          .Case("notanumber", fcNan)
                          // So PTX has it.
                          .Case("normal", fcNormal | fcZero)
                          .Case("subnormal", fcSubnormal);
  E.write(E.B.createIsFPClass(E.read(1), Class));
}

ArrayRef<InstructionRow> ptx::getFloatInstructions() {
  constexpr unsigned Halves = F16 | F16x2, All = Floats | Halves;
  constexpr unsigned Convertible = Integers | U8 | S8 | Floats | F16 | BF16;
  static constexpr InstructionRow Rows[] = {
      {"abs", emitSign, {All}},
      {"add", emitArithmetic<2>, {All}},
      {"copysign", emitCopySign, {Floats}},
      {"cos", emitApproximation, {F32}},
      {"cvt", emitConversion, {Convertible, Convertible}},
      {"cvt", emitConversion, {F16x2 | BF16x2, F32}},
      {"div", emitArithmetic<2>, {Floats}},
      {"ex2", emitApproximation, {F32 | Halves}},
      {"fma", emitArithmetic<3>, {All}},
      {"lg2", emitApproximation, {F32}},
      {"mad", emitArithmetic<3>, {Floats}},
      {"max", emitExtreme, {All}},
      {"min", emitExtreme, {All}},
      {"mul", emitArithmetic<2>, {All}},
      {"neg", emitSign, {All}},
      {"rcp", emitArithmetic<1>, {Floats}},
      {"rsqrt", emitApproximation, {Floats}},
      {"sin", emitApproximation, {F32}},
      {"sqrt", emitArithmetic<1>, {Floats}},
      {"sub", emitArithmetic<2>, {All}},
      {"tanh", emitApproximation, {F32 | Halves}},
      {"testp", emitTest, {Floats}}};
  return Rows;
}
