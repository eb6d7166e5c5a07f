//===- Constants.cpp - Constants and their specialization -----------------===//

#include "Limits.h"
#include "Reader.h"

using namespace llvm;
using namespace weft;
using namespace weft::spirv;

static bool isSpecializable(const Inst &I) {
  return I.Opcode == spv::OpSpecConstant ||
         I.Opcode == spv::OpSpecConstantTrue ||
         I.Opcode == spv::OpSpecConstantFalse;
}

static Constant *fromBits(Type *Ty, const APInt &Bits) {
  if (Ty->isIntegerTy())
    return ConstantInt::get(Ty, Bits);
  return ConstantFP::get(Ty, APFloat(Ty->getFltSemantics(), Bits));
}

/// Null if \p Text is no value of the type.
static Constant *parseValue(StringRef Text, Type *Ty) {
  if (Ty->isFloatingPointTy() && !Text.starts_with("0x")) {
    APFloat Number(Ty->getFltSemantics());
    auto Status = expectedToOptional(
        Number.convertFromString(Text, RoundingMode::NearestTiesToEven));
    return Status && !(*Status & APFloat::opOverflow)
               ? ConstantFP::get(Ty, Number)
               : nullptr;
  }
  unsigned Width = Ty->getScalarSizeInBits();
  if (Width == 1 && (Text == "true" || Text == "false"))
    return ConstantInt::getBool(Ty, Text == "true");
  bool IsNegative = Text.consume_front("-");
  APInt Bits;
  if (Text.getAsInteger(Text.consume_front("0x") ? 16 : 10, Bits))
    return nullptr;
  if (Width == 1)
    return ConstantInt::getBool(Ty, !Bits.isZero());
  if (Bits.getActiveBits() > Width)
    return nullptr;
  Bits = Bits.zextOrTrunc(Width);
  if (IsNegative && (-Bits).isStrictlyPositive())
    return nullptr;
  return fromBits(Ty, IsNegative ? -Bits : Bits);
}

static Value *specialize(Reader &R, Constant *Default) {
  std::optional<uint32_t> SpecId =
      R.Notes.getNumber(R.Current->Result, spv::DecorationSpecId);
  if (!SpecId || !isSpecializable(*R.Current))
    return Default;
  auto Given = R.Options.Constants.find(*SpecId);
  if (Given == R.Options.Constants.end())
    return Default;
  Constant *Parsed = parseValue(Given->second, Default->getType());
  R.require(Parsed, "'" + Given->second + "' is not a value of constant " +
                        Twine(*SpecId) + "'s type");
  return Parsed;
}

Error weft::spirv::checkSpecializations(const Reader &R) {
  std::map<uint32_t, std::string> Unused = R.Options.Constants;
  for (const Inst &I : R.Input.instructions())
    if (isSpecializable(I))
      if (auto SpecId = R.Notes.getNumber(I.Result, spv::DecorationSpecId))
        Unused.erase(*SpecId);
  if (Unused.empty())
    return Error::success();
  return createStringError("there is no specialization constant " +
                           Twine(Unused.begin()->first));
}

unsigned weft::getSPIRVConstantSize(StringRef Bytes, uint32_t SpecId) {
  std::optional<Binary> Input = expectedToOptional(Binary::parse(Bytes));
  if (!Input)
    return 0;
  Annotations Notes(*Input);
  DenseMap<uint64_t, unsigned> Sizes;
  for (const Inst &I : Input->instructions()) {
    if (I.Opcode == spv::OpTypeBool)
      Sizes[I.Result] = 1;
    else if ((I.Opcode == spv::OpTypeInt || I.Opcode == spv::OpTypeFloat) &&
             !I.Operands.empty())
      Sizes[I.Result] = divideCeil(I.Operands[0], 8);
    else if (isSpecializable(I) &&
             Notes.getNumber(I.Result, spv::DecorationSpecId) == SpecId)
      return Sizes.lookup(I.Type);
  }
  return 0;
}

template <bool Truth> static Value *readTruth(Reader &R) {
  return specialize(R, R.getInt1(Truth));
}

static Value *readNumber(Reader &R) {
  Type *Ty = R.resultType();
  if (!Ty->isIntegerTy() && !Ty->isFloatingPointTy())
    return R.failType();
  unsigned Width = Ty->getScalarSizeInBits();
  if (R.Operands.size() != divideCeil(Width, 32))
    return R.fail("its value has the wrong number of words");
  return specialize(R, fromBits(Ty, readLiteral(R.Operands, Width)));
}

