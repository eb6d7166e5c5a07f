//===- LocalSizes.cpp - The local size that a kernel suggests -------------===//
//
// An index is mostly a number whose digits are ids. The local id's digit has
// room up to the weight of the next one, or to the size of its array:
//
//   group_id(0) * 64 + local_id(0) * 4            16 items in x
//   tile[local_id(1)][local_id(0)], of [8][33]    32 by 8
//
//===----------------------------------------------------------------------===//

#include "weft/Analysis/LocalSizes.h"
#include "weft/Analysis/Addresses.h"
#include "weft/IR/LaunchKnowledge.h"
#include "weft/IR/Markers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

/// No GPU has larger groups, so few kernels are written for them.
static constexpr uint64_t MaxLikelyItems = 1024;

bool weft::usesItemId(Function &Kernel, unsigned Dim) {
  return any_of(instructions(Kernel), [&](Instruction &I) {
    std::optional<Marker> Kind = getCalledMarker(&I);
    return Kind == Marker::LocalLinearId ||
           (Kind && isItemId(*Kind) && !I.use_empty() &&
            getDimension(cast<CallInst>(I)) == Dim);
  });
}

static std::optional<Size3> findHint(const Function &Kernel) {
  std::string Attributes = getSignature(Kernel).Attributes;
  std::string Sizes = StringRef(Attributes)
                          .split("work_group_size_hint(")
                          .second.split(')')
                          .first.str();
  if (Sizes.empty())
    return std::nullopt;
  replace(Sizes, ',', 'x');
  return expectedToOptional(parseShape(Sizes, WEFT_MAX_GROUP_ITEMS));
}

namespace {
/// An id, divided by a constant, and times another.
struct Digit {
  Marker Kind;
  unsigned Dim;
  uint64_t Divisor, Weight;
};

class ClueFinder {
public:
  void visit(Instruction &I);

  /// By dimension, the least room that any index leaves, or 0.
  std::array<uint64_t, 3> Room = {};
  std::array<bool, 3> HasLocalId = {}, HasGroupId = {};
  /// The least constant that a group's id is multiplied by, or 0.
  std::array<uint64_t, 3> GroupWeight = {};

private:
  void compareDigits(Value &Index);
};
} // namespace

static void lower(uint64_t &Least, uint64_t To) {
  Least = Least ? std::min(Least, To) : To;
}

static std::optional<Digit> matchDigit(Value *V, int64_t Weight) {
  if (Weight <= 0)
    return std::nullopt;
  uint64_t Divisor = 1, Amount;
  for (unsigned Step = 0; Step != 6 && !getCalledMarker(V); ++Step) {
    Value *Inner;
    if (match(V, m_IDiv(m_Value(Inner), m_ConstantInt(Amount))) &&
        isUInt<16>(Amount))
      Divisor *= Amount;
    else if (match(V, m_Shr(m_Value(Inner), m_ConstantInt(Amount))) &&
             Amount < 16)
      Divisor <<= Amount;
    else if (isa<CastInst, FreezeInst>(V) ||
             match(V, m_And(m_Value(), m_SpecificInt(UINT32_MAX))))
      Inner = cast<Instruction>(V)->getOperand(0);
    else
      return std::nullopt;
    V = Inner;
  }
  std::optional<Marker> Kind = getCalledMarker(V);
  if (Kind != Marker::LocalId && Kind != Marker::GroupId)
    return std::nullopt;
  return Digit{*Kind, getDimension(*cast<CallInst>(V)), Divisor,
               uint64_t(Weight)};
}

/// Whether \p V is computed from groups' ids and the arguments alone, as the
/// row of a tile is.
static bool numbersGroups(Value *V, bool &HasGroupId, unsigned Depth = 6) {
  if (std::optional<Marker> Kind = getCalledMarker(V)) {
    HasGroupId |= Kind == Marker::GroupId;
    return !isItemId(*Kind);
  }
  if (isa<Argument, Constant>(V))
    return true;
  if (!Depth ||
      !(isa<BinaryOperator, CastInst, SelectInst, ICmpInst, MinMaxIntrinsic>(
          V)))
    return false;
  return all_of(cast<User>(V)->operand_values(), [&](Value *Operand) {
    return numbersGroups(Operand, HasGroupId, Depth - 1);
  });
}

