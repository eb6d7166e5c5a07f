//===- IndexExprs.cpp - A kernel's integers as shared expressions ---------===//

#include "IndexExprs.h"
#include "weft/IR/Markers.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace weft;

/// Longer chains of arithmetic are hashes rather than indices.
static constexpr unsigned MaxDepth = 48;

unsigned TermTable::add(weft_term_op Op, unsigned Bits,
                        ArrayRef<unsigned> Operands, bool IsSigned) {
  assert(Bits >= 1 && Bits <= 64 && Operands.size() <= 3);
  weft_term Term = {uint8_t(Op), uint8_t(Bits), IsSigned};
  copy(Operands, Term.operands);
  auto [Low, High] = bit_cast<std::array<uint64_t, 2>>(Term);
  auto [Place, IsNew] = Indices.try_emplace({Low, High}, Terms.size());
  if (IsNew) {
    bool Varies = Op == WEFT_TERM_ANY ||
                  (Op >= WEFT_TERM_LOCAL_ID && Op <= WEFT_TERM_LOCAL_SIZE) ||
                  Op >= WEFT_TERM_UNION;
    Uniform.push_back(
        !Varies &&
        all_of(Operands.take_front(countOperands(Term)),
               [&](unsigned Operand) { return isUniform(Operand); }));
    Terms.push_back(Term);
  }
  return Place->second;
}

unsigned TermTable::addConstant(unsigned Bits, uint64_t Value) {
  Value &= maskTrailingOnes<uint64_t>(Bits);
  return add(WEFT_TERM_CONSTANT, Bits, {Lo_32(Value), Hi_32(Value)});
}

bool TermTable::isConstant(unsigned Index, uint64_t Value) const {
  const weft_term &Term = Terms[Index];
  return Term.op == WEFT_TERM_CONSTANT &&
         Make_64(Term.operands[1], Term.operands[0]) == Value;
}

bool weft::isIndexType(const Type *Ty) {
  return Ty->isIntOrIntVectorTy() && Ty->getScalarSizeInBits() <= 64;
}

/// The operation, and whether it is signed.
static std::optional<std::pair<weft_term_op, bool>>
getArithmetic(unsigned Opcode) {
  switch (Opcode) {
  case Instruction::Add:
    return {{WEFT_TERM_ADD, false}};
  case Instruction::Sub:
    return {{WEFT_TERM_SUBTRACT, false}};
  case Instruction::Mul:
    return {{WEFT_TERM_MULTIPLY, false}};
  case Instruction::SDiv:
  case Instruction::UDiv:
    return {{WEFT_TERM_DIVIDE, Opcode == Instruction::SDiv}};
  case Instruction::SRem:
  case Instruction::URem:
    return {{WEFT_TERM_REMAINDER, Opcode == Instruction::SRem}};
  case Instruction::Shl:
    return {{WEFT_TERM_SHIFT_LEFT, false}};
  case Instruction::AShr:
  case Instruction::LShr:
    return {{WEFT_TERM_SHIFT_RIGHT, Opcode == Instruction::AShr}};
  case Instruction::And:
    return {{WEFT_TERM_AND, false}};
  case Instruction::Or:
    return {{WEFT_TERM_OR, false}};
  case Instruction::Xor:
    return {{WEFT_TERM_XOR, false}};
  default:
    return std::nullopt;
  }
}

unsigned IndexExprs::ofCast(unsigned From, unsigned Bits, bool IsSigned) {
  // In C, `i += get_global_size(0)` widens an int and narrows the sum.
  weft_term Sum = (*this)[From];
  if (Sum.bits > Bits &&
      (Sum.op == WEFT_TERM_ADD || Sum.op == WEFT_TERM_SUBTRACT))
    if (weft_term Left = (*this)[Sum.operands[0]];
        Left.op == WEFT_TERM_CAST && (*this)[Left.operands[0]].bits == Bits)
      return add(
          weft_term_op(Sum.op), Bits,
          {Left.operands[0], add(WEFT_TERM_CAST, Bits, Sum.operands[1])});
  return add(WEFT_TERM_CAST, Bits, From, IsSigned);
}

std::optional<unsigned> IndexExprs::ofAddress(GEPOperator &GEP) {
  SmallMapVector<Value *, APInt, 4> Scaled;
  APInt Fixed(64, 0);
  if (!GEP.collectOffset(DL, 64, Scaled, Fixed))
    return std::nullopt;
  auto Add = [&](unsigned A, unsigned B) {
    if (isConstant(A, 0) || isConstant(B, 0))
      return isConstant(A, 0) ? B : A;
    return add(WEFT_TERM_ADD, 64, {A, B});
  };
  unsigned Sum = addConstant(64, Fixed.getZExtValue());
  for (auto &[Index, Scale] : Scaled) {
    if (!isIndexType(Index->getType()))
      return std::nullopt;
    unsigned Part = get(Index);
    if ((*this)[Part].bits != 64)
      Part = add(WEFT_TERM_CAST, 64, Part, /*IsSigned=*/true);
    if (!Scale.isOne())
      Part = add(WEFT_TERM_MULTIPLY, 64,
                 {addConstant(64, Scale.getZExtValue()), Part});
    Sum = Add(Part, Sum);
  }
  // The base goes in last, so that a pointer that steps is a plain sum.
  return Add(get(GEP.getPointerOperand()), Sum);
}

