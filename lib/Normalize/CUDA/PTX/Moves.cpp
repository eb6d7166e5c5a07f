//===- Moves.cpp - PTX's moves, comparisons and selections ----------------===//

#include "Numbers.h"

using namespace llvm;
using namespace weft;
using namespace weft::ptx;

/// With a list on either side, packs or unpacks it, low part first.
static void emitMove(Emitter &E) {
  IRBuilderBase &B = E.B;
  ArrayRef<Operand> To = E.getOperand(0).Parts, From = E.getOperand(1).Parts;
  size_t Count = std::max(To.size(), From.size());
  if (Count <= 1)
    return E.write(E.read(1));
  uint64_t Width = getWidth(E.getType()) / Count;
  if (!(E.getType() & Untyped) || Width < 8 || !isPowerOf2_64(Count))
    return E.refuse();
  Type *Whole = B.getIntNTy(getWidth(E.getType())), *Part = B.getIntNTy(Width);
  if (From.empty()) {
    Value *Packed = E.read(1);
    for (auto [N, Register] : enumerate(To))
      E.write(Register, B.CreateTrunc(B.CreateLShr(Packed, N * Width), Part));
    return;
  }
  Value *Packed = Constant::getNullValue(Whole);
  for (auto [N, Register] : enumerate(From)) {
    Value *Bits =
        B.CreateZExt(B.CreateTrunc(E.read(Register, B32), Part), Whole);
    Packed = B.CreateOr(B.CreateShl(Bits, N * Width), Packed);
  }
  E.write(Packed);
}

namespace {
struct Comparison {
  StringLiteral Name;
  CmpInst::Predicate OfFloats;
  CmpInst::Predicate OfUnsigned = CmpInst::BAD_ICMP_PREDICATE;
};
} // namespace

static constexpr Comparison Comparisons[] = {
    {"eq", CmpInst::FCMP_OEQ, CmpInst::ICMP_EQ},
    {"ne", CmpInst::FCMP_ONE, CmpInst::ICMP_NE},
    {"lt", CmpInst::FCMP_OLT, CmpInst::ICMP_ULT},
    {"le", CmpInst::FCMP_OLE, CmpInst::ICMP_ULE},
    {"gt", CmpInst::FCMP_OGT, CmpInst::ICMP_UGT},
    {"ge", CmpInst::FCMP_OGE, CmpInst::ICMP_UGE},
    {"lo", CmpInst::BAD_FCMP_PREDICATE, CmpInst::ICMP_ULT},
    {"ls", CmpInst::BAD_FCMP_PREDICATE, CmpInst::ICMP_ULE},
    {"hi", CmpInst::BAD_FCMP_PREDICATE, CmpInst::ICMP_UGT},
    {"hs", CmpInst::BAD_FCMP_PREDICATE, CmpInst::ICMP_UGE},
    {"equ", CmpInst::FCMP_UEQ},
    {"neu", CmpInst::FCMP_UNE},
    {"ltu", CmpInst::FCMP_ULT},
    {"leu", CmpInst::FCMP_ULE},
    {"gtu", CmpInst::FCMP_UGT},
    {"geu", CmpInst::FCMP_UGE},
    {"num", CmpInst::FCMP_ORD},
    {"nan", CmpInst::FCMP_UNO}};

static Value *compare(Emitter &E, CmpInst::Predicate Predicate, Value *X,
                      Value *Y) {
  auto Compare = [&](ArrayRef<Value *> Args) {
    return E.B.CreateCmp(Predicate, Args[0], Args[1]);
  };
  return X->getType()->isFloatTy()
             ? computeFlushing(E.B, E.take("ftz"), {X, Y}, Compare)
             : Compare({X, Y});
}

/// The comparison of `set` and `setp`, and its opposite, each joined with the
/// last operand if the instruction asks for that.
static std::pair<Value *, Value *> createTests(Emitter &E, TypeBit Type) {
  IRBuilderBase &B = E.B;
  Value *X = E.read(1, Type), *Y = E.read(2, Type), *Test = nullptr;
  for (const Comparison &C : Comparisons) {
    CmpInst::Predicate Predicate =
        X->getType()->isIntegerTy() ? C.OfUnsigned : C.OfFloats;
    if (Test || Predicate == CmpInst::BAD_FCMP_PREDICATE ||
        Predicate == CmpInst::BAD_ICMP_PREDICATE || !E.take(C.Name))
      continue;
    if (isSigned(Type) && C.OfFloats != CmpInst::BAD_FCMP_PREDICATE)
      Predicate = ICmpInst::getSignedPredicate(Predicate);
    Test = compare(E, Predicate, X, Y);
  }
  if (!Test) {
    E.refuse();
    Test = B.getFalse();
  }
  Value *Opposite = B.CreateNot(Test);
  StringRef Join = E.takeAny({"and", "or", "xor"});
  if (Join.empty())
    return {Test, Opposite};
  auto Op = Join == "and"  ? Instruction::And
            : Join == "or" ? Instruction::Or
                           : Instruction::Xor;
  Value *Other = E.read(3, Pred);
  return {B.CreateBinOp(Op, Test, Other), B.CreateBinOp(Op, Opposite, Other)};
}

static void emitSetp(Emitter &E) {
  auto [Test, Opposite] = createTests(E, E.getType());
  E.writePair(Test, Opposite);
}

static void emitSet(Emitter &E) {
  Value *Test = createTests(E, E.getType(1)).first;
  E.write(E.getType() == F32 ? E.B.CreateUIToFP(Test, E.B.getFloatTy())
                             : E.B.CreateSExt(Test, E.B.getInt32Ty()));
}

static void emitSelp(Emitter &E) {
  Value *X = E.read(1), *Y = E.read(2);
  E.write(E.B.CreateSelect(E.read(3, Pred), X, Y));
}

static void emitSlct(Emitter &E) {
  Value *X = E.read(1), *Y = E.read(2), *Sign = E.read(3, E.getType(1));
  Value *Test =
      compare(E, E.getType(1) == F32 ? CmpInst::FCMP_OGE : CmpInst::ICMP_SGE,
              Sign, Constant::getNullValue(Sign->getType()));
  E.write(E.B.CreateSelect(Test, X, Y));
}

ArrayRef<InstructionRow> ptx::getMoveInstructions() {
  static constexpr InstructionRow Rows[] = {
      {"mov", emitMove, {Scalars | Pred}},
      {"selp", emitSelp, {Scalars}},
      {"set", emitSet, {Words | F32, Scalars | F16}},
      {"setp", emitSetp, {Scalars | F16}},
      {"slct", emitSlct, {Scalars, S32 | F32}}};
  return Rows;
}
