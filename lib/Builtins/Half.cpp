//===- Half.cpp - Math and geometric functions of halves ------------------===//
//
// A float has 13 bits more than a half, and far more range. So the function of
// floats, rounded once, is within little more than half a unit, and is exact or
// correctly rounded wherever that of floats is. The exceptions are here.
//
//===----------------------------------------------------------------------===//

#include "Half.h"
#include "Conversion.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace weft::builtins;

static bool isHalf(const Type *Ty) {
  return Ty && Ty->getScalarType()->isHalfTy();
}

bool weft::builtins::isMathOnHalves(const BuiltinCall &C, const Builtin &Row) {
  auto IsIn = [&](ArrayRef<Builtin> Table) {
    return is_contained(make_pointer_range(Table), &Row);
  };
  if (C.Name == "nan")
    return C.type()->isIntOrIntVectorTy(16);
  return !C.Args.empty() && isHalf(C.type()) &&
         (IsIn(getMathBuiltins()) || IsIn(getGeometricBuiltins()));
}

static Value *emitNaN(BuiltinCall &C) {
  return C.CreateBitCast(C.CreateOr(C.CreateAnd(C.Args[0], 0x1ff), 0x7e00),
                         C.type()->getWithNewType(C.getHalfTy()));
}

static Value *emitNextAfter(BuiltinCall &C) {
  Value *X = C.Args[0], *Y = C.Args[1], *Bits = C.getBits(X);
  Constant *One = ConstantInt::get(Bits->getType(), 1);
  Value *IsOutward = C.CreateXor(C.CreateFCmpOLT(X, Y), C.CreateIsNeg(Bits));
  Value *Next =
      C.CreateSelect(IsOutward, C.CreateAdd(Bits, One), C.CreateSub(Bits, One));
  Next =
      C.CreateSelect(C.CreateIsNull(C.CreateAnd(Bits, 0x7fff)),
                     C.CreateOr(C.CreateAnd(C.getBits(Y), 0x8000), One), Next);
  Value *Result =
      C.CreateSelect(C.CreateFCmpONE(X, Y), C.CreateBitCast(Next, C.type()), Y);
  return C.CreateSelect(C.CreateFCmpORD(X, X), Result, X);
}

/// A float is too short for the sum, and would be rounded twice.
static Value *emitFusedInDoubles(BuiltinCall &C) {
  auto Widen = [&](unsigned Index) {
    Value *Float =
        C.CreateFPExt(C.Args[Index], C.type()->getWithNewType(C.getFloatTy()));
    return C.CreateFPExt(Float, C.type()->getWithNewType(C.getDoubleTy()));
  };
  Value *X = Widen(0), *Y = Widen(1), *Z = Widen(2);
  return createRoundedTrunc(C, C.createMulAdd(X, Y, Z), C.type(),
                            RoundingMode::NearestTiesToEven);
}

static Value *emitInFloats(BuiltinCall &C, const Builtin &Row) {
  auto AsFloat = [&](Type *Ty) { return Ty->getWithNewType(C.getFloatTy()); };
  auto Narrow = [&](Value *V) {
    return C.CreateFPTrunc(V, V->getType()->getWithNewType(C.getHalfTy()));
  };
  for (Value *&Arg : C.Args)
    if (isHalf(Arg->getType()))
      Arg = C.CreateFPExt(Arg, AsFloat(Arg->getType()));

  // fract, modf and sincos store a second result.
  SmallVector<ParamType> Params(C.Params);
  Value *Second = C.Args.back();
  AllocaInst *Wide = nullptr;
  if (ParamType &Last = Params.back(); Last.IsPointer && isHalf(Last.Ty)) {
    Last.Ty = AsFloat(Last.Ty);
    C.Args.back() = Wide = new AllocaInst(
        Last.Ty, 0, "second", C.Site.getFunction()->getEntryBlock().begin());
  }
  SaveAndRestore Widened(C.Params, ArrayRef(Params));
  Value *Result = Row.Emit(C);
  if (!Result || !Result->getType()->isFPOrFPVectorTy())
    return Result;
  if (Wide)
    C.CreateAlignedStore(Narrow(C.CreateLoad(Params.back().Ty, Wide)), Second,
                         Align(2));
  if (C.Name == "fract") {
    Constant *BelowOne = ConstantFP::get(Result->getType(), 0x1.ffcp-1);
    Result =
        C.CreateSelect(C.CreateFCmpOGT(Result, BelowOne), BelowOne, Result);
  }
  return Narrow(Result);
}

Value *weft::builtins::emitForHalves(BuiltinCall &C, const Builtin &Row) {
  if (C.Name == "nan")
    return emitNaN(C);
  if (C.Name == "nextafter")
    return C.Args.size() == 2 && C.Args[1]->getType() == C.type()
               ? emitNextAfter(C)
               : nullptr;
  if (Row.Name == "fma" && !C.ForGPU)
    return emitFusedInDoubles(C);
  // These work on the bits, or are one instruction of a GPU's.
  if (is_contained({"fabs", "copysign"}, Row.Name) ||
      (C.ForGPU && is_contained({"fma", "mad"}, Row.Name)))
    return Row.Emit(C);
  return emitInFloats(C, Row);
}
