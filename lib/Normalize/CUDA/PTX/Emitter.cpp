//===- Emitter.cpp - One PTX instruction, as it is lowered ----------------===//

#include "Emitter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace weft;
using namespace weft::ptx;

/// In the order of their bits.
static constexpr std::pair<StringLiteral, unsigned> TypeTable[] = {
    {"pred", 1}, {"b8", 8},     {"b16", 16},  {"b32", 32},   {"b64", 64},
    {"u8", 8},   {"u16", 16},   {"u32", 32},  {"u64", 64},   {"s8", 8},
    {"s16", 16}, {"s32", 32},   {"s64", 64},  {"f16", 16},   {"f32", 32},
    {"f64", 64}, {"f16x2", 32}, {"bf16", 16}, {"bf16x2", 32}};

std::optional<TypeBit> ptx::findType(StringRef Name) {
  for (auto [Index, Row] : enumerate(TypeTable))
    if (Row.first == Name)
      return TypeBit(1 << Index);
  return std::nullopt;
}

unsigned ptx::getWidth(TypeBit Type) { return TypeTable[Log2_32(Type)].second; }

Type *ptx::getValueType(LLVMContext &Context, TypeBit Type) {
  switch (Type) {
  case F16:
    return Type::getHalfTy(Context);
  case F32:
    return Type::getFloatTy(Context);
  case F64:
    return Type::getDoubleTy(Context);
  default:
    return Type::getIntNTy(Context, getWidth(Type));
  }
}

Value *ptx::convertBits(IRBuilderBase &B, Value *V, Type *Ty, bool IsSigned) {
  if (V->getType() == Ty)
    return V;
  const DataLayout &DL = B.GetInsertBlock()->getDataLayout();
  auto GetInteger = [&](Type *Of) {
    return B.getIntNTy(DL.getTypeSizeInBits(Of));
  };
  V = B.CreateBitOrPointerCast(V, GetInteger(V->getType()));
  return B.CreateBitOrPointerCast(B.CreateIntCast(V, GetInteger(Ty), IsSigned),
                                  Ty);
}

Value *ptx::createClamp(IRBuilderBase &B, Value *V, unsigned Width,
                        bool IsSigned) {
  auto Limit = [&](Intrinsic::ID ID, int64_t Bound) {
    V = B.CreateBinaryIntrinsic(ID, V,
                                ConstantInt::getSigned(V->getType(), Bound));
  };
  Limit(Intrinsic::smax, IsSigned ? minIntN(Width) : 0);
  if (Width < V->getType()->getIntegerBitWidth())
    Limit(Intrinsic::smin, maxIntN(Width + !IsSigned));
  return V;
}

Value *ptx::callNVVM(IRBuilderBase &B, const Twine &Name,
                     ArrayRef<Value *> Args) {
  Intrinsic::ID ID = Intrinsic::lookupIntrinsicID(("llvm.nvvm." + Name).str());
  assert(ID && "LLVM has renamed an intrinsic");
  return B.CreateIntrinsic(ID, {}, Args);
}

Emitter::Emitter(IRBuilderBase &B, Registers &Names, const Statement &Source,
                 bool IsVolatile)
    : B(B), Names(Names), Source(Source), IsVolatile(IsVolatile),
      Name(Source.Word.split('.').first) {
  for (StringRef Word : drop_begin(split(Source.Word, '.')))
    if (std::optional<TypeBit> Type = findType(Word))
      Types.push_back(*Type);
    else
      Modifiers.push_back(Word);
}

void Emitter::fail(const Twine &Message) {
  if (Problem.empty())
    Problem = Message.str();
}

void Emitter::refuse() {
  fail("the PTX instruction '" + Source.Word + "' is not supported");
}

bool Emitter::take(StringRef Modifier) {
  auto *Found = find(Modifiers, Modifier);
  if (Found == Modifiers.end())
    return false;
  Modifiers.erase(Found);
  return true;
}

StringRef Emitter::takeAny(ArrayRef<StringRef> Choices) {
  const StringRef *Found =
      find_if(Choices, [&](StringRef Choice) { return take(Choice); });
  return Found == Choices.end() ? "" : *Found;
}

StringRef Emitter::require(ArrayRef<StringRef> Choices) {
  if (StringRef Found = takeAny(Choices); !Found.empty())
    return Found;
  refuse();
  return Choices.front();
}

void Emitter::dropModifiers(StringRef Prefix) {
  erase_if(Modifiers, [&](StringRef Word) { return Word.starts_with(Prefix); });
}

const Operand &Emitter::getOperand(unsigned N) {
  static const Operand Missing = {Operand::Form::Integer};
  NumUsed = std::max<size_t>(NumUsed, N + 1);
  if (N < Source.Operands.size())
    return Source.Operands[N];
  fail("the PTX instruction '" + Source.Word + "' has too few operands");
  return Missing;
}

ArrayRef<Operand> Emitter::getList(unsigned N, unsigned Count) {
  const Operand &Whole = getOperand(N);
  ArrayRef<Operand> Parts = Whole;
  if (Whole.Kind == Operand::Form::List)
    Parts = Whole.Parts;
  if (Parts.size() != Count)
    fail("the PTX instruction '" + Source.Word + "' needs a list of " +
         Twine(Count));
  return Parts.take_front(Count);
}

