//===- Numbers.cpp - Floating point as PTX rounds and flushes it ----------===//

#include "Numbers.h"
#include "weft/IR/Subnormals.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace weft;
using namespace weft::ptx;

static bool isFloat(Value *V) { return V->getType()->isFloatTy(); }

static SmallVector<Type *> getTypes(ArrayRef<Value *> Values) {
  return map_to_vector(Values, [](Value *V) { return V->getType(); });
}

/// Computes in a function of its own, which has no mode for subnormal numbers.
static Value *computeApart(IRBuilderBase &B, ArrayRef<Value *> Args,
                           Formula Compute) {
  Module &M = *B.GetInsertBlock()->getModule();
  auto Create = [&](Type *Result) {
    return Function::Create(FunctionType::get(Result, getTypes(Args), false),
                            GlobalValue::InternalLinkage, "ptx.unflushed", M);
  };
  // The type of the result is known only once the body is there.
  Function *Draft = Create(B.getVoidTy()), *Final = nullptr;
  {
    IRBuilderBase::InsertPointGuard Caller(B);
    B.SetInsertPoint(BasicBlock::Create(B.getContext(), "", Draft));
    B.SetCurrentDebugLocation({});
    Value *Result =
        Compute(to_vector_of<Value *>(make_pointer_range(Draft->args())));
    B.CreateRet(Result);
    Final = Create(Result->getType());
  }
  Final->splice(Final->end(), Draft);
  for (auto [Old, New] : zip(Draft->args(), Final->args()))
    Old.replaceAllUsesWith(&New);
  Draft->eraseFromParent();
  return B.CreateCall(Final, Args);
}

Value *ptx::computeFlushing(IRBuilderBase &B, bool Flushes,
                            ArrayRef<Value *> Args, Formula Compute) {
  bool CallerFlushes = B.GetInsertBlock()->getParent()->getDenormalMode(
                           APFloat::IEEEsingle()) != DenormalMode::getIEEE();
  if (Flushes == CallerFlushes)
    return Compute(Args);
  if (CallerFlushes)
    return computeApart(B, Args, Compute);
  auto Flush = [&](Value *V) { return isFloat(V) ? createFlush(B, V) : V; };
  return Flush(Compute(map_to_vector(Args, Flush)));
}

StringRef ptx::takeRounding(Emitter &E, StringRef Suffix) {
  static constexpr std::pair<StringLiteral, StringLiteral> Names[] = {
      {"rn", "rn"}, {"rz", "rz"}, {"rm", "rd"}, {"rp", "ru"}};
  for (auto [OfPTX, OfLibdevice] : Names)
    if (E.take((OfPTX + Suffix).str()))
      return OfLibdevice;
  return "";
}

Value *ptx::callLibdevice(IRBuilderBase &B, const Twine &Name, Type *Result,
                          ArrayRef<Value *> Args) {
  return B.CreateCall(B.GetInsertBlock()->getModule()->getOrInsertFunction(
                          ("__nv_" + Name).str(),
                          FunctionType::get(Result, getTypes(Args), false)),
                      Args);
}

Value *ptx::createSaturation(IRBuilderBase &B, Value *X) {
  Constant *Zero = ConstantFP::getZero(X->getType());
  Constant *One = ConstantFP::get(X->getType(), 1);
  Value *Below = B.CreateSelect(B.CreateFCmpOLT(X, One), X, One);
  return B.CreateSelect(B.CreateFCmpOGT(X, Zero), Below, Zero);
}

//===----------------------------------------------------------------------===//
// Conversions
//===----------------------------------------------------------------------===//

static bool isNumber(TypeBit Type) {
  return Type & (Floats | F16 | BF16 | F16x2 | BF16x2);
}

/// The name of the type in libdevice that holds all values of \p Type.
static StringRef getLibdeviceName(TypeBit Type) {
  if (isNumber(Type))
    return Type == F64 ? "double" : "float";
  if (getWidth(Type) == 64)
    return isSigned(Type) ? "ll" : "ull";
  return isSigned(Type) ? "int" : "uint";
}

/// \p X as that type.
static Value *widen(IRBuilderBase &B, Value *X, TypeBit Type) {
  if (Type == BF16)
    return B.CreateBitCast(B.CreateShl(B.CreateZExt(X, B.getInt32Ty()), 16),
                           B.getFloatTy());
  if (Type == F16)
    return B.CreateFPExt(X, B.getFloatTy());
  return getWidth(Type) < 32
             ? B.CreateIntCast(X, B.getInt32Ty(), isSigned(Type))
             : X;
}

static Value *saturateInteger(IRBuilderBase &B, Value *X, bool IsSigned,
                              TypeBit To) {
  if (IsSigned)
    return createClamp(B, X, getWidth(To), isSigned(To));
  unsigned Width = X->getType()->getIntegerBitWidth();
  uint64_t Most = maxUIntN(std::min(getWidth(To) - isSigned(To), Width));
  return B.CreateBinaryIntrinsic(Intrinsic::umin, X,
                                 ConstantInt::get(X->getType(), Most));
}

static Value *convertToInteger(IRBuilderBase &B, Value *X, TypeBit From,
                               TypeBit To, StringRef Mode) {
  unsigned Width = getWidth(To);
  Value *Result = callLibdevice(
      B, getLibdeviceName(From) + "2" + getLibdeviceName(To) + "_" + Mode,
      B.getIntNTy(std::max(Width, 32u)), X);
  if (Width >= 32)
    return Result;
  Result = B.CreateTrunc(saturateInteger(B, Result, isSigned(To), To),
                         B.getIntNTy(Width));
  if (From != F64)
    return Result;
  return B.CreateSelect(B.CreateFCmpUNO(X, X),
                        B.getInt(APInt::getSignMask(Width)), Result);
}

