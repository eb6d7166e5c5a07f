//===- Conversions.cpp - Conversions of numbers and pointers --------------===//

#include "BuiltinCalls.h"

using namespace llvm;
using namespace weft::spirv;

namespace {
enum class Number { Unsigned, Signed, Float };
} // namespace

static bool holds(Type *Ty, Number Kind) {
  return Kind == Number::Float
             ? Ty->isFPOrFPVectorTy()
             : Ty->isIntOrIntVectorTy() && !Ty->isIntOrIntVectorTy(1);
}

template <Number From, Number To, bool AlwaysSaturates = false>
static Value *readConvert(Reader &R) {
  Value *X = R.value(0);
  Type *Source = X->getType(), *Result = R.resultType();
  if (!holds(Source, From) || !holds(Result, To) ||
      getWidth(Source) != getWidth(Result))
    return R.failType();
  bool FromSigned = From == Number::Signed, ToSigned = To == Number::Signed;

  std::string Suffix;
  if (To != Number::Float &&
      (AlwaysSaturates || R.isDecorated(spv::DecorationSaturatedConversion)))
    Suffix += "_sat";
  if (auto Mode =
          R.Notes.getNumber(R.Current->Result, spv::DecorationFPRoundingMode))
    Suffix += spellRounding(R, *Mode);
  if (Suffix.empty())
    return R.CreateCast(
        CastInst::getCastOpcode(X, FromSigned, Result, ToSigned), X, Result);
  return callBuiltin(R, "convert_" + spellType(Result, ToSigned) + Suffix,
                     Result, {{X, FromSigned}});
}

static Value *readPointerToInteger(Reader &R) {
  Type *Result = R.resultType();
  return Result->isIntegerTy() ? R.CreatePtrToInt(R.pointer(0), Result)
                               : R.failType();
}

static Value *readIntegerToPointer(Reader &R) {
  Type *Result = R.resultType();
  return Result->isPointerTy() ? R.CreateIntToPtr(R.integer(0), Result)
                               : R.failType();
}

static Value *readPointerCast(Reader &R) {
  Type *Result = R.resultType();
  return Result->isPointerTy() ? R.CreateAddrSpaceCast(R.pointer(0), Result)
                               : R.failType();
}

/// `to_global` and its like, which give null for another space.
static Value *readCheckedPointerCast(Reader &R) {
  Value *Pointer = R.value(0, R.getPtrTy(GenericSpace));
  Type *Result = R.resultType();
  const char *Symbol = Result == R.getPtrTy(GlobalSpace)    ? "__to_global"
                       : Result == R.getPtrTy(LocalSpace)   ? "__to_local"
                       : Result == R.getPtrTy(PrivateSpace) ? "__to_private"
                                                            : nullptr;
  if (!Symbol)
    return R.failType();
  auto *Ty = FunctionType::get(Result, Pointer->getType(), /*isVarArg=*/false);
  return createCall(R, declareBuiltin(R, Symbol, Ty), Pointer);
}

static Value *readBitcast(Reader &R) {
  Value *X = R.value(0);
  Type *Result = R.resultType();
  if (X->getType()->isPointerTy() && Result->isPointerTy())
    return R.CreateAddrSpaceCast(X, Result);
  if (X->getType()->isPointerTy())
    X = R.CreatePtrToInt(X, R.getInt64Ty());
  Type *Bits = Result->isPointerTy() ? R.getInt64Ty() : Result;
  if (!CastInst::isBitCastable(X->getType(), Bits))
    return R.failType();
  X = R.CreateBitCast(X, Bits);
  return Result->isPointerTy() ? R.CreateIntToPtr(X, Result) : X;
}

/// The operand, whose type must then be the result's.
static Value *readCopy(Reader &R) { return R.value(0); }

ArrayRef<Rule> weft::spirv::getConversionRules() {
  using enum Number;
  static constexpr Rule Table[] = {
      {spv::OpBitcast, readBitcast},
      {spv::OpConvertFToS, readConvert<Float, Signed>},
      {spv::OpConvertFToU, readConvert<Float, Unsigned>},
      {spv::OpConvertPtrToU, readPointerToInteger},
      {spv::OpConvertSToF, readConvert<Signed, Float>},
      {spv::OpConvertUToF, readConvert<Unsigned, Float>},
      {spv::OpConvertUToPtr, readIntegerToPointer},
      {spv::OpCopyLogical, readCopy},
      {spv::OpCopyObject, readCopy},
      {spv::OpCrossWorkgroupCastToPtrINTEL, readPointerCast},
      {spv::OpExpectKHR, readCopy},
      {spv::OpFConvert, readConvert<Float, Float>},
      {spv::OpGenericCastToPtr, readPointerCast},
      {spv::OpGenericCastToPtrExplicit, readCheckedPointerCast},
      {spv::OpPtrCastToCrossWorkgroupINTEL, readPointerCast},
      {spv::OpPtrCastToGeneric, readPointerCast},
      {spv::OpSConvert, readConvert<Signed, Signed>},
      {spv::OpSatConvertSToU, readConvert<Signed, Unsigned, true>},
      {spv::OpSatConvertUToS, readConvert<Unsigned, Signed, true>},
      {spv::OpUConvert, readConvert<Unsigned, Unsigned>},
  };
  return Table;
}
