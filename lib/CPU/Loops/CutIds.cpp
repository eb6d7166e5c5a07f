//===- CutIds.cpp - A flat group as rows and columns ----------------------===//

#include "CutIds.h"
#include "weft/IR/Variant.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

/// Shorter rows would not fill a vector.
static constexpr unsigned MinColumns = 4;

/// Whether \p V has the value of the local id in x, as a signed or an unsigned
/// number. It has fewer than 16 bits.
static bool isFlatId(const Value *V) {
  static_assert(WEFT_MAX_GROUP_ITEMS <= INT16_MAX);
  while (isa<ZExtInst, SExtInst, TruncInst>(V) &&
         V->getType()->getScalarSizeInBits() >= 16)
    V = cast<User>(V)->getOperand(0);
  return isMarkerCall(V, Marker::LocalId) && !getDimension(*cast<CallInst>(V));
}

/// The number by which \p I divides the id, or 0. InstCombine has made
/// `l / 16 * 8` into `l >> 1 & 120`, and `l % 16 * 8` into `l << 3 & 120`.
static uint64_t getDivisor(Instruction &I) {
  Value *Id;
  uint64_t C, Shift;
  if (!I.isBinaryOp() || !match(I.getOperand(1), m_ConstantInt(C)))
    return 0;
  Value *Operand = I.getOperand(0);
  // It also narrows a division to bytes if the id fits one.
  if (!match(&I, m_CombineOr(m_SDiv(m_Value(), m_Value()),
                             m_SRem(m_Value(), m_Value()))) &&
      I.isIntDivRem())
    match(Operand, m_NUWTrunc(m_Value(Operand)));
  if (I.getOpcode() != Instruction::And) {
    bool IsMasked = I.hasOneUse() &&
                    match(I.user_back(), m_And(m_Value(), m_ConstantInt()));
    bool IsShift =
        match(&I, m_Shr(m_Value(), m_Value())) && !IsMasked && C < 32;
    return !isFlatId(Operand) ? 0 : IsShift ? 1u << C : I.isIntDivRem() ? C : 0;
  }
  if (match(Operand, m_Shift(m_Value(Id), m_ConstantInt(Shift))) &&
      Shift < 32) {
    C = cast<Instruction>(Operand)->getOpcode() == Instruction::Shl
            ? C >> Shift
            : C << Shift;
    Operand = Id;
  }
  return !isFlatId(Operand) || !isShiftedMask_64(C) ? 0
         : C & 1                                    ? C + 1
                                                    : C & -C;
}

std::optional<IdCut> weft::findIdCut(Function &Region) {
  Variant V = getVariant(Region);
  unsigned Extent = V.getExtent(0).value_or(0),
           RowDim = V.getMaxExtent(1) == 1 ? 1 : 2;
  if (!Extent || V.Linear || V.getMaxExtent(RowDim) > 1)
    return std::nullopt;
  unsigned Columns = Extent;
  for (Instruction &I : instructions(Region))
    if (uint64_t Divisor = getDivisor(I);
        Divisor >= MinColumns && Divisor < Columns && Extent % Divisor == 0)
      Columns = Divisor;
  if (Columns == Extent)
    return std::nullopt;
  return IdCut{Columns, Extent / Columns, RowDim};
}

void weft::cutIds(Function &Region, const IdCut &Cut, Optimizer &Passes) {
  const Variant Flat = getVariant(Region);
  Variant V = Flat;
  (*V.LocalSize)[0] = Cut.Columns;
  (*V.LocalSize)[Cut.RowDim] = Cut.Rows;
  setVariant(Region, V);

  // InstCombine sees through powers of two, but not through other divisors.
  auto Divisions = filter_to_vector(
      make_pointer_range(instructions(Region)), [&](Instruction *I) {
        return I->isIntDivRem() && getDivisor(*I) == Cut.Columns;
      });
  SmallVector<CallInst *> Ids = findMarkerCalls(Region, Marker::LocalId);
  append_range(Ids, findMarkerCalls(Region, Marker::GlobalId));
  for (Instruction *I : Divisions) {
    IRBuilder<> B(I);
    bool IsQuotient = I->getOpcode() == Instruction::UDiv ||
                      I->getOpcode() == Instruction::SDiv;
    I->replaceAllUsesWith(B.CreateZExtOrTrunc(
        createItemIndex(B, V, IsQuotient ? Cut.RowDim : 0), I->getType()));
  }
  for (CallInst *Id : Ids) {
    unsigned Dim = getDimension(*Id);
    if (Dim && Dim != Cut.RowDim)
      continue;
    IRBuilder<> B(Id);
    Value *New = B.getInt32(0);
    if (!Dim) {
      Value *Before = B.CreateNUWMul(createItemIndex(B, V, Cut.RowDim),
                                     B.getInt32(Cut.Columns));
      New = B.CreateNUWAdd(Before, createItemIndex(B, V, 0));
    }
    Id->replaceAllUsesWith(createItemId(B, Flat, *Id, New));
    Id->eraseFromParent();
  }
  Passes.run(Region, "early-cse,instcombine<no-verify-fixpoint>");
}
