//===- Reader.cpp - Applies the rules to each instruction -----------------===//

#include "Reader.h"
#include "Limits.h"
#include "Validation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;
using namespace weft;
using namespace weft::spirv;

//===----------------------------------------------------------------------===//
// Failures
//===----------------------------------------------------------------------===//

std::nullptr_t Reader::fail(const Twine &Message) {
  if (!Culprit) {
    Culprit = Current;
    Complaint = Message.str();
  }
  return nullptr;
}

bool Reader::require(bool Condition, const Twine &Message) {
  if (!Condition)
    fail(Message);
  return Condition;
}

std::nullptr_t Reader::failLimit(const Twine &What, uint64_t Limit) {
  return fail(What + " is past the limit of " + Twine(Limit));
}

//===----------------------------------------------------------------------===//
// Operands
//===----------------------------------------------------------------------===//

uint32_t Reader::word(unsigned Index) {
  return require(Index < Operands.size(), "an operand is missing")
             ? Operands[Index]
             : 0;
}

TypeInfo Reader::getType(Id Type) {
  TypeInfo Found = Types.lookup(Type);
  if (!require(Found.IR, "%" + Twine(Type) + " is not a type"))
    Found.IR = getInt32Ty();
  return Found;
}

Type *Reader::getPointee(Id PointerType) {
  Id Pointee = getType(PointerType).Pointee;
  if (require(Pointee, "%" + Twine(PointerType) + " is not a pointer type"))
    if (Type *Ty = getType(Pointee).IR;
        require(Ty->isSized(), "%" + Twine(Pointee) + " has no size"))
      return Ty;
  return getInt32Ty();
}

const Inst *Reader::getDefiner(Id Name, spv::Op Opcode) const {
  const Inst *By = Definitions.lookup(Name).By;
  return By && By->Opcode == Opcode ? By : nullptr;
}

Value *Reader::getValue(Id Name) {
  Definition Found = Definitions.lookup(Name);
  if (!require(Found.IR && !isa<Function>(Found.IR) &&
                   (!Found.Scope || Found.Scope == Local.F),
               "%" + Twine(Name) + " is not a value that is defined here"))
    return getInt32(0);
  if (!isInFunction())
    return Found.IR;
  if (getType(Found.By->Type).Scalars > MaxValueScalars) {
    failLimit("the number of scalars in a value", MaxValueScalars);
    return getInt32(0);
  }
  if (Found.By->Opcode == spv::OpConstantSampler)
    return createSampler(*this, *Found.By);
  if (auto *I = dyn_cast<Instruction>(Found.IR); I && I->getParent() != BB)
    Local.Uses.push_back({I->getParent(), BB, Current});
  return Found.IR;
}

Value *Reader::value(unsigned Index, Type *Expected) {
  Value *V = value(Index);
  return require(V->getType() == Expected,
                 "%" + Twine(word(Index)) + " has the wrong type")
             ? V
             : PoisonValue::get(Expected);
}

Value *Reader::integer(unsigned Index) {
  Value *V = value(Index);
  return require(V->getType()->isIntegerTy() && V->getType() != getInt1Ty(),
                 "%" + Twine(word(Index)) + " is not an integer")
             ? V
             : getInt32(0);
}

Value *Reader::pointer(unsigned Index) {
  Value *V = value(Index);
  return require(V->getType()->isPointerTy(),
                 "%" + Twine(word(Index)) + " is not a pointer")
             ? V
             : PoisonValue::get(getPtrTy());
}

Type *Reader::pointee(unsigned Index) {
  pointer(Index);
  return hasFailed() ? getInt32Ty()
                     : getPointee(Definitions.lookup(word(Index)).By->Type);
}

uint64_t Reader::number(unsigned Index) {
  auto *Known = dyn_cast<ConstantInt>(integer(Index));
  return require(Known, "%" + Twine(word(Index)) + " is not a constant")
             ? Known->getLimitedValue()
             : 0;
}

