//===- Wrap.cpp - From a call of a region to its item loops ---------------===//

#include "ItemLoops.h"
#include "weft/Analysis/Waiting.h"
#include "weft/CPU/Loops/OwnLoops.h"
#include "weft/CPU/Plan/Remarks.h"
#include "weft/CPU/Prepare/Arena.h"
#include "weft/CPU/Split/PrivateMemory.h"
#include "weft/CPU/Stages.h"
#include "weft/CPU/Vectorize/Vectorize.h"
#include "weft/IR/Descriptor.h"
#include "weft/IR/PlanChoices.h"
#include "weft/Transforms/Building.h"
#include "weft/Transforms/Canonicalize.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

/// Readies \p Region for analysis, after each change to it.
static void tidy(Function &Region, const Lowering &With) {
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

namespace {
/// The items that have work in a region.
struct Narrowed {
  std::array<ItemRange, 3> Ranges;
  Value *HasItems;
  ExpectedItems Expected;
  /// What to run instead if there are none, or null.
  Function *Idle;
};
} // namespace

/// Takes the guards out of \p Region, and emits the bounds that replace them.
static Narrowed narrow(IRBuilderBase &B, Function &Region,
                       ArrayRef<Value *> Args, const Lowering &With) {
  Guards Found;
  if (With.Options.Optimize)
    Found = findGuards(Region, Shapes(Region));
  explainGuards(Region, Found);
  std::array<ItemRange, 3> Ranges =
      emitRanges(B, getVariant(Region), Found, Args);
  Value *HasItems = B.getTrue();
  for (unsigned Dim : seq(3))
    if (any_of(Found.Bounds, [&](const Bound &Limit) {
          return getDimension(*Limit.Id) == Dim;
        }))
      HasItems = B.CreateAnd(
          B.CreateICmpULT(Ranges[Dim].Begin, Ranges[Dim].End), HasItems);
  ExpectedItems Expected = Found.estimateItems();
  Function *Idle = nullptr;
  if (!Found.Decided.empty()) {
    if (HasItems != B.getTrue() && any_of(instructions(Region), isCommit))
      Idle = copyIdlePath(Region, Found);
    for (auto [Condition, Holds] : Found.Decided)
      Condition->replaceAllUsesWith(B.getInt1(Holds));
    tidy(Region, With);
  }
  return {Ranges, HasItems, Expected, Idle};
}

/// Returns the tile of its steps.
static Tile wrap(IRBuilderBase &B, Function &Region, ArrayRef<Value *> Args,
                 const DebugLoc &Start, const Lowering &With) {
  Variant Assumed = getVariant(Region);
  bool TakeTurns = !findMarkerCalls(Region, Marker::Spin).empty();
  SmallVector<GlobalVariable *> Private = placeAllocas(Region, TakeTurns, With);
  tidy(Region, With);

  auto [Ranges, HasItems, Expected, Idle] = narrow(B, Region, Args, With);

  Schedule Plan = chooseSchedule(Region, getVectorUnit(With.Machine),
                                 With.getForcedWidth(), Expected);
  if (Plan.VectorizeInside)
    offerLoopsToVectorizer(Region);
  explainSchedule(Region, Start, Plan);
  if (With.Options.Optimize && !Assumed.Fallback &&
      unrollRowWalks(Region, Plan.Step, With.Passes))
    tidy(Region, With);
  for (GlobalVariable *Copies : Private)
    setSlotCount(*Copies, Plan.Step.getItems());
  for (Function *F : {&Region, Idle})
    if (F)
      for (CallInst *Call : findMarkerCalls(*F, Marker::NumSlots)) {
        Call->replaceAllUsesWith(B.getInt32(Plan.Step.getItems()));
        Call->eraseFromParent();
      }

  emitIf(
      B, HasItems,
      [&] { emitItemLoops(B, Region, Plan, Args, Ranges, TakeTurns); },
      [&] {
        if (Idle)
          insertStep(B, *Idle, Args,
                     {B.getInt32(0), B.getInt32(0), B.getInt32(0)});
      });
  return Plan.Step;
}

void weft::wrapInItemLoops(Module &M, const Lowering &With) {
  for (Function *Kernel : getKernels(M)) {
    SmallVector<CallInst *> Calls;
    for (Instruction &I : instructions(Kernel))
      if (auto *Call = dyn_cast<CallInst>(&I);
          Call && getRegionIndex(*Call->getCalledFunction()))
        Calls.push_back(Call);
    Size3 Step = {1, 1, 1};
    for (CallInst *Call : Calls) {
      Function &Region = *Call->getCalledFunction();
      emitBefore(*Call, "barrier", [&](IRBuilderBase &B) {
        Tile T = wrap(B, Region, SmallVector<Value *>(Call->args()),
                      Call->getDebugLoc(), With);
        Step[T.LaneDim] = std::max(Step[T.LaneDim], T.Width * T.Vectors);
        Step[T.RowDim] = std::max(Step[T.RowDim], T.Rows);
      });
      Call->eraseFromParent();
      Region.eraseFromParent();
    }
    setStepItems(*Kernel, Step);
  }
}

void weft::vectorizeKernels(Module &M, const Lowering &With) {
  for (Function *Kernel : getKernels(M)) {
    if (any_of(instructions(Kernel), [](Instruction &I) {
          return isBarrier(&I) || isa<AllocaInst>(I);
        }))
      continue;
    canonicalize(*Kernel, With.Passes);
    VectorUnit Unit = getVectorUnit(With.Machine);
    Tile T = chooseSchedule(*Kernel, Unit, With.getForcedWidth()).Step;
    clearSignature(*vectorize(*Kernel, T, Unit, /*Masked=*/false));
    clearSignature(*vectorize(*Kernel, T.getSingle(), Unit, /*Masked=*/true));
  }
}
