//===- Conversion.cpp - The convert_ functions ----------------------------===//
//
// The rounding mode of the processor is never changed. A directed conversion
// rounds to nearest, converts back to see which way that went, and steps to the
// neighbouring value if it was the wrong way.
//
//===----------------------------------------------------------------------===//

#include "Conversion.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace weft::builtins;

std::optional<RoundingMode>
weft::builtins::consumeRoundingMode(StringRef &Name) {
  if (Name.consume_back("_rte"))
    return RoundingMode::NearestTiesToEven;
  if (Name.consume_back("_rtz"))
    return RoundingMode::TowardZero;
  if (Name.consume_back("_rtp"))
    return RoundingMode::TowardPositive;
  if (Name.consume_back("_rtn"))
    return RoundingMode::TowardNegative;
  return std::nullopt;
}

/// Corrects \p Nearest, which lies \p Above or \p Below the exact value.
static Value *redirect(BuiltinCall &C, Value *Nearest, Value *Above,
                       Value *Below, RoundingMode Mode) {
  Value *Bits = C.getBits(Nearest);
  Value *IsNegative = C.CreateIsNeg(Bits);
  Constant *Outward = ConstantInt::get(Bits->getType(), 1);
  Constant *Inward = Constant::getAllOnesValue(Bits->getType());
  Value *IsWrong, *Step;
  if (Mode == RoundingMode::TowardZero) {
    IsWrong = C.CreateSelect(IsNegative, Below, Above);
    Step = Inward;
  } else if (Mode == RoundingMode::TowardPositive) {
    IsWrong = Below;
    Step = C.CreateSelect(IsNegative, Inward, Outward);
  } else {
    IsWrong = Above;
    Step = C.CreateSelect(IsNegative, Outward, Inward);
  }
  return C.CreateBitCast(C.CreateSelect(IsWrong, C.CreateAdd(Bits, Step), Bits),
                         Nearest->getType());
}

/// Rounds a double to the float next to it whose last bit is set, unless it is
/// exact. Rounding that again to a much narrower type is as good as one step.
static Value *roundToOddFloat(BuiltinCall &C, Value *V) {
  Type *Float = V->getType()->getWithNewType(C.getFloatTy());
  Value *Chopped = createRoundedTrunc(C, V, Float, RoundingMode::TowardZero);
  Value *Inexact = C.CreateFCmpONE(C.CreateFPExt(Chopped, V->getType()), V);
  Value *Bits = C.getBits(Chopped);
  return C.CreateBitCast(
      C.CreateOr(Bits, C.CreateZExt(Inexact, Bits->getType())), Float);
}

Value *weft::builtins::createRoundedTrunc(BuiltinCall &C, Value *V, Type *To,
                                          RoundingMode Mode) {
  // Few processors convert a double to a half without a library call.
  if (V->getType()->getScalarSizeInBits() == 64 &&
      To->getScalarSizeInBits() == 16)
    V = roundToOddFloat(C, V);
  Value *Nearest = C.CreateFPTrunc(V, To);
  if (Mode == RoundingMode::NearestTiesToEven)
    return Nearest;
  Value *Back = C.CreateFPExt(Nearest, V->getType());
  Value *Above = C.CreateFCmpOGT(Back, V);
  return redirect(C, Nearest, Above, C.CreateFCmpOLT(Back, V), Mode);
}

static Value *createFPToInt(BuiltinCall &C, Value *V, Type *To, bool IsSigned) {
  return IsSigned ? C.CreateFPToSI(V, To) : C.CreateFPToUI(V, To);
}

/// The least power of two that an integer type cannot hold.
static double getLimit(Type *Ty, bool IsSigned) {
  return std::ldexp(1.0, Ty->getScalarSizeInBits() - IsSigned);
}

static Value *convertIntToFloat(BuiltinCall &C, Type *To, RoundingMode Mode) {
  Value *V = C.Args[0];
  bool IsSigned = C.isSigned();
  Value *Nearest = IsSigned ? C.CreateSIToFP(V, To) : C.CreateUIToFP(V, To);
  if (Mode == RoundingMode::NearestTiesToEven ||
      int(C.type()->getScalarSizeInBits()) <= To->getFPMantissaWidth())
    return Nearest;
  Value *Fits = C.CreateFCmpOLT(
      Nearest, ConstantFP::get(To, getLimit(C.type(), IsSigned)));
  Value *Back = createFPToInt(C, Nearest, C.type(), IsSigned);
  auto Greater = IsSigned ? CmpInst::ICMP_SGT : CmpInst::ICMP_UGT;
  Value *TooLarge = C.CreateNot(Fits);
  Value *Above = C.CreateLogicalOr(TooLarge, C.CreateICmp(Greater, Back, V));
  Value *Below = C.CreateLogicalAnd(Fits, C.CreateICmp(Greater, V, Back));
  return redirect(C, Nearest, Above, Below, Mode);
}

static Value *roundToIntegral(BuiltinCall &C, Value *V, RoundingMode Mode) {
  switch (Mode) {
  case RoundingMode::NearestTiesToEven:
    return C.CreateUnaryIntrinsic(Intrinsic::rint, V);
  case RoundingMode::TowardPositive:
    return C.CreateUnaryIntrinsic(Intrinsic::ceil, V);
  case RoundingMode::TowardNegative:
    return C.CreateUnaryIntrinsic(Intrinsic::floor, V);
  default:
    return V;
  }
}

