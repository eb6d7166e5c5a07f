//===- Bits.cpp - PTX's logic, shifts and bit fields ----------------------===//

#include "Emitter.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace weft;
using namespace weft::ptx;

static Value *createMin(IRBuilderBase &B, Value *V, unsigned Bound) {
  return B.CreateBinaryIntrinsic(Intrinsic::umin, V,
                                 ConstantInt::get(V->getType(), Bound));
}

/// A shift by a word's count, which may take every bit out.
static Value *createShift(IRBuilderBase &B, Instruction::BinaryOps Op, Value *X,
                          Value *Count) {
  unsigned Last = X->getType()->getIntegerBitWidth() - 1;
  if (Op == Instruction::AShr)
    return B.CreateAShr(
        X, B.CreateZExtOrTrunc(createMin(B, Count, Last), X->getType()));
  Value *Shifted = B.CreateBinOp(
      Op, X, B.CreateZExtOrTrunc(B.CreateAnd(Count, Last), X->getType()));
  return B.CreateSelect(B.CreateICmpULE(Count, B.getInt32(Last)), Shifted,
                        Constant::getNullValue(X->getType()));
}

static Value *createRightShift(Emitter &E, Value *X, Value *Count) {
  return createShift(E.B, E.isSigned() ? Instruction::AShr : Instruction::LShr,
                     X, Count);
}

static Value *createLowMask(IRBuilderBase &B, Type *Ty, Value *Length) {
  return B.CreateNot(
      createShift(B, Instruction::Shl, Constant::getAllOnesValue(Ty), Length));
}

/// The low \p Length bits of \p X, extended as the instruction's type says.
static Value *createExtension(Emitter &E, Value *X, Value *Length) {
  IRBuilderBase &B = E.B;
  if (!E.isSigned())
    return B.CreateAnd(X, createLowMask(B, X->getType(), Length));
  Value *Rest = B.CreateBinaryIntrinsic(
      Intrinsic::usub_sat, B.getInt32(getWidth(E.getType())), Length);
  return createRightShift(E, createShift(B, Instruction::Shl, X, Rest), Rest);
}

static void emitLogic(Emitter &E) {
  Instruction::BinaryOps Op = StringSwitch<Instruction::BinaryOps>(E.getName())
                                  .Case("and", Instruction::And)
                                  .Case("or", Instruction::Or)
                                  .Case("xor", Instruction::Xor);
  Value *X = E.read(1), *Y = E.read(2);
  E.write(E.B.CreateBinOp(Op, X, Y));
}

static void emitNot(Emitter &E) { E.write(E.B.CreateNot(E.read(1))); }

static void emitCNot(Emitter &E) { E.write(E.B.CreateIsNull(E.read(1))); }

/// Any function of three bits is the exclusive or of some of their products.
static void emitLop3(Emitter &E) {
  IRBuilderBase &B = E.B;
  Value *Inputs[] = {E.read(3), E.read(2), E.read(1)};
  uint64_t Products = E.readConstant(4);
  Products ^= (Products & 0x55) << 1;
  Products ^= (Products & 0x33) << 2;
  Products ^= (Products & 0x0f) << 4;
  Value *Result = B.getInt32(0);
  for (unsigned Set : seq(8)) {
    if (!(Products >> Set & 1))
      continue;
    Value *Product = B.getInt32(~0u);
    for (auto [N, Input] : enumerate(Inputs))
      if (Set >> N & 1)
        Product = B.CreateAnd(Input, Product);
    Result = B.CreateXor(Product, Result);
  }
  E.write(Result);
}

static void emitShift(Emitter &E) {
  Value *X = E.read(1), *Count = E.read(2, U32);
  E.write(E.getName() == "shl" ? createShift(E.B, Instruction::Shl, X, Count)
                               : createRightShift(E, X, Count));
}

static void emitFunnelShift(Emitter &E) {
  IRBuilderBase &B = E.B;
  bool IsLeft = E.require({"l", "r"}) == "l";
  Value *Low = E.read(1), *High = E.read(2), *Count = E.read(3);
  Value *Result = B.CreateIntrinsic(B.getInt32Ty(),
                                    IsLeft ? Intrinsic::fshl : Intrinsic::fshr,
                                    {High, Low, Count});
  if (E.require({"clamp", "wrap"}) == "clamp")
    Result = B.CreateSelect(B.CreateICmpULT(Count, B.getInt32(32)), Result,
                            IsLeft ? Low : High);
  E.write(Result);
}

static Value *countLeadingZeros(IRBuilderBase &B, Value *X) {
  return B.CreateTrunc(
      B.CreateBinaryIntrinsic(Intrinsic::ctlz, X, B.getFalse()),
      B.getInt32Ty());
}

static void emitClz(Emitter &E) { E.write(countLeadingZeros(E.B, E.read(1))); }

static void emitPopc(Emitter &E) {
  E.write(E.B.CreateUnaryIntrinsic(Intrinsic::ctpop, E.read(1)));
}

static void emitBrev(Emitter &E) {
  E.write(E.B.CreateUnaryIntrinsic(Intrinsic::bitreverse, E.read(1)));
}