std::optional<unsigned> IndexExprs::ofMarker(CallInst &Call, unsigned Bits) {
  switch (getCalledMarker(&Call).value_or(Marker::Barrier)) {
  case Marker::LocalId:
    return add(WEFT_TERM_LOCAL_ID, Bits, getDimension(Call));
  case Marker::GlobalId:
    return add(WEFT_TERM_GLOBAL_ID, Bits, getDimension(Call));
  case Marker::GroupId:
    return add(WEFT_TERM_GROUP_ID, Bits, getDimension(Call));
  case Marker::LocalSize:
    return add(WEFT_TERM_LOCAL_SIZE, Bits, getDimension(Call));
  case Marker::EnqueuedLocalSize:
    return add(WEFT_TERM_ENQUEUED_LOCAL_SIZE, Bits, getDimension(Call));
  case Marker::GlobalSize:
    return add(WEFT_TERM_GLOBAL_SIZE, Bits, getDimension(Call));
  case Marker::GlobalOffset:
    return add(WEFT_TERM_GLOBAL_OFFSET, Bits, getDimension(Call));
  case Marker::NumGroups:
    return add(WEFT_TERM_NUM_GROUPS, Bits, getDimension(Call));
  case Marker::LocalLinearId: {
    unsigned Id = add(WEFT_TERM_LOCAL_ID, Bits, 2);
    for (unsigned Dim : {1, 0}) {
      Id = add(WEFT_TERM_MULTIPLY, Bits,
               {Id, add(WEFT_TERM_LOCAL_SIZE, Bits, Dim)});
      Id = add(WEFT_TERM_ADD, Bits, {Id, add(WEFT_TERM_LOCAL_ID, Bits, Dim)});
    }
    return Id;
  }
  default:
    return std::nullopt;
  }
}

std::optional<unsigned>
IndexExprs::ofStructParameter(LoadInst &Load, unsigned Lane, unsigned Bits) {
  int64_t Offset = 0;
  auto *Struct = dyn_cast<Argument>(
      GetPointerBaseWithConstantOffset(Load.getPointerOperand(), Offset, DL));
  if (!Struct || !Struct->hasByValAttr() || Bits % 8 || Offset < 0)
    return std::nullopt;
  const Parameter &Param = Sig.Params[Struct->getArgNo()];
  uint64_t Begin = uint64_t(Offset) + Lane * Bits / 8;
  if (Begin + Bits / 8 > Param.Size)
    return std::nullopt;
  return add(WEFT_TERM_ARGUMENT, Bits, Param.Offset + unsigned(Begin));
}

std::optional<unsigned> IndexExprs::build(Value *V, unsigned Lane,
                                          unsigned Bits) {
  if (V->getType()->isPointerTy()) {
    if (isa<Argument, AllocaInst, GlobalVariable, ConstantPointerNull>(V))
      return addConstant(64, 0);
    auto *GEP = dyn_cast<GEPOperator>(V);
    return GEP ? ofAddress(*GEP) : std::nullopt;
  }
  if (auto *C = dyn_cast<Constant>(V)) {
    if (auto *Number = dyn_cast_if_present<ConstantInt>(
            C->getType()->isVectorTy() ? C->getAggregateElement(Lane) : C))
      return addConstant(Bits, Number->getZExtValue());
    return std::nullopt;
  }
  if (auto *Arg = dyn_cast<Argument>(V)) {
    if (Lane && Bits % 8)
      return std::nullopt;
    return add(WEFT_TERM_ARGUMENT, Bits,
               Sig.Params[Arg->getArgNo()].Offset + Lane * Bits / 8);
  }

  auto &I = *cast<Instruction>(V);
  if (auto Op = getArithmetic(I.getOpcode()))
    return add(Op->first, Bits,
               {get(I.getOperand(0), Lane), get(I.getOperand(1), Lane)},
               Op->second);
  if (isa<TruncInst, ZExtInst, SExtInst>(I) &&
      isIndexType(I.getOperand(0)->getType()))
    return ofCast(get(I.getOperand(0), Lane), Bits, isa<SExtInst>(I));
  if (auto *Call = dyn_cast<CallInst>(&I))
    return ofMarker(*Call, Bits);
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return ofStructParameter(*Load, Lane, Bits);

  if (!isa<ExtractElementInst, InsertElementInst, ShuffleVectorInst>(I))
    return std::nullopt;
  unsigned Lanes =
      cast<FixedVectorType>(I.getOperand(0)->getType())->getNumElements();
  if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I)) {
    int From = Shuffle->getMaskValue(Lane);
    if (From == PoisonMaskElem)
      return std::nullopt;
    return get(I.getOperand(From / Lanes), From % Lanes);
  }
  auto *Index = dyn_cast<ConstantInt>(I.getOperand(I.getNumOperands() - 1));
  if (!Index || Index->uge(Lanes))
    return std::nullopt;
  if (isa<ExtractElementInst>(I))
    return get(I.getOperand(0), Index->getZExtValue());
  return Index->equalsInt(Lane) ? get(I.getOperand(1))
                                : get(I.getOperand(0), Lane);
}

unsigned IndexExprs::get(Value *V, unsigned Lane) {
  Type *Ty = V->getType();
  assert((Ty->isPointerTy() || isIndexType(Ty)) && "no term can hold it");
  if (auto Found = Known.find({V, Lane}); Found != Known.end())
    return Found->second;
  unsigned Bits = Ty->isPointerTy() ? 64 : Ty->getScalarSizeInBits();
  SaveAndRestore Deeper(Depth, Depth + 1);
  std::optional<unsigned> Expr =
      Depth < MaxDepth ? build(V, Lane, Bits) : std::nullopt;
  if (!Expr) {
    Expr = add(WEFT_TERM_ANY, Bits, unsigned(Opaque.size()));
    Opaque.emplace_back(V, Lane);
  }
  // Each use of an undefined value may see another.
  if (!isa<Constant>(V))
    Known[{V, Lane}] = *Expr;
  return *Expr;
}
