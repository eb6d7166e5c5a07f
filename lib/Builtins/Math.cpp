//===- Math.cpp - Math and common functions -------------------------------===//
//
// Those of a few instructions are emitted here. The rest call the scalar
// function of the same name in Library/, once for each component.
//
//===----------------------------------------------------------------------===//

#include "Math.h"
#include "MathLibrary.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace weft::builtins;

/// What \p Name stores through its last argument, if its first is a \p Shape.
static Type *getSecondResultType(StringRef Name, Type *Shape) {
  return is_contained({"frexp", "lgamma_r", "remquo"}, Name)
             ? Shape->getWithNewType(Type::getInt32Ty(Shape->getContext()))
             : Shape;
}

/// Calls \p Name on \p Args. If the last is a pointer, the function has a
/// second result. Returns null if the library has no such function.
static Value *callLibrary(BuiltinCall &C, StringRef Name,
                          ArrayRef<Value *> Args) {
  Type *Shape = Args[0]->getType();
  Function *F = C.Library.declare(Name, Shape);
  if (!F || F->arg_size() != Args.size())
    return nullptr;
  for (auto [Arg, Param] : zip(Args, F->args()))
    if (Arg->getType()->getScalarType() != Param.getType() ||
        (Arg->getType()->isVectorTy() &&
         getWidth(Arg->getType()) != getWidth(Shape)))
      return nullptr;
  if (Args.back()->getType()->isPointerTy() &&
      C.Params.back().Ty != getSecondResultType(Name, Shape))
    return nullptr;

  return C.mapComponents(Shape, [&](unsigned I) {
    SmallVector<Value *> Scalars;
    for (Value *Arg : Args)
      Scalars.push_back(C.getComponent(Arg, I));
    if (Args.back()->getType()->isPointerTy())
      Scalars.back() = C.CreateConstInBoundsGEP1_32(
          C.Params.back().Ty->getScalarType(), Args.back(), I);
    return C.CreateCall(F, Scalars);
  });
}

static Value *emitLibraryCall(BuiltinCall &C) {
  return callLibrary(C, C.Name, C.Args);
}

static bool isSinglePrecision(Value *V) {
  return V->getType()->getScalarType()->isFloatTy();
}

static Value *createDivide(BuiltinCall &C, Value *X, Value *Y, float ULPs) {
  return C.CreateFDiv(X, Y, "", MDBuilder(C.getContext()).createFPMath(ULPs));
}

/// The GPU's lowering makes one instruction of an intrinsic marked `afn`.
static Value *createApproximate(BuiltinCall &C, Intrinsic::ID ID, Value *X) {
  FastMathFlags Flags;
  Flags.setApproxFunc();
  return C.CreateUnaryIntrinsic(ID, X, Flags);
}

static Value *createGPUNative(BuiltinCall &C, StringRef Name) {
  Value *X = C.Args[0];
  auto Scale = [&](Value *V, double Factor) {
    return C.CreateFMul(V, ConstantFP::get(C.type(), Factor));
  };
  auto Apply = [&](Intrinsic::ID Op, Value *V) {
    return createApproximate(C, Op, V);
  };
  if (Name == "powr" && C.Args.size() == 2)
    return Apply(Intrinsic::exp2,
                 C.CreateFMul(Apply(Intrinsic::log2, X), C.Args[1]));
  if (Name == "sin" || Name == "cos")
    return Apply(Name == "sin" ? Intrinsic::sin : Intrinsic::cos, X);
  if (Name == "tan") {
    Value *Sine = Apply(Intrinsic::sin, X);
    return createDivide(C, Sine, Apply(Intrinsic::cos, X), 2.5);
  }
  double LogOfBase = Name.consume_back("10")  ? numbers::ln10 / numbers::ln2
                     : Name.consume_back("2") ? 1
                                              : numbers::log2e;
  if (Name == "exp")
    return Apply(Intrinsic::exp2, Scale(X, LogOfBase));
  if (Name == "log")
    return Scale(Apply(Intrinsic::log2, X), 1 / LogOfBase);
  return nullptr;
}