/// A float as a half or a bfloat16: the nearest, and then a step if need be.
static Value *narrow(IRBuilderBase &B, Value *X, TypeBit To, StringRef Mode) {
  Type *Ty = getValueType(B.getContext(), To);
  Value *Nearest = nullptr;
  if (To == F16) {
    Nearest = B.CreateFPTrunc(X, Ty);
  } else {
    Value *Bits = B.CreateBitCast(X, B.getInt32Ty());
    Value *Half =
        B.CreateAdd(B.CreateAnd(B.CreateLShr(Bits, 16), 1), B.getInt32(0x7fff));
    Nearest = B.CreateTrunc(B.CreateLShr(B.CreateAdd(Bits, Half), 16), Ty);
    Nearest =
        B.CreateSelect(B.CreateFCmpUNO(X, X), B.getInt16(0x7fff), Nearest);
  }
  if (Mode == "rn")
    return Nearest;
  Value *Size = B.CreateUnaryIntrinsic(Intrinsic::fabs, X);
  Value *Got = B.CreateUnaryIntrinsic(Intrinsic::fabs, widen(B, Nearest, To));
  Constant *Zero = ConstantFP::getZero(X->getType());
  Value *Away = Mode == "rz"   ? B.getFalse()
                : Mode == "ru" ? B.CreateFCmpOGT(X, Zero)
                               : B.CreateFCmpOLT(X, Zero);
  Value *Up = B.CreateZExt(B.CreateFCmpOLT(Got, Size), B.getInt16Ty());
  Value *Down = B.CreateSExt(B.CreateFCmpOGT(Got, Size), B.getInt16Ty());
  Value *Step = B.CreateSelect(Away, Up, Down);
  return B.CreateBitCast(
      B.CreateAdd(B.CreateBitCast(Nearest, B.getInt16Ty()), Step), Ty);
}

/// \p X is widened.
static Value *convertToNumber(Emitter &E, Value *X, TypeBit From, TypeBit To) {
  IRBuilderBase &B = E.B;
  Type *Ty = getValueType(B.getContext(), To);
  if (StringRef Mode = From == To ? takeRounding(E, "i") : ""; !Mode.empty())
    X = B.CreateUnaryIntrinsic(StringSwitch<Intrinsic::ID>(Mode)
                                   .Case("rn", Intrinsic::roundeven)
                                   .Case("rz", Intrinsic::trunc)
                                   .Case("rd", Intrinsic::floor)
                                   .Case("ru", Intrinsic::ceil),
                               X);
  if (isNumber(From) && E.take("sat"))
    X = createSaturation(B, X);
  StringRef Mode = takeRounding(E);
  if (Mode.empty())
    Mode = "rn";
  if (To & Floats) {
    if (isNumber(From) && (Mode == "rn" || From != F64 || To == F64))
      return B.CreateFPCast(X, Ty);
    return callLibdevice(
        B, getLibdeviceName(From) + "2" + getLibdeviceName(To) + "_" + Mode, Ty,
        X);
  }
  // A float holds each integer that is not too large for a half anyway.
  if (!isNumber(From) && (To == F16 || getWidth(From) < 32))
    X = isSigned(From) ? B.CreateSIToFP(X, B.getFloatTy())
                       : B.CreateUIToFP(X, B.getFloatTy());
  if (isFloat(X))
    return narrow(B, X, To, Mode);
  if (To == F16 && Mode == "rn")
    return B.CreateFPTrunc(X, Ty);
  E.refuse();
  return Constant::getNullValue(Ty);
}

/// `cvt.rn.f16x2.f32 d, high, low`
static Value *convertPair(Emitter &E, ArrayRef<Value *> Args) {
  StringRef Mode = E.require({"rn", "rz"});
  auto Convert = [&](Value *X) {
    return convertBits(E.B,
                       narrow(E.B, X, E.getType() == F16x2 ? F16 : BF16, Mode),
                       E.B.getInt32Ty());
  };
  Value *High = E.B.CreateShl(Convert(Args[0]), 16);
  return E.B.CreateOr(High, Convert(Args[1]));
}

void ptx::emitConversion(Emitter &E) {
  IRBuilderBase &B = E.B;
  TypeBit To = E.getType(0), From = E.getType(1);
  SmallVector<Value *> Args = {E.read(1, From)};
  if (!isNumber(From) && !isNumber(To)) {
    Value *X = B.CreateIntCast(
        Args[0], B.getIntNTy(std::max(getWidth(From), getWidth(To))),
        isSigned(From));
    if (E.take("sat"))
      X = saturateInteger(B, X, isSigned(From), To);
    return E.write(B.CreateTrunc(X, B.getIntNTy(getWidth(To))));
  }
  if (To & (F16x2 | BF16x2))
    Args.push_back(E.read(2, From));
  E.write(computeFlushing(B, E.take("ftz"), Args, [&](ArrayRef<Value *> In) {
    if (In.size() == 2)
      return convertPair(E, In);
    Value *X = widen(B, In[0], From);
    if (isNumber(To))
      return convertToNumber(E, X, From, To);
    // These always saturate.
    E.take("sat");
    StringRef Mode = takeRounding(E, "i");
    if (Mode.empty())
      E.refuse();
    return convertToInteger(B, X, From, To, Mode);
  }));
}
