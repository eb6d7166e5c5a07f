//===- Arithmetic.cpp - Operations on scalars and vectors -----------------===//

#include "BuiltinCalls.h"

using namespace llvm;
using namespace weft::spirv;

namespace {
enum class Domain { Truths, Integers, Floats };
} // namespace

/// \p Ty, or a stand-in if it is no scalar or vector of that domain.
static Type *within(Reader &R, Domain Kind, Type *Ty) {
  bool IsTruth = Ty->isIntOrIntVectorTy(1);
  if (Kind == Domain::Truths     ? IsTruth
      : Kind == Domain::Integers ? Ty->isIntOrIntVectorTy() && !IsTruth
                                 : Ty->isFPOrFPVectorTy())
    return Ty;
  R.failType();
  return Kind == Domain::Floats ? R.getFloatTy() : R.getInt32Ty();
}

/// An operand of the result's type.
static Value *likeResult(Reader &R, Domain Kind, unsigned Index) {
  return R.value(Index, within(R, Kind, R.resultType()));
}

/// An operand that has the type of the first.
static Value *likeFirst(Reader &R, Domain Kind, unsigned Index) {
  return R.value(Index, within(R, Kind, R.value(0)->getType()));
}

static Value *withWrapFlags(Reader &R, Value *V) {
  if (auto *I = dyn_cast<Instruction>(V);
      isa_and_nonnull<OverflowingBinaryOperator>(I)) {
    I->setHasNoSignedWrap(R.isDecorated(spv::DecorationNoSignedWrap));
    I->setHasNoUnsignedWrap(R.isDecorated(spv::DecorationNoUnsignedWrap));
  }
  return V;
}

template <Instruction::BinaryOps Op, Domain Kind>
static Value *readBinary(Reader &R) {
  Value *X = likeResult(R, Kind, 0), *Y = likeResult(R, Kind, 1);
  return withWrapFlags(R, R.CreateBinOp(Op, X, Y));
}

//===----------------------------------------------------------------------===//
// Integers
//===----------------------------------------------------------------------===//

template <Instruction::BinaryOps Op>
static constexpr auto OnIntegers = readBinary<Op, Domain::Integers>;

static Value *readNegate(Reader &R) {
  return withWrapFlags(R, R.CreateNeg(likeResult(R, Domain::Integers, 0)));
}

template <Domain Kind> static Value *readNot(Reader &R) {
  return R.CreateNot(likeResult(R, Kind, 0));
}

/// A shift by too much gives an undefined value, where LLVM's gives poison.
template <Instruction::BinaryOps Op> static Value *readShift(Reader &R) {
  Value *X = likeResult(R, Domain::Integers, 0), *Amount = R.value(1);
  Type *Ty = X->getType();
  if (!Amount->getType()->isIntOrIntVectorTy() ||
      getWidth(Amount->getType()) != getWidth(Ty))
    return R.failType();
  Amount = R.CreateZExtOrTrunc(Amount, Ty);
  unsigned Bits = Ty->getScalarSizeInBits();
  Amount = isPowerOf2_32(Bits)
               ? R.CreateAnd(Amount, Bits - 1)
               : R.CreateURem(Amount, ConstantInt::get(Ty, Bits));
  return withWrapFlags(R, R.CreateBinOp(Op, X, Amount));
}

/// The remainder with the divisor's sign.
static Value *readSignedModulo(Reader &R) {
  Value *X = likeResult(R, Domain::Integers, 0);
  Value *Y = likeResult(R, Domain::Integers, 1);
  Value *Rest = R.CreateSRem(X, Y);
  Value *Opposes = R.CreateIsNeg(R.CreateXor(Rest, Y));
  Value *Moves = R.CreateAnd(Opposes, R.CreateIsNotNull(Rest));
  return R.CreateSelect(Moves, R.CreateAdd(Rest, Y), Rest);
}

static Value *createPair(Reader &R, Value *First, Value *Second) {
  auto *Ty = dyn_cast<StructType>(R.resultType());
  if (!Ty || !equal(Ty->elements(),
                    ArrayRef<Type *>{First->getType(), Second->getType()}))
    return R.failType();
  return R.CreateInsertValue(
      R.CreateInsertValue(PoisonValue::get(Ty), First, 0), Second, 1);
}