MaybeAlign Reader::getAlignment(std::optional<uint32_t> Bytes) {
  if (!Bytes || !*Bytes)
    return std::nullopt;
  // Clang writes 128 as -128.
  Align Promised(uint64_t(1) << countr_zero(*Bytes));
  if (Promised.value() <= MaxAlignment)
    return Promised;
  failLimit("the alignment", MaxAlignment);
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Instructions
//===----------------------------------------------------------------------===//

const Rule *weft::spirv::findRule(uint32_t Opcode) {
  static const auto *const Rules = [] {
    auto *All = new DenseMap<uint64_t, const Rule *>;
    for (ArrayRef<Rule> Table :
         {getArithmeticRules(), getAtomicRules(), getCompositeRules(),
          getConstantRules(), getControlFlowRules(), getConversionRules(),
          getExtendedRules(), getFoldRules(), getFunctionRules(),
          getGroupRules(), getImageRules(), getLineRules(), getMemoryRules(),
          getPreambleRules(), getSubGroupRules(), getTypeRules(),
          getUpdateRules()})
      for (const Rule &Row : Table)
        (*All)[Row.Opcode] = &Row;
    return All;
  }();
  return Rules->lookup(Opcode);
}

static FastMathFlags getPermissions(const Reader &R, Id Result) {
  uint32_t Mode =
      R.Notes.getNumber(Result, spv::DecorationFPFastMathMode).value_or(0);
  if (Mode & spv::FPFastMathModeFastMask)
    return FastMathFlags::getFast();
  FastMathFlags Flags;
  Flags.setNoNaNs(Mode & spv::FPFastMathModeNotNaNMask);
  Flags.setNoInfs(Mode & spv::FPFastMathModeNotInfMask);
  Flags.setNoSignedZeros(Mode & spv::FPFastMathModeNSZMask);
  Flags.setAllowReciprocal(Mode & spv::FPFastMathModeAllowRecipMask);
  Flags.setAllowReassoc(Mode & spv::FPFastMathModeAllowReassocINTELMask);
  Flags.setAllowContract(R.MayContract ||
                         Mode & spv::FPFastMathModeAllowContractFastINTELMask);
  return Flags | R.Options.FastMath;
}

void Reader::visit(const Inst &I) {
  Current = &I;
  Opcode = I.Opcode;
  Operands = I.Operands;
  setFastMathFlags(getPermissions(*this, I.Result));
}

void Reader::define(Value *Result) {
  if (Result && Current->Type && !isa<Function>(Result) &&
      !require(Result->getType() == resultType(), "its result type is wrong"))
    return;
  if (Result && (!Current->Type || Result->getType()->isVoidTy()))
    Result = nullptr;
  // The builder folds sums of addresses in a block too. Only by way of an
  // integer can a constant hold another twice.
  if (auto *Folded = dyn_cast_or_null<Constant>(Result);
      BB && Folded && Folded->getType()->isIntOrIntVectorTy())
    checkExpressionSize(*this, *Folded);
  Function *Scope = isa_and_nonnull<Function>(Result) ? nullptr : Local.F;
  Definition &Slot = Definitions[Current->Result];
  // Functions are declared ahead.
  if (require(!Slot.By || Slot.By == Current, "its id is defined twice"))
    Slot = {Current, Result, Scope};
}

void Reader::read(const Inst &I) {
  visit(I);
  const Rule *Found = findRule(I.Opcode);
  if (!require(Found, "the instruction is not supported"))
    return;
  if (Found->Where == Place::Module && isInFunction())
    fail("it cannot be in a function");
  else if (Found->Where == Place::Block && !BB)
    fail("it must be in a block");
  else if (BB && I.Type && getType(I.Type).Scalars > MaxValueScalars)
    failLimit("the number of scalars in a value", MaxValueScalars);
  if (hasFailed())
    return;
  Value *Result = Found->Read(*this);
  if (I.Result && !hasFailed())
    define(Result);
}

/// Names come last, so that they take none that linking depends on.
static void nameInternals(Reader &R) {
  for (const Inst &I : R.Input.instructions()) {
    if (I.Opcode != spv::OpFunction && I.Opcode != spv::OpVariable)
      continue;
    Value *V = R.Definitions.lookup(I.Result).IR;
    if (!V || V->hasName())
      continue;
    std::string Name = R.Notes.getName(I.Result);
    if (!isReservedName(Name))
      V->setName(Name.empty() && isa<GlobalValue>(V) ? "id" + utostr(I.Result)
                                                     : Name);
  }
}

Error Reader::run() {
  if (Input.instructions().empty())
    return createStringError("the module ends after its header");
  beginModuleLines(*this);
  for (const Inst &I : Input.instructions())
    if (!hasFailed())
      read(I);
  require(!isInFunction(), "the module ends here, within a function");
  require(HasMemoryModel, "the module ends here, and has no OpMemoryModel");
  for (auto Step : {lowerBuiltInVariables, createKernels, nameInternals})
    if (!hasFailed())
      Step(*this);
  if (Debug)
    Debug->finalize();
  return hasFailed() ? Input.complain(*Culprit, Complaint)
                     : checkSpecializations(*this);
}

static Error translate(StringRef Bytes, const SPIRVOptions &Options,
                       Module &M) {
  Expected<Binary> Input = Binary::parse(Bytes);
  if (!Input)
    return Input.takeError();
  if (Error Err = Reader(*Input, Options, M).run())
    return Err;
  if (Error Err = validate(*Input))
    return Err;
  std::string Faults;
  raw_string_ostream OS(Faults);
  if (verifyModule(M, &OS))
    return createStringError("internal error: it gave invalid IR: " +
                             StringRef(Faults).rtrim());
  return Error::success();
}

Expected<std::unique_ptr<Module>> weft::readSPIRV(MemoryBufferRef File,
                                                  const SPIRVOptions &Options,
                                                  LLVMContext &Context) {
  auto M = std::make_unique<Module>(File.getBufferIdentifier(), Context);
  Triple Target("spir64-unknown-unknown");
  M->setTargetTriple(Target);
  M->setDataLayout(Target.computeDataLayout());
  if (Error Err = translate(File.getBuffer(), Options, *M))
    return createStringError(File.getBufferIdentifier() + ": " +
                             toString(std::move(Err)));
  return M;
}
