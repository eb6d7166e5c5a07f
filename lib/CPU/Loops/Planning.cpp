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

/// Adds the plans of a box that is cut, before the others if they are better.
static void addCutPlans(Function &Region, const IdCut &Cut, PlanRequest Request,
                        const Lowering &With, Candidates &Plans) {
  bool IsForced = Request.Forced && Request.Forced->CutAt == Cut.Columns;
  bool IsForbidden = Request.Forced && !IsForced;
  if (!IsForced)
    Request.Forced.reset();
  Function *Copy = copyFunction(Region);
  cutIds(*Copy, Cut, With.Passes);
  tidyRegion(*Copy, With);
  Candidates Others = findCandidates(*Copy, Request);
  Copy->eraseFromParent();
  for (RegionPlan &Plan : Others)
    Plan.CutAt = Cut.Columns;
  bool IsBetter =
      IsForced || (!IsForbidden && Others.front().Step.getItems() > 1 &&
                   Others.front().Score < Plans.front().Score);
  Plans.insert(IsBetter ? Plans.begin() : Plans.end(), Others.begin(),
               Others.end());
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
  bool IsCuttable = none_of(Found.Bounds, [&](const Bound &Limit) {
    unsigned Dim = getDimension(*Limit.Id);
    return !Dim || getVariant(Region).getMaxExtent(Dim) == 1;
  });
  for (auto [Condition, Holds] : Found.Decided)
    Condition->replaceAllUsesWith(
        ConstantInt::getBool(Region.getContext(), Holds));
  if (!Found.Decided.empty())
    tidyRegion(Region, With);

  Request.HasOwnVectors =
      getItemForm(Region).HasOwnVectors && usesVectors(Region);
  PlanRequest Uncut = Request;
  if (Uncut.Forced && Uncut.Forced->CutAt)
    Uncut.Forced.reset();
  Candidates Plans = findCandidates(Region, Uncut);
  std::optional<IdCut> Cut;
  if (Plans.front().Cycles && IsCuttable && !getVariant(Region).Fallback)
    Cut = findIdCut(Region);
  if (Cut)
    addCutPlans(Region, *Cut, Request, With, Plans);
  Forced.pickAtRandom(Region, Plans);
  double Share = getActiveShare(getVariant(Region), Request.Items);
  if (Plans.front().CutAt) {
    cutIds(Region, *Cut, With.Passes);
    tidyRegion(Region, With);
  }
  LLVM_DEBUG(
      printCandidates(dbgs() << Region.getName() << ": ", Region, Plans));
  return {{Index, Share, std::move(Plans)},
          Cut ? Cut->RowDim : 0,
          TakeTurns,
          Private};
}

void weft::planCopy(Function &Region, const Lowering &With,
                    function_ref<void(Function &, const Candidates &)> Use) {
  Function *Copy = copyFunction(Region);
  ReadyRegion Ready = planRegion(*Copy, With, [](const Guards &) {});
  Use(*Copy, Ready.Planned.Plans);
  Copy->eraseFromParent();
  for (GlobalVariable *Copies : Ready.Private)
    Copies->eraseFromParent();
}

void weft::printPlans(raw_ostream &OS, Function &Region, const Lowering &With) {
  planCopy(Region, With, [&](Function &Copy, const Candidates &Plans) {
    printCandidates(OS, Copy, Plans);
  });
}