static Value *createNative(BuiltinCall &C, StringRef Name) {
  Value *Result = nullptr;
  if (isSinglePrecision(C.Args[0]))
    Result = C.ForGPU ? createGPUNative(C, Name)
                      : callLibrary(C, ("native_" + Name).str(), C.Args);
  return Result ? Result : callLibrary(C, Name, C.Args);
}

static Value *emitNative(BuiltinCall &C) { return createNative(C, C.Suffix); }

/// The native_ functions meet the bounds of -cl-fast-relaxed-math.
static bool isRelaxed(BuiltinCall &C) {
  return isa<FPMathOperator>(C.Site) && C.Site.hasApproxFunc();
}

static Value *emitRelaxable(BuiltinCall &C) {
  return isRelaxed(C) ? createNative(C, C.Name) : emitLibraryCall(C);
}

/// The GPU's own exp2 is within 2 ULP.
static Value *emitExp2(BuiltinCall &C) {
  return C.ForGPU ? createNative(C, C.Name) : emitRelaxable(C);
}

/// On the GPU, exp(X) = exp2(Y) * (1 + X - Y * ln 2), where Y = X / ln 2.
static Value *emitExp(BuiltinCall &C) {
  if (!C.ForGPU || isRelaxed(C) || !isSinglePrecision(C.Args[0]))
    return emitRelaxable(C);
  auto Number = [&](double V) { return ConstantFP::get(C.type(), V); };
  Value *Y = C.CreateFMul(C.Args[0], Number(numbers::log2e));
  Value *Rest = C.CreateFMA(Y, Number(-numbers::ln2f), C.Args[0]);
  Rest = C.CreateFMA(Y, Number(numbers::ln2f - numbers::ln2), Rest);
  Value *Rough = createApproximate(C, Intrinsic::exp2, Y);
  Value *Refined = C.CreateFMA(Rough, Rest, Rough);
  // Refining an infinity gives a NaN.
  return C.CreateSelect(C.CreateFCmpORD(Refined, Refined), Refined, Rough);
}

/// On the GPU, tanh(X) = 1 - 2 / (exp(2 * X) + 1). Where that would cancel, it
/// is X + X^3 * P(X^2), with the P of least relative error on [0, 0.6].
static Value *emitTanh(BuiltinCall &C) {
  if (!C.ForGPU || !isSinglePrecision(C.Args[0]))
    return emitLibraryCall(C);
  auto Number = [&](double V) { return ConstantFP::get(C.type(), V); };
  Value *X = C.createFAbs(C.Args[0]), *Square = C.CreateFMul(X, X);
  Value *Small = nullptr;
  for (double Term : {0.0156109605, -0.0522107926, 0.133130985, -0.333325966})
    Small = Small ? C.CreateFMA(Small, Square, Number(Term)) : Number(Term);
  Small = C.CreateFMA(C.CreateFMul(Small, Square), X, X);
  Value *Growth = createApproximate(
      C, Intrinsic::exp2, C.CreateFMul(X, Number(2 * numbers::log2e)));
  Value *Part =
      createDivide(C, Number(1), C.CreateFAdd(Growth, Number(1)), 2.5);
  Value *Large = C.CreateFMA(Part, Number(-2), Number(1));
  return C.CreateCopySign(
      C.CreateSelect(C.CreateFCmpOLT(X, Number(0.6)), Small, Large), C.Args[0]);
}

/// The half_ functions must handle every argument, as native_ ones need not.
static Value *emitHalfPrecision(BuiltinCall &C) {
  return callLibrary(C, C.Suffix, C.Args);
}

template <Intrinsic::ID ID> static Value *emitIntrinsic(BuiltinCall &C) {
  return C.CreateIntrinsic(ID, C.type(), C.Args);
}

