//===- Integer.cpp - Integer functions ------------------------------------===//

#include "Builtin.h"

using namespace llvm;
using namespace weft::builtins;

static unsigned getBitCount(BuiltinCall &C) {
  return C.type()->getScalarSizeInBits();
}

static Value *createMin(BuiltinCall &C, Value *X, Value *Y) {
  return C.CreateBinaryIntrinsic(
      C.isSigned() ? Intrinsic::smin : Intrinsic::umin, X, Y);
}

static Value *createMax(BuiltinCall &C, Value *X, Value *Y) {
  return C.CreateBinaryIntrinsic(
      C.isSigned() ? Intrinsic::smax : Intrinsic::umax, X, Y);
}

/// Argument \p Index with twice the bits.
static Value *widen(BuiltinCall &C, unsigned Index) {
  return C.CreateIntCast(C.Args[Index],
                         C.type()->getWithNewBitWidth(2 * getBitCount(C)),
                         C.Params[Index].IsSigned);
}

template <Intrinsic::ID Signed, Intrinsic::ID Unsigned = Signed>
static Value *emitIntrinsic(BuiltinCall &C) {
  return C.CreateIntrinsic(C.isSigned() ? Signed : Unsigned, C.type(), C.Args);
}

/// For the intrinsics whose second operand asks for poison in a corner case.
template <Intrinsic::ID ID> static Value *emitTotalIntrinsic(BuiltinCall &C) {
  return C.CreateBinaryIntrinsic(ID, C.Args[0], C.getFalse());
}

static Value *emitAbs(BuiltinCall &C) {
  return C.isSigned() ? emitTotalIntrinsic<Intrinsic::abs>(C) : C.Args[0];
}

static Value *emitAbsDiff(BuiltinCall &C) {
  Value *Larger = createMax(C, C.Args[0], C.Args[1]);
  return C.CreateSub(Larger, createMin(C, C.Args[0], C.Args[1]));
}

static Value *emitClamp(BuiltinCall &C) {
  return createMin(C, createMax(C, C.Args[0], C.Args[1]), C.Args[2]);
}

template <bool RoundUp> static Value *emitAverage(BuiltinCall &C) {
  Value *X = C.Args[0], *Y = C.Args[1];
  Value *Differing = C.CreateXor(X, Y);
  Value *Half =
      C.isSigned() ? C.CreateAShr(Differing, 1) : C.CreateLShr(Differing, 1);
  return RoundUp ? C.CreateSub(C.CreateOr(X, Y), Half)
                 : C.CreateAdd(C.CreateAnd(X, Y), Half);
}

static Value *createWideProduct(BuiltinCall &C) {
  Value *X = widen(C, 0);
  return C.CreateMul(X, widen(C, 1));
}

static Value *emitMulHi(BuiltinCall &C) {
  return C.CreateTrunc(C.CreateLShr(createWideProduct(C), getBitCount(C)),
                       C.type());
}

static Value *emitMadHi(BuiltinCall &C) {
  return C.CreateAdd(emitMulHi(C), C.Args[2]);
}

static Value *emitMadSat(BuiltinCall &C) {
  Value *Product = createWideProduct(C);
  Value *Sum = C.CreateAdd(Product, widen(C, 2));
  unsigned Bits = getBitCount(C);
  APInt Max = APInt::getLowBitsSet(2 * Bits, Bits - C.isSigned());
  Sum = createMin(C, Sum, ConstantInt::get(Sum->getType(), Max));
  if (C.isSigned())
    Sum = createMax(C, Sum, ConstantInt::get(Sum->getType(), ~Max));
  return C.CreateTrunc(Sum, C.type());
}

static Value *emitMul24(BuiltinCall &C) {
  return C.CreateMul(C.Args[0], C.Args[1]);
}

static Value *emitMad24(BuiltinCall &C) {
  return C.CreateAdd(emitMul24(C), C.Args[2]);
}

static Value *emitRotate(BuiltinCall &C) {
  return C.CreateIntrinsic(Intrinsic::fshl, C.type(),
                           {C.Args[0], C.Args[0], C.Args[1]});
}

static Value *emitUpsample(BuiltinCall &C) {
  Value *High = C.CreateShl(widen(C, 0), getBitCount(C));
  return C.CreateOr(High, widen(C, 1));
}

/// A bit field's offset or count, as a shift amount for the generic type.
static Value *getShiftAmount(BuiltinCall &C, unsigned Index) {
  return C.splatTo(
      C.type(), C.CreateZExtOrTrunc(C.Args[Index], C.type()->getScalarType()));
}

/// A field of no bits may lie anywhere, which makes the shifts poison.
static Value *unlessEmpty(BuiltinCall &C, Value *Field, Value *Empty) {
  return C.CreateSelect(C.CreateIsNull(C.Args.back()), Empty, Field);
}

static Value *createUnusedBitCount(BuiltinCall &C) {
  return C.CreateSub(ConstantInt::get(C.type(), getBitCount(C)),
                     getShiftAmount(C, C.Args.size() - 1));
}

static Value *emitBitFieldInsert(BuiltinCall &C) {
  Value *Base = C.Args[0], *Offset = getShiftAmount(C, 2);
  Value *Mask = C.CreateShl(C.CreateLShr(Constant::getAllOnesValue(C.type()),
                                         createUnusedBitCount(C)),
                            Offset);
  Value *Changed = C.CreateXor(Base, C.CreateShl(C.Args[1], Offset));
  return unlessEmpty(C, C.CreateXor(Base, C.CreateAnd(Changed, Mask)), Base);
}

template <Instruction::BinaryOps Shift>
static Value *emitBitFieldExtract(BuiltinCall &C) {
  Value *Unused = createUnusedBitCount(C);
  Value *AtTop =
      C.CreateShl(C.Args[0], C.CreateSub(Unused, getShiftAmount(C, 1)));
  return unlessEmpty(C, C.CreateBinOp(Shift, AtTop, Unused),
                     Constant::getNullValue(C.type()));
}

ArrayRef<Builtin> weft::builtins::getIntegerBuiltins() {
  using namespace Intrinsic;
  static constexpr Builtin Table[] = {
      {"abs", "i", emitAbs},
      {"abs_diff", "ii", emitAbsDiff},
      {"add_sat", "ii", emitIntrinsic<sadd_sat, uadd_sat>},
      {"bit_reverse", "i", emitIntrinsic<bitreverse>},
      {"bitfield_extract_signed", "inn",
       emitBitFieldExtract<Instruction::AShr>},
      {"bitfield_extract_unsigned", "inn",
       emitBitFieldExtract<Instruction::LShr>},
      {"bitfield_insert", "iinn", emitBitFieldInsert},
      {"clamp", "iii", emitClamp},
      {"clz", "i", emitTotalIntrinsic<ctlz>},
      {"ctz", "i", emitTotalIntrinsic<cttz>},
      {"hadd", "ii", emitAverage<false>},
      {"mad24", "iii", emitMad24},
      {"mad_hi", "iii", emitMadHi},
      {"mad_sat", "iii", emitMadSat},
      {"max", "ii", emitIntrinsic<smax, umax>},
      {"min", "ii", emitIntrinsic<smin, umin>},
      {"mul24", "ii", emitMul24},
      {"mul_hi", "ii", emitMulHi},
      {"popcount", "i", emitIntrinsic<ctpop>},
      {"rhadd", "ii", emitAverage<true>},
      {"rotate", "ii", emitRotate},
      {"sub_sat", "ii", emitIntrinsic<ssub_sat, usub_sat>},
      {"upsample", "ii", emitUpsample},
  };
  return Table;
}