template <bool IsSum> static Value *readWithCarry(Reader &R) {
  Value *X = likeFirst(R, Domain::Integers, 0);
  Value *Y = likeFirst(R, Domain::Integers, 1);
  Value *Low = IsSum ? R.CreateAdd(X, Y) : R.CreateSub(X, Y);
  Value *Carries = IsSum ? R.CreateICmpULT(Low, X) : R.CreateICmpULT(X, Y);
  return createPair(R, Low, R.CreateZExt(Carries, X->getType()));
}

template <bool IsSigned> static Value *readWideProduct(Reader &R) {
  Value *X = likeFirst(R, Domain::Integers, 0);
  Value *Y = likeFirst(R, Domain::Integers, 1);
  Value *Low = R.CreateMul(X, Y);
  return createPair(
      R, Low,
      callBuiltin(R, "mul_hi", X->getType(), {{X, IsSigned}, {Y, IsSigned}}));
}

static Value *readBitCount(Reader &R) {
  Value *X = likeFirst(R, Domain::Integers, 0);
  Type *Count = within(R, Domain::Integers, R.resultType())->getScalarType();
  return R.CreateZExtOrTrunc(R.CreateUnaryIntrinsic(Intrinsic::ctpop, X),
                             X->getType()->getWithNewType(Count));
}

static Value *readBitReverse(Reader &R) {
  return R.CreateUnaryIntrinsic(Intrinsic::bitreverse,
                                likeResult(R, Domain::Integers, 0));
}

static Value *readBitField(Reader &R) {
  bool Inserts = R.Opcode == spv::OpBitFieldInsert;
  SmallVector<Passed> Args = {likeResult(R, Domain::Integers, 0)};
  if (Inserts)
    Args.push_back(likeResult(R, Domain::Integers, 1));
  unsigned Offset = Args.size();
  for (unsigned Index : {Offset, Offset + 1})
    Args.push_back(R.CreateZExtOrTrunc(R.integer(Index), R.getInt32Ty()));
  return callBuiltin(R,
                     Inserts ? "bitfield_insert"
                     : R.Opcode == spv::OpBitFieldSExtract
                         ? "bitfield_extract_signed"
                         : "bitfield_extract_unsigned",
                     R.resultType(), Args);
}

//===----------------------------------------------------------------------===//
// Floating-point numbers
//===----------------------------------------------------------------------===//

template <Instruction::BinaryOps Op>
static constexpr auto OnFloats = readBinary<Op, Domain::Floats>;

static Value *readFloatNegate(Reader &R) {
  return R.CreateFNeg(likeResult(R, Domain::Floats, 0));
}

static Value *readFloatDivide(Reader &R) {
  Value *X = likeResult(R, Domain::Floats, 0);
  Value *Y = likeResult(R, Domain::Floats, 1);
  return R.CreateFDiv(X, Y, "", getAccuracy(R, X->getType(), 2.5));
}

static Value *createSignBit(Reader &R, Value *X) {
  Type *Ty = X->getType();
  return R.CreateIsNeg(R.CreateBitCast(
      X, Ty->getWithNewType(R.getIntNTy(Ty->getScalarSizeInBits()))));
}

/// The remainder with the divisor's sign.
static Value *readFloatModulo(Reader &R) {
  Value *X = likeResult(R, Domain::Floats, 0);
  Value *Y = likeResult(R, Domain::Floats, 1);
  Value *Rest = R.CreateFRem(X, Y);
  Value *IsNegative = createSignBit(R, Rest);
  Value *Opposes = R.CreateXor(IsNegative, createSignBit(R, Y));
  Value *IsZero = R.CreateFCmpOEQ(Rest, ConstantFP::getZero(X->getType()));
  Value *Sum = R.CreateFAdd(Rest, Y);
  return R.CreateSelect(Opposes,
                        R.CreateSelect(IsZero, R.CreateFNeg(Rest), Sum), Rest);
}