Value *weft::builtins::createReciprocalRoot(BuiltinCall &C, Value *X) {
  // The accuracy lets the CPU use an estimate and a Newton step.
  IRBuilderBase::FastMathFlagGuard Guard(C);
  C.getFastMathFlags().setApproxFunc(C.ForGPU && isSinglePrecision(X));
  return createDivide(C, ConstantFP::get(X->getType(), 1),
                      C.CreateUnaryIntrinsic(Intrinsic::sqrt, X), 2);
}

Value *weft::builtins::createApproximateRoot(BuiltinCall &C, Value *X) {
  IRBuilderBase::FastMathFlagGuard Guard(C);
  if (isSinglePrecision(X))
    C.setDefaultFPMathTag(MDBuilder(C.getContext()).createFPMath(3));
  return C.CreateUnaryIntrinsic(Intrinsic::sqrt, X);
}

static Value *emitReciprocalRoot(BuiltinCall &C) {
  return createReciprocalRoot(C, C.Args[0]);
}

static Value *emitApproximateRoot(BuiltinCall &C) {
  return createApproximateRoot(C, C.Args[0]);
}

/// Clang marks the call with its accuracy, unless it must be correctly rounded.
static Value *emitRoot(BuiltinCall &C) {
  auto *Op = dyn_cast<FPMathOperator>(&C.Site);
  if (isRelaxed(C) || (Op && Op->getFPAccuracy() >= 3))
    return emitApproximateRoot(C);
  return emitIntrinsic<Intrinsic::sqrt>(C);
}

/// X / Y, or 1 / X.
static Value *emitDivide(BuiltinCall &C) {
  Value *X = C.Args.size() == 2 ? C.Args[0] : ConstantFP::get(C.type(), 1);
  return createDivide(C, X, C.Args.back(), 2.5);
}

static std::optional<int> getSmallExponent(Value *V) {
  using namespace PatternMatch;
  // The roundings of this many products stay well within the 16 ULP allowed.
  for (int N = -4; N <= 8; ++N)
    if (match(V, m_SpecificFP(N)) ||
        match(V, m_SpecificInt(APInt(32, N, /*isSigned=*/true))))
      return N;
  return std::nullopt;
}

/// pow and pown. Programs often write a square as a power.
static Value *emitPower(BuiltinCall &C) {
  std::optional<int> Exponent = getSmallExponent(C.Args[1]);
  if (!Exponent)
    return emitLibraryCall(C);
  Value *Result = ConstantFP::get(C.type(), 1);
  Value *Factor = *Exponent < 0 ? C.CreateFDiv(Result, C.Args[0]) : C.Args[0];
  for (unsigned Rest = std::abs(*Exponent); Rest; Rest /= 2) {
    if (Rest % 2)
      Result = C.CreateFMul(Result, Factor);
    if (Rest > 1)
      Factor = C.CreateFMul(Factor, Factor);
  }
  return Result;
}

/// min and max leave NaNs unspecified, so they can be one instruction each.
template <bool IsMax> static Value *emitMinMax(BuiltinCall &C) {
  Value *X = C.Args[0], *Y = C.Args[1];
  if (C.ForGPU)
    return IsMax ? C.CreateMaxNum(X, Y) : C.CreateMinNum(X, Y);
  return C.CreateSelect(IsMax ? C.CreateFCmpOLT(X, Y) : C.CreateFCmpOLT(Y, X),
                        Y, X);
}

static Value *emitClamp(BuiltinCall &C) {
  return C.CreateMinNum(C.CreateMaxNum(C.Args[0], C.Args[1]), C.Args[2]);
}

static Value *emitDegrees(BuiltinCall &C) {
  return C.CreateFMul(C.Args[0], ConstantFP::get(C.type(), 180 / numbers::pi));
}

static Value *emitRadians(BuiltinCall &C) {
  return C.CreateFMul(C.Args[0], ConstantFP::get(C.type(), numbers::pi / 180));
}

static Value *emitMix(BuiltinCall &C) {
  return C.createMulAdd(C.CreateFSub(C.Args[1], C.Args[0]), C.Args[2],
                        C.Args[0]);
}

