//===- ItemForm.cpp - An item's own vectors, or lanes across items --------===//
//
// Code that was written for `uchar16`, or for a block of sums in each item, may
// fill the registers better as it is than with a lane for each item. The choice
// comes before barriers split the kernel, since it decides how values that
// cross them are laid out.
//
//===----------------------------------------------------------------------===//

#include "weft/Analysis/Waiting.h"
#include "weft/CPU/Loops/Planning.h"
#include "weft/CPU/Prepare/Passes.h"
#include "weft/Transforms/Building.h"
#include "weft/Transforms/Canonicalize.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

/// The SLP vectorizer, and planning twice more, take too long on larger
/// kernels.
static constexpr unsigned MaxSize = 4000;
/// The gain that components must promise if items run one at a time in any
/// case. They lose the instructions that the source was written for.
static constexpr double ScalarMargin = 0.25;
/// Fewer neighbouring elements do not fill a register.
static constexpr unsigned MinJoined = 4;

/// Whether an item loads or stores neighbouring elements in some loop.
static bool hasJoinableAccesses(Function &Kernel, Optimizer &Passes) {
  canonicalize(Kernel, Passes);
  Shapes S(Kernel, Tile{MinJoined});
  if (S.getLoops().empty())
    return false;
  AccessGroups Groups(Kernel, S);
  return any_of(instructions(Kernel), [&](Instruction &I) {
    return isa<LoadInst, StoreInst>(I) &&
           S.getLoops().getLoopFor(I.getParent()) &&
           Groups[I].size() >= MinJoined;
  });
}

static void giveForm(Function &Kernel, const ItemForm &Form,
                     const Lowering &With) {
  setItemForm(Kernel, Form);
  if (Form.HasOwnVectors && Kernel.getInstructionCount() <= MaxSize)
    With.Passes.run(Kernel, "early-cse<memssa>,instcombine<no-verify-fixpoint>,"
                            "simplifycfg,slp-vectorizer,vector-combine");
  else if (!Form.HasOwnVectors)
    scalarizeVectors(Kernel, With);
}

/// Whether vectors save more operations than it takes to put them together and
/// apart. Those in loops count for more.
static bool gainsFromVectors(Function &Kernel) {
  constexpr double Trips = 8;
  DominatorTree DT(Kernel);
  LoopInfo Loops(DT);
  double Saved = 0;
  for (Instruction &I : instructions(Kernel)) {
    double Runs = std::pow(Trips, Loops.getLoopDepth(I.getParent()));
    auto *Ty = dyn_cast<FixedVectorType>(
        isa<StoreInst>(I) ? getLoadStoreType(&I) : I.getType());
    if (isa<ExtractElementInst, InsertElementInst, ShuffleVectorInst>(I))
      Saved -= Runs;
    else if (Ty && !isa<PHINode, BitCastInst, FreezeInst>(I))
      Saved += Runs * (Ty->getNumElements() - 1);
  }
  return Saved > 0;
}

/// The plans, as if the kernel were one region. None if it is to keep its
/// own vectors and gains nothing from them.
static Candidates predict(Function &Kernel, bool HasOwnVectors,
                          const Lowering &With) {
  Function *Copy = copyFunction(Kernel);
  giveForm(*Copy, {HasOwnVectors}, With);
  With.Passes.run(*Copy, "early-cse<memssa>,instcombine<no-verify-fixpoint>,"
                         "loop-mssa(licm<allowspeculation>)");
  Candidates Found;
  if (!HasOwnVectors || gainsFromVectors(*Copy))
    planCopy(*Copy, With,
             [&](Function &, const Candidates &Plans) { Found = Plans; });
  Copy->eraseFromParent();
  return Found;
}

static ItemForm pickForm(Function &Kernel, const Lowering &With) {
  if (With.getForcedWidth() || needsLockStep(Kernel) ||
      getVariant(Kernel).Fallback)
    return {};
  // Planning reports a plan that cannot be read.
  std::optional<ForcedPlan> Forced =
      expectedToOptional(ForcedPlan::parse(With.Options.Plan));
  if (!Forced || Forced->keepsOwnVectors())
    return {Forced && *Forced->keepsOwnVectors()};
  if (Kernel.getInstructionCount() > MaxSize)
    return {.OtherCost = double(usesVectors(Kernel))};
  if (!usesVectors(Kernel) && !hasJoinableAccesses(Kernel, With.Passes))
    return {};
  Candidates WithOwn = predict(Kernel, /*HasOwnVectors=*/true, With);
  if (WithOwn.empty())
    return {};
  double OwnCycles = WithOwn.front().Cycles;
  bool IsOneRegion = findMarkerCalls(Kernel, Marker::Barrier).empty();
  // Items have to run one at a time, at least in some region.
  if (!OwnCycles)
    return {IsOneRegion, /*OtherCost=*/1};
  Candidates Split = predict(Kernel, /*HasOwnVectors=*/false, With);
  bool HasLanes = Split.front().Step.Width > 1;
  // Without lanes, components were priced as scalars in all regions, and own
  // vectors only in some, so the two cannot be compared.
  if (!Split.front().Cycles || (!HasLanes && !IsOneRegion))
    return {.OtherCost = 1};
  double Cost = OwnCycles / Split.front().Cycles;
  if (Cost >= (HasLanes ? 1 : 1 + ScalarMargin))
    return {false, Cost};
  const RegionPlan *Vectors = find_if(Split, [](const RegionPlan &Plan) {
    return Plan.hasSeveralFullVectors();
  });
  if (HasLanes || Vectors == Split.end())
    return {true, 1 / Cost};
  return {true, 1 / Cost, Vectors->getText(), Vectors->Cycles / OwnCycles};
}

void weft::chooseItemForm(Function &Kernel, const Lowering &With) {
  if (With.getForcedWidth() != 1)
    giveForm(Kernel, pickForm(Kernel, With), With);
}
