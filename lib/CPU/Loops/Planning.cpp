//===- Planning.cpp - A region, made ready and planned --------------------===//

#include "weft/CPU/Loops/Planning.h"
#include "CutIds.h"
#include "weft/Analysis/Waiting.h"
#include "weft/CPU/Prepare/Arena.h"
#include "weft/CPU/Prepare/Passes.h"
#include "weft/CPU/Split/PrivateMemory.h"
#include "weft/IR/Descriptor.h"
#include "weft/Transforms/Building.h"
#include "weft/Transforms/Canonicalize.h"
#include "llvm/Support/Debug.h"

using namespace llvm;
using namespace weft;

#define DEBUG_TYPE "weft-plan"

void weft::tidyRegion(Function &Region, const Lowering &With) {
  if (With.Options.Optimize)
    With.Passes.run(Region, "instsimplify,simplifycfg,adce");
  canonicalize(Region, With.Passes);
}

/// Moves the region's private memory into the arena, unless one item at a time
/// will use it and the whole kernel has little. Returns what needs a slot for
/// each item of a step.
static SmallVector<GlobalVariable *>
placeAllocas(Function &Region, bool TakeTurns, const Lowering &With) {
  SmallVector<AllocaInst *> Allocas;
  for (Instruction &I : Region.getEntryBlock())
    if (auto *Alloca = dyn_cast<AllocaInst>(&I))
      Allocas.push_back(Alloca);
  if (TakeTurns) {
    for (AllocaInst *Alloca : Allocas)
      placePerItem(*Alloca, /*MayInterleave=*/needsLockStep(Region));
    return {};
  }
  // IsPrivate knows private memory by its place in the arena.
  if (With.getForcedWidth() == 1 &&
      getRecordedSummary(Region).PrivateBytes <= MaxStackBytes &&
      !needsLockStep(Region) &&
      !Region.getParent()->getFunction("weft.is_private"))
    return {};
  return map_to_vector(Allocas, [](AllocaInst *A) { return placePerSlot(*A); });
}

/// The share of a group's items that \p Items leaves.
static double getActiveShare(const Variant &V, const ExpectedItems &Items) {
  double Share = 1;
  for (unsigned Dim : seq(3))
    if (!V.Merged[Dim])
      Share *= std::min(1.0, double(Items.AtMost[Dim]) / V.getMaxExtent(Dim));
  return Share;
}

namespace {
/// A copy of a region for a box of rows and columns.
struct CutRegion {
  Function *Body = nullptr;
  unsigned CutAt = 0;
  std::optional<IndexCut> Segments;
};
} // namespace

static CutRegion cutRegion(Function &Region, std::array<bool, 3> HasBounds,
                           const Lowering &With) {
  Variant V = getVariant(Region);
  if (V.Fallback || !With.Options.Optimize || needsLockStep(Region) ||
      mayWaitForOtherItems(Region))
    return {};
  if (std::optional<IdCut> Cut = findIdCut(Region);
      Cut && !HasBounds[0] && !HasBounds[Cut->RowDim]) {
    Function *Copy = copyFunction(Region);
    cutIds(*Copy, *Cut, With.Passes);
    return {Copy, Cut->Columns};
  }
  std::optional<IndexCut> Cut = findIndexCut(Region);
  if (!Cut)
    return {};
  return {copyForSegments(Region, With.Passes),
          Cut->getColumns() ? Cut->getColumns() : RegionPlan::CutAtVariable,
          Cut};
}

