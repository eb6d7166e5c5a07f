//===- GlobalIds.cpp - Global ids that the source spells out --------------===//

#include "weft/Transforms/GlobalIds.h"
#include "weft/IR/Markers.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

#define DEBUG_TYPE "weft-thread-idioms"
STATISTIC(NumFolded, "Global ids and sizes found in arithmetic");

/// Whether \p V is marker \p Kind of \p Dim, in as many bits as it has.
static bool isMarker(Value *V, Marker Kind, unsigned Dim) {
  Value *Wide;
  if (match(V, m_Trunc(m_Value(Wide))) ||
      match(V, m_ZExtOrSExt(m_NSWTrunc(m_Value(Wide)))))
    V = Wide;
  return isMarkerCall(V, Kind) && getDimension(*cast<CallInst>(V)) == Dim;
}

namespace {
struct IdFolder {
  bool isTimesSize(Value *V, Marker Factor, unsigned Dim) const;
  Value *fold(Instruction &I, unsigned Dim) const;

  bool WholeGroups;
  std::optional<Size3> LocalSize;
};
} // namespace

/// Whether \p V is marker \p Factor times the enqueued local size.
bool IdFolder::isTimesSize(Value *V, Marker Factor, unsigned Dim) const {
  auto IsSize = [&](Value *Size) {
    return isMarker(Size, Marker::EnqueuedLocalSize, Dim) ||
           (WholeGroups && isMarker(Size, Marker::LocalSize, Dim)) ||
           (LocalSize && match(Size, m_SpecificInt((*LocalSize)[Dim])));
  };
  Value *A, *B;
  return match(V, m_Mul(m_Value(A), m_Value(B))) &&
         ((isMarker(A, Factor, Dim) && IsSize(B)) ||
          (isMarker(B, Factor, Dim) && IsSize(A)));
}

Value *IdFolder::fold(Instruction &I, unsigned Dim) const {
  IRBuilder<> B(&I);
  if (WholeGroups && isTimesSize(&I, Marker::NumGroups, Dim))
    return B.CreateTrunc(createMarker(B, Marker::GlobalSize, Dim), I.getType());
  if (I.getOpcode() != Instruction::Add)
    return nullptr;
  for (unsigned Side : {0, 1})
    if (isTimesSize(I.getOperand(Side), Marker::GroupId, Dim) &&
        isMarker(I.getOperand(1 - Side), Marker::LocalId, Dim)) {
      Value *Id = createMarker(B, Marker::GlobalId, Dim);
      Id = B.CreateNUWSub(Id, createMarker(B, Marker::GlobalOffset, Dim));
      return B.CreateTrunc(Id, I.getType());
    }
  return nullptr;
}

void weft::foldGlobalIds(Function &Kernel, bool WholeGroups,
                         std::optional<Size3> LocalSize) {
  IdFolder Folder = {WholeGroups, LocalSize};
  SmallVector<WeakTrackingVH> Dead;
  for (Instruction &I : instructions(Kernel)) {
    if (!isa<BinaryOperator>(I) || !I.getType()->isIntegerTy() ||
        I.getType()->getIntegerBitWidth() > 64)
      continue;
    for (unsigned Dim : seq(3))
      if (Value *Folded = Folder.fold(I, Dim)) {
        ++NumFolded;
        I.replaceAllUsesWith(Folded);
        Dead.emplace_back(&I);
      }
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
}
