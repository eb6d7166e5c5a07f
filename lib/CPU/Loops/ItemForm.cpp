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

namespace {
struct Prediction {
  /// For one item, as if the kernel were one region. 0 if the form leaves no
  /// choice, or if it has no vectors to keep.
  double Cycles = 0;
  bool HasLanes = false;
};
} // namespace

static Prediction predict(Function &Kernel, bool HasOwnVectors,
                          const Lowering &With) {
  Function *Copy = copyFunction(Kernel);
  giveForm(*Copy, {HasOwnVectors}, With);
  With.Passes.run(*Copy, "early-cse<memssa>,instcombine<no-verify-fixpoint>,"
                         "loop-mssa(licm<allowspeculation>)");
  Prediction Best;
  if (!HasOwnVectors || usesVectors(*Copy))
    planCopy(*Copy, With, [&](Function &, const Candidates &Plans) {
      Best = {Plans.front().Cycles, Plans.front().Step.Width > 1};
    });
  Copy->eraseFromParent();
  return Best;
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
  double Own = predict(Kernel, /*HasOwnVectors=*/true, With).Cycles;
  Prediction Split =
      Own ? predict(Kernel, /*HasOwnVectors=*/false, With) : Prediction();
  if (!Split.Cycles)
    return {};
  // Components were priced without lanes in any region, and own vectors only
  // where they occur, so the two cannot be compared.
  if (!Split.HasLanes && !findMarkerCalls(Kernel, Marker::Barrier).empty())
    return {.OtherCost = 1};
  double Cost = Own / Split.Cycles;
  return Cost < (Split.HasLanes ? 1 : 1 + ScalarMargin)
             ? ItemForm{true, 1 / Cost}
             : ItemForm{false, Cost};
}

void weft::chooseItemForm(Function &Kernel, const Lowering &With) {
  if (With.getForcedWidth() != 1)
    giveForm(Kernel, pickForm(Kernel, With), With);
}