static Value *convertFloatToInt(BuiltinCall &C, Type *To, bool IsSigned,
                                bool Saturate, RoundingMode Mode) {
  Value *V = roundToIntegral(C, C.Args[0], Mode);
  // Out of range, the result is unspecified but not undefined.
  if (!Saturate)
    return C.CreateFreeze(createFPToInt(C, V, To, IsSigned));

  // One instruction, with the rounding.
  if (C.ForGPU && C.type()->getScalarType()->isFloatTy() &&
      To->getScalarSizeInBits() <= 32)
    return C.CreateIntrinsic(
        To, IsSigned ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat, V);

  // LLVM's saturating intrinsics are not vectorized on x86. A choice between an
  // integer and a constant would be widened, if the result is used as an index.
  auto Number = [&](double X) { return ConstantFP::get(C.type(), X); };
  double Limit = getLimit(To, IsSigned);
  int Digits = C.type()->getFPMantissaWidth();
  // The step from the last integral number that fits up to the limit.
  double Gap = std::max(1.0, std::ldexp(Limit, -Digits));
  Constant *Min = Number(IsSigned ? -Limit : 0), *Max = Number(Limit - Gap);
  Value *Clamped = C.CreateSelect(C.CreateFCmpOGT(V, Min), V, Min);
  Clamped = C.CreateSelect(C.CreateFCmpOLT(Clamped, Max), Clamped, Max);
  if (IsSigned)
    Clamped = C.CreateSelect(C.CreateFCmpORD(V, V), Clamped, Number(0));
  Value *Result = createFPToInt(C, Clamped, To, IsSigned);
  if (Gap == 1)
    return Result;
  return C.CreateSelect(C.CreateFCmpOGT(V, Max),
                        C.CreateOr(Result, uint64_t(Gap) - 1), Result);
}

static Value *convertIntToInt(BuiltinCall &C, Type *To, bool IsSigned,
                              bool Saturate) {
  Value *V = C.Args[0];
  if (Saturate) {
    unsigned FromBits = C.type()->getScalarSizeInBits();
    unsigned ValueBits = To->getScalarSizeInBits() - IsSigned;
    bool Narrows = ValueBits < FromBits - C.isSigned();
    APInt Max = APInt::getLowBitsSet(FromBits, std::min(ValueBits, FromBits));
    if (C.isSigned() && (Narrows || !IsSigned))
      V = C.CreateBinaryIntrinsic(
          Intrinsic::smax, V,
          ConstantInt::get(C.type(), IsSigned ? ~Max : APInt(FromBits, 0)));
    if (Narrows)
      V = C.CreateBinaryIntrinsic(C.isSigned() ? Intrinsic::smin
                                               : Intrinsic::umin,
                                  V, ConstantInt::get(C.type(), Max));
  }
  return C.CreateIntCast(V, To, C.isSigned());
}

/// convert_<type>[<width>][_sat][_<mode>]
static Value *emitConvert(BuiltinCall &C) {
  StringRef Name = C.Suffix;
  std::optional<RoundingMode> Mode = consumeRoundingMode(Name);
  bool Saturate = Name.consume_back("_sat");
  bool IsSigned = !Name.consume_front("u");
  Type *To = StringSwitch<Type *>(Name.rtrim("123468"))
                 .Case("char", C.getInt8Ty())
                 .Case("short", C.getInt16Ty())
                 .Case("int", C.getInt32Ty())
                 .Case("long", C.getInt64Ty())
                 .Case("half", C.getHalfTy())
                 .Case("float", C.getFloatTy())
                 .Case("double", C.getDoubleTy())
                 .Default(nullptr);
  if (!To)
    return nullptr;
  To = C.type()->getWithNewType(To);

  // A float holds every half, and every integer whose half is finite.
  Type *Float = To->getWithNewType(C.getFloatTy());
  if (C.type()->getScalarType()->isHalfTy())
    C.Args[0] = C.CreateFPExt(C.Args[0], Float);
  else if (To->getScalarType()->isHalfTy() && C.type()->isIntOrIntVectorTy())
    C.Args[0] = convertIntToFloat(C, Float, RoundingMode::NearestTiesToEven);

  bool FromFloat = C.type()->isFPOrFPVectorTy();
  if (To->isIntOrIntVectorTy())
    return FromFloat
               ? convertFloatToInt(C, To, IsSigned, Saturate,
                                   Mode.value_or(RoundingMode::TowardZero))
               : convertIntToInt(C, To, IsSigned, Saturate);
  RoundingMode Rounding = Mode.value_or(RoundingMode::NearestTiesToEven);
  if (!FromFloat)
    return convertIntToFloat(C, To, Rounding);
  if (To->getScalarSizeInBits() < C.type()->getScalarSizeInBits())
    return createRoundedTrunc(C, C.Args[0], To, Rounding);
  return C.CreateFPExt(C.Args[0], To);
}

ArrayRef<Builtin> weft::builtins::getConversionBuiltins() {
  static constexpr Builtin Table[] = {{"convert_*", "g", emitConvert}};
  return Table;
}
