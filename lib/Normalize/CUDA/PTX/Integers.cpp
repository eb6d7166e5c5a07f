//===- Integers.cpp - PTX's integer arithmetic ----------------------------===//

#include "Emitter.h"

using namespace llvm;
using namespace weft;
using namespace weft::ptx;

static Value *createExtreme(IRBuilderBase &B, bool IsMax, bool IsSigned,
                            Value *X, Value *Y) {
  Intrinsic::ID Max = IsSigned ? Intrinsic::smax : Intrinsic::umax;
  Intrinsic::ID Min = IsSigned ? Intrinsic::smin : Intrinsic::umin;
  return B.CreateBinaryIntrinsic(IsMax ? Max : Min, X, Y);
}

static Value *createDistance(IRBuilderBase &B, bool IsSigned, Value *X,
                             Value *Y) {
  Value *Larger = createExtreme(B, /*IsMax=*/true, IsSigned, X, Y);
  return B.CreateSub(Larger, createExtreme(B, /*IsMax=*/false, IsSigned, X, Y));
}

/// `X + Y + Carry`, whose own carry `.cc` keeps.
static void writeSum(Emitter &E, Value *X, Value *Y, Value *Carry) {
  IRBuilderBase &B = E.B;
  Value *Partial = B.CreateAdd(X, Y);
  Value *Sum = B.CreateAdd(Partial, B.CreateZExt(Carry, X->getType()));
  if (E.take("cc")) {
    Value *First = B.CreateICmpULT(Partial, X);
    E.writeCarry(B.CreateOr(First, B.CreateICmpULT(Sum, Partial)));
  }
  E.write(Sum);
}

/// PTX's manual has the flag of a subtraction be its borrow. On a GPU it is the
/// carry of `X + ~Y + 1`, which is the opposite. That shows only where a chain
/// mixes additions and subtractions, and there ptxas decides.
static void emitAddOrSub(Emitter &E) {
  IRBuilderBase &B = E.B;
  bool IsSub = E.getName().starts_with("sub");
  bool HasCarry = E.getName().ends_with("c");
  Value *X = E.read(1), *Y = E.read(2);
  if (!HasCarry && E.getType() == S32 && E.take("sat"))
    return E.write(B.CreateBinaryIntrinsic(
        IsSub ? Intrinsic::ssub_sat : Intrinsic::sadd_sat, X, Y));
  if (HasCarry) {
    Value *Carry = readCarry(B);
    return writeSum(E, X, IsSub ? B.CreateNot(Y) : Y, Carry);
  }
  Value *Result = IsSub ? B.CreateSub(X, Y) : B.CreateAdd(X, Y);
  if (E.take("cc"))
    E.writeCarry(IsSub ? B.CreateICmpUGE(X, Y) : B.CreateICmpULT(Result, X));
  E.write(Result);
}

/// In halves, because vectors have no 128-bit lanes.
static Value *createHighProduct64(IRBuilderBase &B, bool IsSigned, Value *X,
                                  Value *Y) {
  auto Low = [&](Value *V) { return B.CreateAnd(V, 0xffffffff); };
  auto High = [&](Value *V) { return B.CreateLShr(V, 32); };
  Value *X0 = Low(X), *X1 = High(X), *Y0 = Low(Y), *Y1 = High(Y);
  auto MulAdd = [&](Value *L, Value *R, Value *Term) {
    return B.CreateAdd(B.CreateMul(L, R), Term);
  };
  Value *Cross = MulAdd(X1, Y0, High(B.CreateMul(X0, Y0)));
  Value *Carried = High(MulAdd(X0, Y1, Low(Cross)));
  Value *Product = MulAdd(X1, Y1, B.CreateAdd(High(Cross), Carried));
  if (IsSigned)
    for (auto [Own, Other] : {std::pair(X, Y), {Y, X}})
      Product = B.CreateSub(Product, B.CreateAnd(B.CreateAShr(Own, 63), Other));
  return Product;
}