static Value *emitStep(BuiltinCall &C) {
  return C.CreateSelect(C.CreateFCmpOLT(C.Args[1], C.Args[0]),
                        ConstantFP::get(C.type(), 0),
                        ConstantFP::get(C.type(), 1));
}

static Value *emitSmoothStep(BuiltinCall &C) {
  auto Number = [&](double V) { return ConstantFP::get(C.type(), V); };
  Value *Offset = C.CreateFSub(C.Args[2], C.Args[0]);
  Value *T = createDivide(C, Offset, C.CreateFSub(C.Args[1], C.Args[0]), 2.5);
  T = C.CreateMinNum(C.CreateMaxNum(T, Number(0)), Number(1));
  Value *Square = C.CreateFMul(T, T);
  return C.CreateFMul(Square, C.createMulAdd(T, Number(-2), Number(3)));
}

static Value *emitSign(BuiltinCall &C) {
  Value *X = C.Args[0], *Zero = ConstantFP::get(C.type(), 0);
  Value *Size = C.CreateSelect(C.CreateFCmpOEQ(X, Zero), Zero,
                               ConstantFP::get(C.type(), 1));
  Value *Signed = C.CreateCopySign(Size, X);
  return C.CreateSelect(C.CreateFCmpORD(X, X), Signed, Zero);
}

ArrayRef<Builtin> weft::builtins::getMathBuiltins() {
  static constexpr Builtin Table[] = {
      {"*", "f|???", emitLibraryCall},
      {"ceil", "f", emitIntrinsic<Intrinsic::ceil>},
      {"clamp", "fff", emitClamp},
      {"copysign", "ff", emitIntrinsic<Intrinsic::copysign>},
      {"cos", "f", emitRelaxable},
      {"degrees", "f", emitDegrees},
      {"exp", "f", emitExp},
      {"exp2", "f", emitExp2},
      {"fabs", "f", emitIntrinsic<Intrinsic::fabs>},
      {"floor", "f", emitIntrinsic<Intrinsic::floor>},
      {"fma", "fff", emitIntrinsic<Intrinsic::fma>},
      {"fmax", "ff", emitIntrinsic<Intrinsic::maxnum>},
      {"fmin", "ff", emitIntrinsic<Intrinsic::minnum>},
      {"half_*", "f|f", emitHalfPrecision},
      {"half_divide", "ff", emitDivide},
      {"half_recip", "f", emitDivide},
      {"half_rsqrt", "f", emitReciprocalRoot},
      {"half_sqrt", "f", emitApproximateRoot},
      {"log", "f", emitRelaxable},
      {"log2", "f", emitRelaxable},
      {"mad", "fff", emitIntrinsic<Intrinsic::fmuladd>},
      {"max", "ff", emitMinMax<true>},
      {"min", "ff", emitMinMax<false>},
      {"mix", "fff", emitMix},
      {"nan", "i", emitLibraryCall},
      {"native_*", "f|f", emitNative},
      {"native_divide", "ff", emitDivide},
      {"native_recip", "f", emitDivide},
      {"native_rsqrt", "f", emitReciprocalRoot},
      {"native_sqrt", "f", emitApproximateRoot},
      {"pow", "ff", emitPower},
      {"pown", "fv", emitPower},
      {"radians", "f", emitRadians},
      {"rint", "f", emitIntrinsic<Intrinsic::rint>},
      {"round", "f", emitIntrinsic<Intrinsic::round>},
      {"rsqrt", "f", emitReciprocalRoot},
      {"sign", "f", emitSign},
      {"sin", "f", emitRelaxable},
      {"smoothstep", "fff", emitSmoothStep},
      {"sqrt", "f", emitRoot},
      {"step", "ff", emitStep},
      {"tanh", "f", emitTanh},
      {"trunc", "f", emitIntrinsic<Intrinsic::trunc>},
  };
  return Table;
}