/// The plans of the box as it is and of \p Cut, the best first.
static Candidates findAllCandidates(Function &Region, const CutRegion &Cut,
                                    const PlanRequest &Request,
                                    const Lowering &With) {
  PlanRequest OfWhole = Request, OfCut = Request;
  if (Request.Forced && Request.Forced->CutAt)
    OfWhole.Forced.reset();
  if (Request.Forced && Request.Forced->CutAt != Cut.CutAt)
    OfCut.Forced.reset();
  if (Cut.Segments) {
    OfWhole.RunLength = getVariant(*Cut.Body).Hints.Share[0];
    OfCut.Items.AtMost[0] = ~0u;
    OfCut.Items.LooseEnds[0] = !Cut.Segments->getColumns();
  }
  Candidates Plans = findCandidates(Region, OfWhole);
  if (!Cut.Body || !Plans.front().Cycles)
    return Plans;

  tidyRegion(*Cut.Body, With);
  Candidates Others = findCandidates(*Cut.Body, OfCut);
  for (RegionPlan &Plan : Others)
    Plan.CutAt = Cut.CutAt;
  bool IsBetter = Request.Forced
                      ? OfCut.Forced.has_value()
                      : Others.front().Step.getItems() > 1 &&
                            Others.front().Score < Plans.front().Score;
  Plans.insert(IsBetter ? Plans.begin() : Plans.end(), Others.begin(),
               Others.end());
  return Plans;
}

ReadyRegion weft::planRegion(Function &Region, const Lowering &With,
                             function_ref<void(const Guards &)> KeepBounds) {
  ForcedPlan Forced;
  if (Error Err = ForcedPlan::parse(With.Options.Plan).moveInto(Forced))
    reportError(Region, toString(std::move(Err)));
  bool TakeTurns = !findMarkerCalls(Region, Marker::Spin).empty();
  SmallVector<GlobalVariable *> Private = placeAllocas(Region, TakeTurns, With);
  tidyRegion(Region, With);

  Guards Found;
  if (With.Options.Optimize)
    Found = findGuards(Region, Shapes(Region));
  KeepBounds(Found);
  unsigned Index = getRegionIndex(Region).value_or(0);
  PlanRequest Request = {getVectorUnit(With.Machine), With.getForcedWidth(),
                         Found.estimateItems(), Forced.getFor(Index)};
  std::array<bool, 3> HasBounds = {};
  for (const Bound &Limit : Found.Bounds)
    HasBounds[getDimension(*Limit.Id)] = true;
  for (auto [Condition, Holds] : Found.Decided)
    Condition->replaceAllUsesWith(
        ConstantInt::getBool(Region.getContext(), Holds));
  if (!Found.Decided.empty())
    tidyRegion(Region, With);

  Request.HasOwnVectors =
      getItemForm(Region).HasOwnVectors && usesVectors(Region);
  CutRegion Cut = cutRegion(Region, HasBounds, With);
  Candidates Plans = findAllCandidates(Region, Cut, Request, With);
  Forced.pickAtRandom(Region, Plans);
  if (!Plans.front().CutAt) {
    if (Cut.Body)
      Cut.Body->eraseFromParent();
    Cut = {&Region};
  }
  LLVM_DEBUG(
      printCandidates(dbgs() << Region.getName() << ": ", *Cut.Body, Plans));
  return {{Index, getActiveShare(getVariant(Region), Request.Items),
           std::move(Plans)},
          Cut.Body,
          Cut.Segments,
          TakeTurns,
          Private};
}

void weft::planCopy(Function &Region, const Lowering &With,
                    function_ref<void(Function &, const Candidates &)> Use) {
  Function *Copy = copyFunction(Region);
  ReadyRegion Ready = planRegion(*Copy, With, [](const Guards &) {});
  Use(*Ready.Body, Ready.Planned.Plans);
  if (Ready.Body != Copy)
    Ready.Body->eraseFromParent();
  Copy->eraseFromParent();
  for (GlobalVariable *Copies : Ready.Private)
    Copies->eraseFromParent();
}

void weft::printPlans(raw_ostream &OS, Function &Region, const Lowering &With) {
  planCopy(Region, With, [&](Function &Copy, const Candidates &Plans) {
    printCandidates(OS, Copy, Plans);
  });
}