static Value *createProduct(Emitter &E) {
  IRBuilderBase &B = E.B;
  Value *X = E.read(1), *Y = E.read(2);
  Type *Ty = X->getType();
  unsigned Width = getWidth(E.getType());
  bool Is24 = E.getName().ends_with("24");
  StringRef Part = Width == 64 || Is24 ? E.require({"lo", "hi"})
                                       : E.require({"lo", "hi", "wide"});
  if (Part == "lo" && !Is24)
    return B.CreateMul(X, Y);
  if (Width == 64)
    return createHighProduct64(B, E.isSigned(), X, Y);
  for (Value **Factor : {&X, &Y}) {
    if (Is24)
      *Factor = E.isSigned() ? B.CreateAShr(B.CreateShl(*Factor, 8), 8)
                             : B.CreateAnd(*Factor, 0xffffff);
    *Factor = B.CreateIntCast(*Factor, B.getIntNTy(2 * Width), E.isSigned());
  }
  Value *Product = B.CreateMul(X, Y);
  if (Part == "hi")
    Product = B.CreateLShr(Product, Is24 ? 16 : Width);
  return Part == "wide" ? Product : B.CreateTrunc(Product, Ty);
}

static void emitMul(Emitter &E) { E.write(createProduct(E)); }

static void emitMad(Emitter &E) {
  Value *Product = createProduct(E);
  Value *Term = E.B.CreateTrunc(E.read(3, B64), Product->getType());
  writeSum(E, Product, Term,
           E.getName() == "madc" ? readCarry(E.B) : E.B.getFalse());
}

static void emitSad(Emitter &E) {
  Value *X = E.read(1), *Y = E.read(2), *Term = E.read(3);
  E.write(E.B.CreateAdd(createDistance(E.B, E.isSigned(), X, Y), Term));
}

static void emitDivision(Emitter &E) {
  Value *X = E.read(1), *Y = E.read(2);
  auto Div = E.isSigned() ? Instruction::SDiv : Instruction::UDiv;
  auto Rem = E.isSigned() ? Instruction::SRem : Instruction::URem;
  E.write(E.B.Insert(
      BinaryOperator::Create(E.getName() == "div" ? Div : Rem, X, Y)));
}

static void emitAbs(Emitter &E) {
  E.write(E.B.CreateBinaryIntrinsic(Intrinsic::abs, E.read(1), E.B.getFalse()));
}

static void emitNeg(Emitter &E) { E.write(E.B.CreateNeg(E.read(1))); }

static void emitExtreme(Emitter &E) {
  Value *X = E.read(1), *Y = E.read(2);
  Value *Result = createExtreme(E.B, E.getName() == "max", E.isSigned(), X, Y);
  if (E.getType() == S32 && E.take("relu"))
    Result = createClamp(E.B, Result, 32, /*IsSigned=*/false);
  E.write(Result);
}

//===----------------------------------------------------------------------===//
// Instructions on the bytes and halves of words
//===----------------------------------------------------------------------===//

/// Part \p N of \p Word, as a \p Ty.
static Value *createPart(IRBuilderBase &B, Value *Word, unsigned Width,
                         unsigned N, TypeBit Of, Type *Ty) {
  Value *Part = B.CreateTrunc(B.CreateLShr(Word, uint64_t(Width) * N),
                              B.getIntNTy(Width));
  return B.CreateIntCast(Part, Ty, isSigned(Of));
}

static void emitDot(Emitter &E) {
  IRBuilderBase &B = E.B;
  unsigned Count = E.getName() == "dp4a" ? 4 : 2;
  unsigned First = Count == 2 && E.require({"lo", "hi"}) == "hi" ? 2 : 0;
  Value *X = E.read(1), *Y = E.read(2), *Sum = E.read(3);
  for (unsigned N : seq(Count)) {
    Value *L = createPart(B, X, 32 / Count, N, E.getType(0), X->getType());
    Value *R = createPart(B, Y, 8, First + N, E.getType(1), X->getType());
    Sum = B.CreateAdd(Sum, B.CreateMul(L, R));
  }
  E.write(Sum);
}

/// The exact result of a video instruction, from operands that are extended.
static Value *createVideoOperation(Emitter &E, Value *X, Value *Y) {
  IRBuilderBase &B = E.B;
  StringRef Name = E.getName().rtrim("24");
  if (Name == "vadd")
    return B.CreateAdd(X, Y);
  if (Name == "vsub")
    return B.CreateSub(X, Y);
  if (Name == "vabsdiff")
    return createDistance(B, /*IsSigned=*/true, X, Y);
  if (Name == "vmin" || Name == "vmax")
    return createExtreme(B, Name == "vmax", /*IsSigned=*/true, X, Y);
  Y = E.require({"clamp", "wrap"}) == "wrap"
          ? B.CreateAnd(Y, 31)
          : B.CreateBinaryIntrinsic(Intrinsic::umin, Y, B.getInt64(32));
  return Name == "vshl" ? B.CreateShl(X, Y) : B.CreateAShr(X, Y);
}