/// OpUndef is zero too: it may be any value of its type, but not poison.
static Value *readNull(Reader &R) {
  Type *Ty = R.resultType();
  if (!Ty->isSized())
    return R.failType();
  return isImage(Ty) ? PoisonValue::get(Ty) : Constant::getNullValue(Ty);
}

static Value *readComposite(Reader &R) {
  TypeInfo Whole = R.getType(R.Current->Type);
  if (Whole.Scalars > MaxConstantScalars)
    return R.failLimit("the number of scalars in a constant",
                       MaxConstantScalars);
  if (countMembers(Whole.IR) != R.Operands.size() ||
      (!Whole.IR->isAggregateType() && !Whole.IR->isVectorTy()))
    return R.fail("its constituents are not those of its type");
  SmallVector<Constant *> Parts;
  for (unsigned Index : seq(R.Operands.size()))
    Parts.push_back(cast<Constant>(
        R.value(Index, GetElementPtrInst::getTypeAtIndex(Whole.IR, Index))));
  if (auto *Struct = dyn_cast<StructType>(Whole.IR))
    return ConstantStruct::get(Struct, Parts);
  if (auto *Array = dyn_cast<ArrayType>(Whole.IR))
    return ConstantArray::get(Array, Parts);
  return ConstantVector::get(Parts);
}

/// Takes the size of \p C as a tree from \p Budget. False if that is too small.
static bool fitsIn(const Constant *C, uint64_t &Budget) {
  if (!Budget)
    return false;
  --Budget;
  return isa<GlobalValue>(C) || all_of(C->operands(), [&](const Use &Part) {
           return fitsIn(cast<Constant>(Part), Budget);
         });
}

bool weft::spirv::checkExpressionSize(Reader &R, const Constant &C) {
  uint64_t Scalars = R.getType(R.Current->Type).Scalars;
  uint64_t Budget = MaxExpressionParts * std::max<uint64_t>(Scalars, 1);
  if (fitsIn(&C, Budget))
    return true;
  R.failLimit("the size of an address's expression", MaxExpressionParts);
  return false;
}

static bool mayBeConstantOperation(const Rule &Row) {
  auto IsAmong = [&](ArrayRef<Rule> Table) {
    return any_of(Table, [&](const Rule &Other) { return &Other == &Row; });
  };
  return IsAmong(getArithmeticRules()) || IsAmong(getConversionRules()) ||
         IsAmong(getCompositeRules());
}

/// Applies the operation's own rule, and counts on the builder to fold it.
static Value *readOperation(Reader &R) {
  const Rule *Found = findRule(R.word(0));
  if (!Found || !mayBeConstantOperation(*Found))
    return R.fail("this operation cannot be in a constant");
  if (R.getType(R.Current->Type).Scalars > MaxValueScalars)
    return R.failLimit("the number of scalars in a value", MaxValueScalars);
  R.Opcode = Found->Opcode;
  R.Operands = R.Operands.drop_front();

  // What does not fold needs a place to go.
  Function *Scratch = Function::Create(FunctionType::get(R.getVoidTy(), false),
                                       GlobalValue::PrivateLinkage, "", R.M);
  R.SetInsertPoint(BasicBlock::Create(R.getContext(), "", Scratch));
  auto *Folded = dyn_cast_or_null<Constant>(Found->Read(R));
  R.ClearInsertionPoint();
  Scratch->eraseFromParent();
  if (!Folded)
    return R.fail("its value cannot be computed before the program is loaded");
  return checkExpressionSize(R, *Folded) ? Folded : nullptr;
}

ArrayRef<Rule> weft::spirv::getConstantRules() {
  static constexpr Rule Table[] = {
      {spv::OpConstant, readNumber, Place::Module},
      {spv::OpConstantComposite, readComposite, Place::Module},
      {spv::OpConstantFalse, readTruth<false>, Place::Module},
      {spv::OpConstantNull, readNull, Place::Module},
      {spv::OpConstantTrue, readTruth<true>, Place::Module},
      {spv::OpSpecConstant, readNumber, Place::Module},
      {spv::OpSpecConstantComposite, readComposite, Place::Module},
      {spv::OpSpecConstantFalse, readTruth<false>, Place::Module},
      {spv::OpSpecConstantOp, readOperation, Place::Module},
      {spv::OpSpecConstantTrue, readTruth<true>, Place::Module},
      {spv::OpUndef, readNull, Place::Anywhere},
  };
  return Table;
}