static Value *readVectorTimesScalar(Reader &R) {
  Value *X = likeResult(R, Domain::Floats, 0);
  Value *Factor = R.value(1, X->getType()->getScalarType());
  if (!X->getType()->isVectorTy())
    return R.failType();
  return R.CreateFMul(X, R.CreateVectorSplat(getWidth(X->getType()), Factor));
}

static Value *readDot(Reader &R) {
  Value *X = likeFirst(R, Domain::Floats, 0);
  return callBuiltin(R, "dot", X->getType()->getScalarType(),
                     {X, likeFirst(R, Domain::Floats, 1)});
}

template <FPClassTest Class> static Value *readClassify(Reader &R) {
  return R.createIsFPClass(likeFirst(R, Domain::Floats, 0), Class);
}

static Value *readSignBit(Reader &R) {
  return createSignBit(R, likeFirst(R, Domain::Floats, 0));
}

//===----------------------------------------------------------------------===//
// Truths
//===----------------------------------------------------------------------===//

template <CmpInst::Predicate Test,
          Domain Kind = Test <= CmpInst::LAST_FCMP_PREDICATE ? Domain::Floats
                                                             : Domain::Integers>
static Value *readCompare(Reader &R) {
  Value *X = likeFirst(R, Kind, 0), *Y = likeFirst(R, Kind, 1);
  return R.CreateCmp(Test, X, Y);
}

/// SPIR-V has no poison, so its writers make these of LLVM's `select` forms,
/// whose second operand may be poison when the first decides.
template <bool IsAnd> static Value *readLogical(Reader &R) {
  Value *X = likeResult(R, Domain::Truths, 0);
  Value *Y = likeResult(R, Domain::Truths, 1);
  if (R.hasFailed())
    return nullptr;
  return IsAnd ? R.CreateLogicalAnd(X, Y) : R.CreateLogicalOr(X, Y);
}

template <Instruction::BinaryOps Op> static Value *readAnyOrAll(Reader &R) {
  Value *Truths = R.value(0);
  // Clang passes the integers of OpenCL C's `any` and `all` as they are.
  if (Type *Ty = Truths->getType();
      Ty->isIntOrIntVectorTy() && !Ty->isIntOrIntVectorTy(1)) {
    Truths = R.CreateIsNeg(Truths);
    if (!Ty->isVectorTy())
      return Truths;
  }
  if (!Truths->getType()->isVectorTy() ||
      !Truths->getType()->isIntOrIntVectorTy(1))
    return R.fail("its operand is not a vector of booleans");
  Value *Result = R.CreateExtractElement(Truths, uint64_t(0));
  for (unsigned I = 1; I < getWidth(Truths->getType()); ++I)
    Result = R.CreateBinOp(Op, Result, R.CreateExtractElement(Truths, I));
  return Result;
}

static Value *readSelect(Reader &R) {
  Value *Condition = R.value(0), *X = R.value(1);
  Value *Y = R.value(2, X->getType());
  if (SelectInst::areInvalidOperands(Condition, X, Y))
    return R.failType();
  return R.CreateSelect(Condition, X, Y);
}