void ClueFinder::compareDigits(Value &Index) {
  SmallVector<Digit, 3> Local;
  SmallVector<uint64_t, 4> Weights;
  for (auto [V, Factor] : decompose(&Index, 32).Terms) {
    std::optional<Digit> Id = matchDigit(V, Factor);
    if (Id && Id->Kind == Marker::LocalId)
      Local.push_back(*Id);
    else if (Id && Id->Divisor == 1 && Factor > 1 &&
             Index.getType()->isIntegerTy())
      lower(GroupWeight[Id->Dim], Factor);
    if (bool HasGroup = false;
        Id || (Factor > 0 && numbersGroups(V, HasGroup) && HasGroup))
      Weights.push_back(Factor);
    else if (isLocalVariable(V) && !isDynamicLocalVariable(V))
      Weights.push_back(
          cast<GlobalVariable>(V)->getDataLayout().getTypeAllocSize(
              cast<GlobalVariable>(V)->getValueType()));
  }
  for (const Digit &Id : Local)
    for (uint64_t Above : Weights)
      if (Above >= 2 * Id.Weight)
        lower(Room[Id.Dim], Above / Id.Weight * Id.Divisor);
}

void ClueFinder::visit(Instruction &I) {
  if (isMarkerCall(&I, Marker::LocalId) && !I.use_empty())
    HasLocalId[getDimension(cast<CallInst>(I))] = true;
  if (isMarkerCall(&I, Marker::GroupId) && !I.use_empty())
    HasGroupId[getDimension(cast<CallInst>(I))] = true;
  if (Value *Address = getLoadStorePointerOperand(&I))
    compareDigits(*Address);
  else if (isa<BinaryOperator, GetElementPtrInst>(I) && hasBits(&I, 32))
    compareDigits(I);

  // `for (i = local id; ...; i += 256)`
  BinaryOperator *Next;
  Value *Start, *Step;
  uint64_t Items;
  if (auto *Phi = dyn_cast<PHINode>(&I);
      Phi && matchSimpleRecurrence(Phi, Next, Start, Step) &&
      Next->getOpcode() == Instruction::Add &&
      match(Step, m_ConstantInt(Items)) && Items > 1)
    if (std::optional<Digit> Id = matchDigit(Start, 1);
        Id && Id->Kind == Marker::LocalId && Id->Divisor == 1)
      lower(Room[Id->Dim], Items);
}

std::optional<Size3> weft::suggestLocalSize(Function &Kernel) {
  if (std::optional<Size3> Hint = findHint(Kernel))
    return Hint;
  ClueFinder Clues;
  for (Instruction &I : instructions(Kernel))
    Clues.visit(I);
  if (!is_contained(Clues.HasLocalId, true) &&
      !is_contained(Clues.HasGroupId, true))
    return std::nullopt;

  Size3 Size = {1, 1, 1};
  for (unsigned Dim : seq(3)) {
    if (!usesItemId(Kernel, Dim))
      continue;
    uint64_t Room = Clues.Room[Dim]         ? Clues.Room[Dim]
                    : Clues.HasLocalId[Dim] ? 0
                                            : Clues.GroupWeight[Dim];
    // A dimension that only numbers rows or batches mostly has one item.
    if (!Room && !Clues.HasLocalId[Dim] && Dim)
      continue;
    if (!Room || Room > MaxLikelyItems * 2)
      return std::nullopt;
    // What an array has beyond a round number is padding, or a halo.
    Size[Dim] = Room % 32 ? bit_floor(Room) : Room;
  }
  if (getVolume(Size) > MaxLikelyItems)
    return std::nullopt;
  return Size;
}
