//===- Schedule.cpp - How a region's items are run ------------------------===//

#include "weft/Analysis/Schedule.h"
#include "weft/Analysis/Waiting.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

static std::array<bool, 3> findNeededLoops(Function &Region, const Variant &V) {
  std::array<bool, 3> Needed = {};
  for (Instruction &I : instructions(Region)) {
    std::optional<Marker> Kind = getCalledMarker(&I);
    if (Kind && isItemId(*Kind))
      Needed[getDimension(cast<CallInst>(I))] = true;
    else if (isPerItemOperation(I) || Kind == Marker::Slot ||
             (Kind && isSubGroupOperation(*Kind)))
      Needed.fill(true);
  }
  for (unsigned Dim : seq(3))
    Needed[Dim] &= V.getMaxExtent(Dim) > 1;
  return Needed;
}

Schedule weft::chooseSchedule(Function &Region, const VectorUnit &Unit,
                              unsigned ForcedWidth) {
  Variant V = getVariant(Region);
  std::array<bool, 3> Loops = findNeededLoops(Region, V);
  if (needsLockStep(Region))
    return {{V.SubGroupSize}, Loops, "its sub-groups run in lock step"};
  if (!is_contained(Loops, true))
    return {{}, Loops, "all items do the same"};
  if (mayWaitForOtherItems(Region))
    return {{}, Loops, "a loop may wait for another item"};

  Tile T;
  T.LaneDim = find(Loops, true) - Loops.begin();
  T.RowDim = T.LaneDim ? 0 : 1;
  T.Width = ForcedWidth ? ForcedWidth : Unit.Bits / 32;
  return {T, Loops, "the width was forced"};
}

void Schedule::print(raw_ostream &OS) const {
  OS << "width " << Step.Width << " along " << "xyz"[Step.LaneDim] << ", "
     << Step.Vectors << " vectors, " << Step.Rows << " rows, because " << Reason
     << "\n";
}