ArrayRef<Rule> weft::spirv::getArithmeticRules() {
  using I = Instruction;
  using C = CmpInst;
  static constexpr Rule Table[] = {
      {spv::OpAll, readAnyOrAll<I::And>},
      {spv::OpAny, readAnyOrAll<I::Or>},
      {spv::OpBitCount, readBitCount},
      {spv::OpBitFieldInsert, readBitField},
      {spv::OpBitFieldSExtract, readBitField},
      {spv::OpBitFieldUExtract, readBitField},
      {spv::OpBitReverse, readBitReverse},
      {spv::OpBitwiseAnd, OnIntegers<I::And>},
      {spv::OpBitwiseOr, OnIntegers<I::Or>},
      {spv::OpBitwiseXor, OnIntegers<I::Xor>},
      {spv::OpDot, readDot},
      {spv::OpFAdd, OnFloats<I::FAdd>},
      {spv::OpFDiv, readFloatDivide},
      {spv::OpFMod, readFloatModulo},
      {spv::OpFMul, OnFloats<I::FMul>},
      {spv::OpFNegate, readFloatNegate},
      {spv::OpFOrdEqual, readCompare<C::FCMP_OEQ>},
      {spv::OpFOrdGreaterThan, readCompare<C::FCMP_OGT>},
      {spv::OpFOrdGreaterThanEqual, readCompare<C::FCMP_OGE>},
      {spv::OpFOrdLessThan, readCompare<C::FCMP_OLT>},
      {spv::OpFOrdLessThanEqual, readCompare<C::FCMP_OLE>},
      {spv::OpFOrdNotEqual, readCompare<C::FCMP_ONE>},
      {spv::OpFRem, OnFloats<I::FRem>},
      {spv::OpFSub, OnFloats<I::FSub>},
      {spv::OpFUnordEqual, readCompare<C::FCMP_UEQ>},
      {spv::OpFUnordGreaterThan, readCompare<C::FCMP_UGT>},
      {spv::OpFUnordGreaterThanEqual, readCompare<C::FCMP_UGE>},
      {spv::OpFUnordLessThan, readCompare<C::FCMP_ULT>},
      {spv::OpFUnordLessThanEqual, readCompare<C::FCMP_ULE>},
      {spv::OpFUnordNotEqual, readCompare<C::FCMP_UNE>},
      {spv::OpIAdd, OnIntegers<I::Add>},
      {spv::OpIAddCarry, readWithCarry<true>},
      {spv::OpIEqual, readCompare<C::ICMP_EQ>},
      {spv::OpIMul, OnIntegers<I::Mul>},
      {spv::OpINotEqual, readCompare<C::ICMP_NE>},
      {spv::OpISub, OnIntegers<I::Sub>},
      {spv::OpISubBorrow, readWithCarry<false>},
      {spv::OpIsFinite, readClassify<fcFinite>},
      {spv::OpIsInf, readClassify<fcInf>},
      {spv::OpIsNan, readClassify<fcNan>},
      {spv::OpIsNormal, readClassify<fcNormal>},
      {spv::OpLessOrGreater, readCompare<C::FCMP_ONE>},
      {spv::OpLogicalAnd, readLogical<true>},
      {spv::OpLogicalEqual, readCompare<C::ICMP_EQ, Domain::Truths>},
      {spv::OpLogicalNot, readNot<Domain::Truths>},
      {spv::OpLogicalNotEqual, readCompare<C::ICMP_NE, Domain::Truths>},
      {spv::OpLogicalOr, readLogical<false>},
      {spv::OpNot, readNot<Domain::Integers>},
      {spv::OpOrdered, readCompare<C::FCMP_ORD>},
      {spv::OpSDiv, OnIntegers<I::SDiv>},
      {spv::OpSGreaterThan, readCompare<C::ICMP_SGT>},
      {spv::OpSGreaterThanEqual, readCompare<C::ICMP_SGE>},
      {spv::OpSLessThan, readCompare<C::ICMP_SLT>},
      {spv::OpSLessThanEqual, readCompare<C::ICMP_SLE>},
      {spv::OpSMod, readSignedModulo},
      {spv::OpSMulExtended, readWideProduct<true>},
      {spv::OpSNegate, readNegate},
      {spv::OpSRem, OnIntegers<I::SRem>},
      {spv::OpSelect, readSelect},
      {spv::OpShiftLeftLogical, readShift<I::Shl>},
      {spv::OpShiftRightArithmetic, readShift<I::AShr>},
      {spv::OpShiftRightLogical, readShift<I::LShr>},
      {spv::OpSignBitSet, readSignBit},
      {spv::OpUDiv, OnIntegers<I::UDiv>},
      {spv::OpUGreaterThan, readCompare<C::ICMP_UGT>},
      {spv::OpUGreaterThanEqual, readCompare<C::ICMP_UGE>},
      {spv::OpULessThan, readCompare<C::ICMP_ULT>},
      {spv::OpULessThanEqual, readCompare<C::ICMP_ULE>},
      {spv::OpUMod, OnIntegers<I::URem>},
      {spv::OpUMulExtended, readWideProduct<false>},
      {spv::OpUnordered, readCompare<C::FCMP_UNO>},
      {spv::OpVectorTimesScalar, readVectorTimesScalar},
  };
  return Table;
}
