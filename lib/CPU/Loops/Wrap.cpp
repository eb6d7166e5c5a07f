//===- Wrap.cpp - From a call of a region to its item loops ---------------===//

#include "weft/CPU/Loops/Wrap.h"
#include "ItemLoops.h"
#include "RareUpdates.h"
#include "weft/CPU/Loops/OwnLoops.h"
#include "weft/CPU/Loops/Planning.h"
#include "weft/CPU/Plan/Remarks.h"
#include "weft/CPU/Split/PrivateMemory.h"
#include "weft/CPU/Vectorize/Vectorize.h"
#include "weft/Transforms/Building.h"
#include "weft/Transforms/Canonicalize.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

#define DEBUG_TYPE "weft-item-loops"
STATISTIC(NumRegions, "Regions put in item loops");
STATISTIC(NumScalarRegions, "Regions that run without vectors of items");

/// For a loop around barriers.
static constexpr double AssumedTrips = 16;

namespace {
/// The items that have work in a region.
struct ActiveItems {
  ItemRanges Ranges;
  Value *HasAny;
  /// What to run instead if there are none, or null.
  Function *Idle = nullptr;
};
} // namespace

/// Emits the bounds that replace the guards of \p Region.
static ActiveItems emitBounds(IRBuilderBase &B, Function &Region,
                              ArrayRef<Value *> Args, const Guards &Found) {
  ActiveItems Active = {emitRanges(B, getVariant(Region), Found, Args),
                        B.getTrue()};
  for (unsigned Dim : seq(3))
    if (any_of(Found.Bounds, [&](const Bound &Limit) {
          return getDimension(*Limit.Id) == Dim;
        }))
      Active.HasAny = B.CreateAnd(
          B.CreateICmpULT(Active.Ranges[Dim].Begin, Active.Ranges[Dim].End),
          Active.HasAny);
  if (Active.HasAny != B.getTrue() && any_of(instructions(Region), isCommit))
    Active.Idle = copyIdlePath(Region, Found);
  return Active;
}

static void setSlots(Function &F, unsigned Slots) {
  for (CallInst *Call : findMarkerCalls(F, Marker::NumSlots)) {
    Call->replaceAllUsesWith(ConstantInt::get(Call->getType(), Slots));
    Call->eraseFromParent();
  }
}

static void rewriteOwnLoops(Function &Region, const RegionPlan &Plan,
                            const Lowering &With) {
  bool MayGrow = With.Options.Optimize && !getVariant(Region).Fallback;
  if (Plan.VectorizeInside) {
    if (MayGrow && skipBlocksWithoutUpdates(Region, With.Passes))
      tidyRegion(Region, With);
    offerLoopsToVectorizer(Region);
  }
  if (MayGrow &&
      (Plan.VectorizeInside ? unrollSerialLoops(Region, With.Passes)
                            : unrollRowWalks(Region, Plan.Step, With.Passes)))
    tidyRegion(Region, With);
}

static PlannedRegion wrap(IRBuilderBase &B, CallInst &Call,
                          const Lowering &With) {
  Function &Region = *Call.getCalledFunction();
  SmallVector<Value *> Args(Call.args());
  ActiveItems Active;
  ReadyRegion Ready = planRegion(Region, With, [&](const Guards &Found) {
    explainGuards(Region, Found);
    Active = emitBounds(B, Region, Args, Found);
  });
  const RegionPlan &Plan = Ready.Planned.Plans.front();
  ++NumRegions;
  NumScalarRegions += Plan.Step.Width == 1;
  Function &Body = *Ready.Body;
  if (Plan.CutAt && !Ready.Segments)
    for (unsigned Dim : seq(3))
      if (unsigned Extent = getVariant(Body).getMaxExtent(Dim);
          Extent != getVariant(Region).getMaxExtent(Dim))
        Active.Ranges[Dim].End = B.getInt32(Extent);

  explainPlan(Body, Call.getDebugLoc(), Plan);
  rewriteOwnLoops(Body, Plan, With);
  for (GlobalVariable *Copies : Ready.Private)
    setSlotCount(*Copies, Plan.Step.getItems());
  setSlots(Body, Plan.Step.getItems());

  auto EmitLoops = [&](ArrayRef<Value *> BodyArgs, const ItemRanges &Ranges) {
    emitItemLoops(B, Body, Plan, BodyArgs, Ranges, Ready.TakeTurns);
  };
  emitIf(
      B, Active.HasAny,
      [&] {
        if (Ready.Segments)
          emitSegments(B, getVariant(Region), *Ready.Segments, Args,
                       Active.Ranges, EmitLoops);
        else
          EmitLoops(Args, Active.Ranges);
      },
      [&] {
        if (!Active.Idle)
          return;
        setSlots(*Active.Idle, Plan.Step.getItems());
        insertStep(B, *Active.Idle, Args,
                   {B.getInt32(0), B.getInt32(0), B.getInt32(0)});
      });
  if (&Body != &Region)
    Body.eraseFromParent();
  return std::move(Ready.Planned);
}