/// Reads an operand that may select a part of itself, as `%1.b2` does.
static Value *readSelected(Emitter &E, unsigned N) {
  Operand Whole = E.getOperand(N);
  auto [Name, Selector] = Whole.Name.rsplit('.');
  unsigned Width = 32, Part = 0;
  if (is_contained({"b0", "b1", "b2", "b3", "h0", "h1"}, Selector)) {
    Whole.Name = Name;
    Width = Selector[0] == 'b' ? 8 : 16;
    Part = Selector[1] - '0';
  }
  return createPart(E.B, E.read(Whole, B32), Width, Part, E.getType(N),
                    E.B.getInt64Ty());
}

static void emitVideo(Emitter &E) {
  IRBuilderBase &B = E.B;
  Value *X = readSelected(E, 1), *Y = readSelected(E, 2);
  Value *Result = createVideoOperation(E, X, Y);
  // The rest would depend on how many bits a GPU keeps of a shift.
  if (E.getName() != "vshl" && E.take("sat"))
    Result = createClamp(B, Result, 32, E.isSigned());
  if (E.take("add"))
    Result = B.CreateAdd(Result, E.read(3, B64));
  E.write(B.CreateTrunc(Result, B.getInt32Ty()));
}

/// `vadd4` and its kin, on all parts in their order.
static void emitPackedVideo(Emitter &E) {
  IRBuilderBase &B = E.B;
  unsigned Count = E.getName().back() - '0', Width = 32 / Count;
  Value *X = E.read(1), *Y = E.read(2), *Term = E.read(3);
  StringRef Mode = E.takeAny({"add", "sat"});
  Value *Result = Mode == "add" ? Term : B.getInt32(0);
  for (unsigned N : seq(Count)) {
    Value *L = createPart(B, X, Width, N, E.getType(1), X->getType());
    Value *R = createPart(B, Y, Width, N, E.getType(2), X->getType());
    Value *Part = createVideoOperation(E, L, R);
    if (Mode == "sat")
      Part = createClamp(B, Part, Width, E.isSigned());
    if (Mode != "add")
      Part =
          B.CreateShl(B.CreateAnd(Part, maxUIntN(Width)), uint64_t(Width) * N);
    Result = B.CreateAdd(Result, Part);
  }
  E.write(Result);
}

ArrayRef<InstructionRow> ptx::getIntegerInstructions() {
  constexpr std::array<unsigned, 3> Video = {Words, Words, Words};
  static constexpr InstructionRow Rows[] = {
      {"abs", emitAbs, {Signed}},
      {"add", emitAddOrSub, {Integers}},
      {"addc", emitAddOrSub, {LongIntegers}},
      {"div", emitDivision, {Integers}},
      {"dp2a", emitDot, {Words, Words}},
      {"dp4a", emitDot, {Words, Words}},
      {"mad", emitMad, {Integers}},
      {"mad24", emitMad, {Words}},
      {"madc", emitMad, {LongIntegers}},
      {"max", emitExtreme, {Integers}},
      {"min", emitExtreme, {Integers}},
      {"mul", emitMul, {Integers}},
      {"mul24", emitMul, {Words}},
      {"neg", emitNeg, {Signed}},
      {"rem", emitDivision, {Integers}},
      {"sad", emitSad, {Integers}},
      {"sub", emitAddOrSub, {Integers}},
      {"subc", emitAddOrSub, {LongIntegers}},
      {"vabsdiff", emitVideo, Video},
      {"vabsdiff2", emitPackedVideo, Video},
      {"vabsdiff4", emitPackedVideo, Video},
      {"vadd", emitVideo, Video},
      {"vadd2", emitPackedVideo, Video},
      {"vadd4", emitPackedVideo, Video},
      {"vmax", emitVideo, Video},
      {"vmax2", emitPackedVideo, Video},
      {"vmax4", emitPackedVideo, Video},
      {"vmin", emitVideo, Video},
      {"vmin2", emitPackedVideo, Video},
      {"vmin4", emitPackedVideo, Video},
      {"vshl", emitVideo, {Words, Words, U32}},
      {"vshr", emitVideo, {Words, Words, U32}},
      {"vsub", emitVideo, Video},
      {"vsub2", emitPackedVideo, Video},
      {"vsub4", emitPackedVideo, Video}};
  return Rows;
}
