//===- Remarks.cpp - The CPU pipeline's decisions, as remarks -------------===//

#include "weft/CPU/Plan/Remarks.h"
#include "weft/Analysis/Objects.h"
#include "weft/IR/Remarks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

static bool isExplained(const Function &F) {
  return wantsRemarks(F) && !F.hasFnAttribute(Unexplained);
}

void weft::explainContext(const Function &Kernel, const ContextPlan &Plan) {
  if (!isExplained(Kernel))
    return;
  const DataLayout &DL = Kernel.getDataLayout();
  std::vector<SmallVector<const Instruction *>> ByArray(Plan.Arrays.size());
  for (auto &[I, At] : Plan.Homes) {
    if (At.Where == Home::PerItem)
      ByArray[At.Array].push_back(I);
    else if (!isa<AllocaInst>(I))
      remarkContext(I,
                    At.Where == Home::Uniform ? ContextHome::Uniform
                                              : ContextHome::Recomputed,
                    DL.getTypeAllocSize(I->getType()));
  }
  for (auto [Defs, Ty] : zip_equal(ByArray, Plan.Arrays))
    remarkContext(Defs, ContextHome::PerItem, DL.getTypeAllocSize(Ty));
}

void weft::explainPrivateMemory(const AllocaInst &Alloca) {
  if (isExplained(*Alloca.getFunction()))
    remarkContext(&Alloca, ContextHome::PerItem,
                  *Alloca.getAllocationSize(Alloca.getDataLayout()));
}

void weft::explainGuards(const Function &Region, const Guards &Found) {
  if (isExplained(Region))
    for (const BranchInst *Branch : make_first_range(Found.Branches))
      remarkBranch(*Branch, BranchKind::Bound);
}

static std::string describeOrder(const Function &Region,
                                 const RegionPlan &Plan) {
  if (getVariant(Region).Linear)
    return Plan.Loops[0] ? "linear id" : "";
  const Tile &T = Plan.Step;
  SmallVector<StringRef, 3> Names;
  for (unsigned Dim : {3 - T.LaneDim - T.RowDim, T.RowDim, T.LaneDim})
    if (Plan.Loops[Dim])
      Names.push_back(StringRef("xyz").substr(Dim, 1));
  return join(Names, " ");
}

static void explainBranch(const BasicBlock &BB, const Shapes &S) {
  if (succ_size(&BB) < 2)
    return;
  const Loop *L = S.getLoops().getLoopFor(&BB);
  remarkBranch(*BB.getTerminator(),
               !S.getFrontiers()[BB].Diverges ? BranchKind::Uniform
               : L && L->isLoopExiting(&BB)   ? BranchKind::DivergentLoop
                                              : BranchKind::Divergent);
}

static void explainUpdate(Instruction &I, const Shapes &S) {
  Stride Lanes = S[I.getOperand(0)][LaneAxis];
  remarkAccess(I, {.Stride = Lanes.isLinear() ? std::optional(Lanes.Step)
                                              : std::nullopt});
}

static void explainAccess(const AccessPlan &Plan) {
  Instruction &I = *Plan.Site.Leader;
  const Value *Object = getUnderlyingObject(getLoadStorePointerOperand(&I), 0);
  // Only items that run one at a time have variables on the stack. The pipeline
  // lays its own storage out by lane, which only a private array with a varying
  // index defeats.
  if (!isCommit(I) && !isa<AllocaInst>(Object) &&
      Plan.Chosen != Strategy::PerLane &&
      (Plan.Site.Lanes.Kind == Access::Gather || !getStorageKind(Object)))
    remarkAccess(I, Plan.describe());
}

/// A barrier that the pipeline has added has no line, so its region is shown at
/// the first thing that it does.
static DebugLoc findStart(Function &Region, const DebugLoc &Barrier) {
  if (!Barrier || !Barrier.getLine())
    for (Instruction &I : instructions(Region))
      if (I.mayReadOrWriteMemory() && I.getDebugLoc())
        return I.getDebugLoc();
  return Barrier;
}

void weft::explainPlan(Function &Region, const DebugLoc &At,
                       const RegionPlan &Plan) {
  if (!isExplained(Region))
    return;
  const Tile &T = Plan.Step;
  remarkRegion(Region, findStart(Region, At),
               {*getRegionIndex(Region), T.Width, T.Vectors, T.Rows,
                describeOrder(Region, Plan), Plan.Reason.str()});

  // Where items run one at a time, how neighbours differ is often the reason.
  RegionPlan Shown = Plan;
  if (T.Width == 1)
    Shown.Step = {std::max(4u, getVariant(Region).SubGroupSize), 1, 1,
                  T.LaneDim, T.RowDim};
  Shapes S(Region, Shown.Step);
  forEachAccess(Region, Shown, S, explainAccess);
  for (BasicBlock &BB : Region) {
    for (Instruction &I : BB)
      if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
        explainUpdate(I, S);
    explainBranch(BB, S);
  }
}