/// The calls of regions, each with the number of loops around it.
static SmallVector<std::pair<CallInst *, unsigned>>
findRegionCalls(Function &Kernel) {
  DominatorTree DT(Kernel);
  LoopInfo LI(DT);
  SmallVector<std::pair<CallInst *, unsigned>> Calls;
  for (Instruction &I : instructions(Kernel))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && getRegionIndex(*Call->getCalledFunction()))
      Calls.emplace_back(Call, LI.getLoopDepth(I.getParent()));
  return Calls;
}

/// The items that a thread should not have fewer of, as powers of two.
static Size3 getStep(const RegionPlan &Plan, const Variant &V) {
  constexpr unsigned LongRun = 1024, ManyColumns = 16;
  const Tile &T = Plan.Step;
  Size3 Step = {1, 1, 1};
  Step[T.LaneDim] = T.Width * T.Vectors;
  Step[T.RowDim] = T.Rows;
  // A range that starts within a row needs more for one whole tile.
  if (Plan.CutAt)
    Step[0] = std::min(LongRun, bit_ceil(2 * std::min(Plan.CutAt, LongRun) *
                                         Step[1] * Step[2]));
  // The runtime's boxes are long in their first dimension that has many items.
  else if (T.Width > 1 && any_of(seq(T.LaneDim), [&](unsigned Dim) {
             return Plan.Loops[Dim] && V.getExpectedExtent(Dim) >= ManyColumns;
           }))
    Step[T.LaneDim] = LongRun;
  return Step;
}

void weft::wrapInItemLoops(Module &M, const Lowering &With) {
  for (Function *Kernel : getKernels(M)) {
    SmallVector<PlannedRegion> Regions;
    Size3 Step = {1, 1, 1};
    for (auto [Call, Depth] : findRegionCalls(*Kernel)) {
      emitBefore(*Call, "barrier", [&](IRBuilderBase &B) {
        Regions.push_back(wrap(B, *Call, With));
      });
      if (hasErrors(M))
        return;
      Regions.back().Runs *= std::pow(AssumedTrips, Depth);
      for (auto [Most, Items] : zip(Step, getStep(Regions.back().Plans.front(),
                                                  getVariant(*Kernel))))
        Most = std::max(Most, Items);
      Function *Region = Call->getCalledFunction();
      Call->eraseFromParent();
      Region->eraseFromParent();
    }
    // A cut box has rows where the range has none.
    for (unsigned Dim : seq(3))
      Step[Dim] =
          std::min(Step[Dim], bit_ceil(getVariant(*Kernel).getMaxExtent(Dim)));
    setStepItems(*Kernel, Step);
    setPlanChoices(M, listChoices(Regions, getItemForm(*Kernel)));
  }
}

void weft::vectorizeKernels(Module &M, const Lowering &With) {
  for (Function *Kernel : getKernels(M)) {
    if (any_of(instructions(Kernel), [](Instruction &I) {
          return isBarrier(&I) || isa<AllocaInst>(I);
        }))
      continue;
    canonicalize(*Kernel, With.Passes);
    RegionPlan Plan = findCandidates(*Kernel, {getVectorUnit(With.Machine),
                                               With.getForcedWidth()})
                          .front();
    clearSignature(*vectorize(*Kernel, Plan, /*Masked=*/false));
    clearSignature(*vectorize(*Kernel, Plan.getSingle(), /*Masked=*/true));
  }
}