Value *Emitter::readAsIs(const Operand &From) {
  switch (From.Kind) {
  case Operand::Form::Integer:
    return B.getInt64(From.Bits);
  case Operand::Form::Float:
    return B.CreateBitCast(B.getInt32(Lo_32(From.Bits)), B.getFloatTy());
  case Operand::Form::Double:
    return B.CreateBitCast(B.getInt64(From.Bits), B.getDoubleTy());
  case Operand::Form::Name:
    if (AllocaInst *Variable = Names.find(From.Name))
      return B.CreateLoad(Variable->getAllocatedType(), Variable);
    if (Value *Special = readSpecialRegister(B, From.Name))
      return Special;
    fail("'" + From.Name +
         "' in inline PTX is neither a declared register nor a special one "
         "that is supported");
    break;
  default:
    if (From.Kind == Operand::Form::List && From.Parts.size() == 1)
      return readAsIs(From.Parts[0]);
    fail("the PTX instruction '" + Source.Word +
         "' is not supported with these operands");
  }
  return B.getInt64(0);
}

Value *Emitter::read(const Operand &From, TypeBit Type) {
  llvm::Type *Ty = getValueType(B.getContext(), Type);
  Value *V = readAsIs(From);
  if (From.Kind == Operand::Form::Integer && Type == Pred)
    return B.getInt1(From.Bits);
  if (From.Kind == Operand::Form::Integer && Ty->isFloatingPointTy())
    return B.CreateSIToFP(V, Ty);
  // A literal is a number, whichever precision it is written in.
  if (isa<ConstantFP>(V) && Ty->isFloatingPointTy())
    return B.CreateFPCast(V, Ty);
  if (isa<ConstantFP>(V) && Type == B32)
    V = B.CreateFPCast(V, B.getFloatTy());
  V = convertBits(B, V, Ty);
  return From.IsInverted && Type == Pred ? B.CreateNot(V) : V;
}

uint64_t Emitter::readConstant(unsigned N) {
  const Operand &Number = getOperand(N);
  if (Number.Kind != Operand::Form::Integer)
    fail("the PTX instruction '" + Source.Word + "' needs a constant");
  return Number.Bits;
}

void Emitter::write(const Operand &To, Value *V) {
  if (To.Kind == Operand::Form::List && To.Parts.size() == 1)
    return write(To.Parts[0], V);
  if (To.Name == "_")
    return;
  AllocaInst *Variable =
      To.Kind == Operand::Form::Name ? Names.find(To.Name) : nullptr;
  if (!Variable)
    return fail("the result of the PTX instruction '" + Source.Word +
                "' needs a declared register");
  Type *Ty = Variable->getAllocatedType();
  V = convertBits(B, V, Ty, !Types.empty() && isSigned());
  if (Guard)
    V = B.CreateSelect(Guard, V, B.CreateLoad(Ty, Variable));
  B.CreateStore(V, Variable);
}

void Emitter::writePair(Value *First, Value *Second) {
  const Operand &To = getOperand(0);
  if (To.Kind != Operand::Form::Pair)
    return write(To, First);
  write(To.Parts[0], First);
  write(To.Parts[1], Second);
}

void Emitter::writeCarry(Value *Carry) {
  ptx::writeCarry(B,
                  Guard ? B.CreateSelect(Guard, Carry, readCarry(B)) : Carry);
}

static const InstructionRow *
findRow(std::initializer_list<ArrayRef<InstructionRow>> Tables, StringRef Name,
        ArrayRef<TypeBit> Types) {
  auto Matches = [&](const InstructionRow &Row) {
    return Row.Name == Name &&
           Types.size() == Row.Types.size() - count(Row.Types, 0) &&
           all_of(zip(Types, Row.Types), [](auto Both) {
             return std::get<0>(Both) & std::get<1>(Both);
           });
  };
  for (ArrayRef<InstructionRow> Table : Tables)
    if (const InstructionRow *Row = find_if(Table, Matches); Row != Table.end())
      return Row;
  return nullptr;
}

Error Emitter::run() {
  const InstructionRow *Pure =
      findRow({getIntegerInstructions(), getBitInstructions(),
               getFloatInstructions(), getMoveInstructions()},
              Name, Types);
  const InstructionRow *Row =
      Pure ? Pure
           : findRow({getMemoryInstructions(), getCopyInstructions(),
                      getThreadInstructions()},
                     Name, Types);
  if (!Row) {
    refuse();
    return createStringError(Problem);
  }

  Instruction *Next = &*B.GetInsertPoint();
  DebugLoc Place = B.getCurrentDebugLocation();
  if (Source.Guard)
    Guard = read(*Source.Guard, Pred);
  if (Guard && !Pure) {
    B.SetInsertPoint(SplitBlockAndInsertIfThen(std::exchange(Guard, nullptr),
                                               Next->getIterator(), false));
    B.SetCurrentDebugLocation(Place);
  }
  Row->Emit(*this);
  B.SetInsertPoint(Next);

  // An unknown modifier is the cause of whatever else went wrong.
  if (!Modifiers.empty()) {
    Problem.clear();
    refuse();
  }
  if (NumUsed < getNumOperands())
    fail("the PTX instruction '" + Source.Word + "' is not supported with " +
         Twine(getNumOperands()) + " operands");
  return Problem.empty() ? Error::success() : createStringError(Problem);
}