static void emitBfind(Emitter &E) {
  IRBuilderBase &B = E.B;
  unsigned Last = getWidth(E.getType()) - 1;
  Value *X = E.read(1);
  if (E.isSigned())
    X = B.CreateXor(X, B.CreateAShr(X, Last));
  Value *Zeros = countLeadingZeros(B, X);
  E.write(E.take("shiftamt")
              ? B.CreateSelect(B.CreateIsNull(X), B.getInt32(~0u), Zeros)
              : B.CreateSub(B.getInt32(Last), Zeros));
}

/// The place or the length of a bit field.
static Value *readByte(Emitter &E, unsigned N) {
  return E.B.CreateAnd(E.read(N, U32), 0xff);
}

static void emitBfe(Emitter &E) {
  Value *X = E.read(1), *Start = readByte(E, 2), *Length = readByte(E, 3);
  E.write(createExtension(E, createRightShift(E, X, Start), Length));
}

static void emitBfi(Emitter &E) {
  IRBuilderBase &B = E.B;
  Value *Field = E.read(1), *Into = E.read(2), *Start = readByte(E, 3);
  Value *Mask =
      createShift(B, Instruction::Shl,
                  createLowMask(B, Into->getType(), readByte(E, 4)), Start);
  Value *Changed =
      B.CreateXor(createShift(B, Instruction::Shl, Field, Start), Into);
  E.write(B.CreateXor(Into, B.CreateAnd(Changed, Mask)));
}

/// What a count is masked with.
static uint64_t takeCountMask(Emitter &E) {
  return E.require({"clamp", "wrap"}) == "wrap" ? 31 : ~0u;
}

static void emitBmsk(Emitter &E) {
  IRBuilderBase &B = E.B;
  uint64_t Mask = takeCountMask(E);
  Value *Start = B.CreateAnd(E.read(1), Mask);
  Value *Length = B.CreateAnd(E.read(2), Mask);
  E.write(createShift(B, Instruction::Shl,
                      createLowMask(B, B.getInt32Ty(), Length), Start));
}

static void emitSzext(Emitter &E) {
  Value *X = E.read(1), *Length = E.read(2);
  E.write(createExtension(E, X, E.B.CreateAnd(Length, takeCountMask(E))));
}

static void emitPrmt(Emitter &E) {
  IRBuilderBase &B = E.B;
  Value *Low = E.read(1), *High = E.read(2), *Selectors = E.read(3);
  // A mode has four sets of selectors, of which the operand picks one.
  if (uint64_t Sets = StringSwitch<uint64_t>(E.takeAny({"f4e", "b4e", "rc8",
                                                        "ecl", "ecr", "rc16"}))
                          .Case("f4e", 0x6543'5432'4321'3210)
                          .Case("b4e", 0x0123'7012'6701'5670)
                          .Case("rc8", 0x3333'2222'1111'0000)
                          .Case("ecl", 0x3333'3222'3211'3210)
                          .Case("ecr", 0x3210'2210'1110'0000)
                          .Case("rc16", 0x3232'1010'3232'1010)
                          .Default(0)) {
    Value *Start = B.CreateShl(B.CreateAnd(Selectors, 3), 4);
    Selectors = B.CreateTrunc(
        B.CreateLShr(B.getInt64(Sets), B.CreateZExt(Start, B.getInt64Ty())),
        B.getInt32Ty());
  }
  Value *Result = B.getInt32(0);
  for (uint64_t N : seq(4)) {
    Value *Selector = B.CreateLShr(Selectors, 4 * N);
    auto Has = [&](uint64_t Bit) {
      return B.CreateIsNotNull(B.CreateAnd(Selector, Bit));
    };
    Value *Word = B.CreateSelect(Has(4), High, Low);
    Value *Byte = B.CreateTrunc(
        B.CreateLShr(Word, B.CreateShl(B.CreateAnd(Selector, 3), 3)),
        B.getInt8Ty());
    Value *Sign = B.CreateAShr(Byte, 7);
    Byte = B.CreateZExt(B.CreateSelect(Has(8), Sign, Byte), B.getInt32Ty());
    Result = B.CreateOr(B.CreateShl(Byte, 8 * N), Result);
  }
  E.write(Result);
}

ArrayRef<InstructionRow> ptx::getBitInstructions() {
  static constexpr InstructionRow Rows[] = {
      {"and", emitLogic, {Untyped | Pred}},
      {"bfe", emitBfe, {LongIntegers}},
      {"bfi", emitBfi, {B32 | B64}},
      {"bfind", emitBfind, {LongIntegers}},
      {"bmsk", emitBmsk, {B32}},
      {"brev", emitBrev, {B32 | B64}},
      {"clz", emitClz, {B32 | B64}},
      {"cnot", emitCNot, {Untyped}},
      {"lop3", emitLop3, {B32}},
      {"not", emitNot, {Untyped | Pred}},
      {"or", emitLogic, {Untyped | Pred}},
      {"popc", emitPopc, {B32 | B64}},
      {"prmt", emitPrmt, {B32}},
      {"shf", emitFunnelShift, {B32}},
      {"shl", emitShift, {Untyped}},
      {"shr", emitShift, {Untyped | Integers}},
      {"szext", emitSzext, {Words}},
      {"xor", emitLogic, {Untyped | Pred}}};
  return Rows;
}
