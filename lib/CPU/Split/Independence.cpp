//===- Independence.cpp - Lock step, for as long as it is enough ----------===//
//
// Most kernels that might need items to go their own ways never do. So such a
// kernel keeps its code, and tests at each doubtful place that lock step still
// serves. An item for which it does not sets a flag and leaves for the state
// machine. The rest of its group follow before they could miss it.
//
//   Place                Items leave if
//   A call with members  not all of the members are there
//   A spin loop          it has gone round for long without some lanes
//   A parting branch     they do not all go the same way
//   A barrier            another has left
//
// A variant for rare launches is nothing but the state machine.
//
//===----------------------------------------------------------------------===//

#include "PartingTests.h"
#include "StateMachine.h"
#include "weft/Analysis/Partings.h"
#include "weft/Analysis/Regions.h"
#include "weft/Analysis/Waiting.h"
#include "weft/CPU/Prepare/Variants.h"
#include "weft/CPU/Split/Passes.h"
#include "weft/IR/Members.h"
#include "weft/Transforms/Canonicalize.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace weft;

namespace {
struct Doubts {
  SmallVector<Instruction *> Branches;
  SmallVector<CallInst *> Calls;
  SmallVector<BasicBlock *> Loops;
};

/// Blocks that are connected without a barrier. While no item has left, all
/// items of a group are in the same phase.
struct Phase {
  bool InLockStep = false;
  bool Spins = false;
  /// Some items may leave while others stay.
  bool MayLeave = false;
};

class Guarder {
public:
  Guarder(Function &Kernel, const Doubts &Found, ArrayRef<BasicBlock *> Spins);
  /// Whether there is anything to test, once the phases are known.
  bool isNeeded() const;
  void addTests(bool Optimize);
  void replaceKernel();

private:
  /// Emits whether to leave, just before an entrance.
  using Test = std::function<Value *(PartingTests &)>;

  Phase &getPhase(const BasicBlock *BB) {
    return Phases[Classes.getOrInsertLeaderValue(BB)];
  }
  BasicBlock *splitAt(Instruction &I);
  void addTest(BasicBlock *Entrance, Test Emit);
  void planBarriers();
  void planBranches();
  void planLoops();
  void planJointBlocks();
  void planCalls();
  void plan();

  Function &Kernel;
  Doubts Found;
  MachinePlan Plan;
  SmallVector<Test> Tests;
  EquivalenceClasses<const BasicBlock *> Classes;
  DenseMap<const BasicBlock *, Phase> Phases;
};
} // namespace

static bool isSubGroupCall(const Instruction &I) {
  std::optional<Marker> Kind = getCalledMarker(&I);
  return Kind && isSubGroupOperation(*Kind);
}

/// OpenCL's operations take the lanes that control flow brings to them.
static bool followsControlFlow(const Instruction &I) {
  return isSubGroupCall(I) && !getMembers(I);
}

Guarder::Guarder(Function &Kernel, const Doubts &Found,
                 ArrayRef<BasicBlock *> Spins)
    : Kernel(Kernel), Found(Found) {
  Plan.HasSubGroups = needsLockStep(Kernel);
  Plan.SpinLoops.insert_range(Spins);
  for (BasicBlock &BB : Kernel)
    for (BasicBlock *Next : successors(&BB))
      if (!hasBarrier(&BB) && !isa<ReturnInst>(Next->front()))
        Classes.unionSets(&BB, Next);

  bool ByVolatile = getSignature(Kernel).LockStepVolatile;
  for (Instruction &I : instructions(Kernel))
    if (Plan.HasSubGroups &&
        (isSubGroupCall(I) || (ByVolatile && I.isVolatile())))
      getPhase(I.getParent()).InLockStep = true;
  for (BasicBlock *Header : Spins)
    getPhase(Header).Spins = true;
  for (BasicBlock *Header : Found.Loops)
    if (Phase &Around = getPhase(Header); Around.InLockStep)
      Around.MayLeave = true;
  for (CallInst *Call : Found.Calls)
    getPhase(Call->getParent()).MayLeave = true;
  for (Instruction *Branch : Found.Branches)
    if (Phase &Around = getPhase(Branch->getParent()); Around.Spins)
      Around.MayLeave = true;
}

bool Guarder::isNeeded() const {
  return !Found.Branches.empty() ||
         any_of(Phases, [](auto &Entry) { return Entry.second.MayLeave; });
}

BasicBlock *Guarder::splitAt(Instruction &I) {
  BasicBlock *Before = I.getParent(), *After = Before->splitBasicBlock(&I);
  Classes.unionSets(Before, After);
  return After;
}

void Guarder::addTest(BasicBlock *Entrance, Test Emit) {
  Plan.Entrances.insert(Entrance);
  Tests.push_back(std::move(Emit));
}

void Guarder::planBarriers() {
  auto Barriers = findMarkerCalls(Kernel, Marker::Barrier);
  // Among barriers with members, any other is only there to order the loops.
  bool HasMembers = any_of(make_pointee_range(Barriers), isBarrierWithMembers);
  for (CallInst *Barrier : Barriers) {
    BasicBlock *After = Barrier->getParent()->getSingleSuccessor();
    if (!HasMembers || getMembers(*Barrier))
      Plan.AfterBarriers.insert(After);
    if (getPhase(Barrier->getParent()).MayLeave)
      addTest(After, [MayChange = getPhase(After).MayLeave](PartingTests &T) {
        return T.testFlagAfterBarrier(MayChange);
      });
  }
}

void Guarder::planBranches() {
  for (Instruction *Branch : Found.Branches) {
    Phase Around = getPhase(Branch->getParent());
    // To agree takes a barrier, which an item that spins may never come to.
    addTest(splitAt(*Branch), [=](PartingTests &T) {
      return Around.Spins ? T.leaveAlways()
                          : T.testAgreement(*Branch, Around.MayLeave);
    });
  }
}

/// Keeps lanes that are through a spin loop from getting to an operation, or
/// to the next iteration of a loop around one, ahead of those that are not.
void Guarder::planJointBlocks() {
  DominatorTree DT(Kernel);
  LoopInfo LI(DT);
  BlockList Ahead;
  for (BasicBlock *Header : Plan.SpinLoops) {
    SmallVector<BasicBlock *> Exits;
    LI.getLoopFor(Header)->getExitBlocks(Exits);
    Ahead.insert_range(Exits);
  }
  for (unsigned Next = 0; Next != Ahead.size(); ++Next)
    for (BasicBlock *To : successors(Ahead[Next]))
      if (!hasBarrier(Ahead[Next]) && !DT.dominates(To, Ahead[Next]))
        Ahead.insert(To);

  SmallSetVector<Instruction *, 8> Places;
  for (BasicBlock &BB : Kernel) {
    auto First = find_if(BB, followsControlFlow);
    if (First == BB.end())
      continue;
    Places.insert(&*First);
    for (Loop *L = LI.getLoopFor(&BB); L; L = L->getParentLoop())
      if (!hasBarrier(L->getLoopLatch()))
        Places.insert(L->getLoopLatch()->getTerminator());
  }
  for (Instruction *Place : Places) {
    bool IsAhead = Ahead.contains(Place->getParent());
    BasicBlock *Start = splitAt(*Place);
    if (IsAhead) {
      Ahead.insert(Start);
      Plan.Joint.insert(Start);
    }
    if (getPhase(Start).MayLeave)
      addTest(Start, &PartingTests::testFlag);
  }
}

void Guarder::planLoops() {
  DominatorTree DT(Kernel);
  LoopInfo LI(DT);
  BlockList Exits;
  SmallVector<std::pair<BasicBlock *, Instruction *>> Headers;
  for (BasicBlock *Header : Plan.SpinLoops) {
    if (!getPhase(Header).MayLeave)
      continue;
    const Loop &L = *LI.getLoopFor(Header);
    SmallVector<BasicBlock *> OfLoop;
    L.getExitBlocks(OfLoop);
    Exits.insert_range(OfLoop);
    Headers.emplace_back(Header, L.getLoopPredecessor()->getTerminator());
  }
  for (auto [Header, Entering] : Headers)
    addTest(splitAt(*Header->getFirstNonPHIIt()), [Entering](PartingTests &T) {
      return T.testPatience(*Entering->getParent());
    });
  // The lanes that are through should not run all the rest by themselves.
  for (BasicBlock *Exit : Exits)
    if (Plan.HasSubGroups && !isa<ReturnInst>(Exit->getFirstNonPHIIt()))
      addTest(splitAt(*Exit->getFirstNonPHIIt()), &PartingTests::testFlag);
}

void Guarder::planCalls() {
  SmallVector<Instruction *> Calls;
  SmallPtrSet<Instruction *, 8> Tested;
  for (BasicBlock &BB : Kernel) {
    SmallPtrSet<Value *, 2> Masks;
    for (Instruction &I : make_filter_range(BB, waitsForMembers)) {
      Calls.push_back(&I);
      if (getPhase(&BB).MayLeave && Masks.insert(getMembers(I)).second)
        Tested.insert(&I);
    }
  }
  for (Instruction *Call : Calls)
    if (BasicBlock *Start = splitAt(*Call); Tested.contains(Call))
      addTest(Start, [Call](PartingTests &T) {
        return T.testMembers(getMembers(*Call));
      });
}

void Guarder::plan() {
  for (BasicBlock &BB : Kernel)
    if (BB.getSinglePredecessor())
      FoldSingleEntryPHINodes(&BB);

  planBarriers();
  planJointBlocks();
  planLoops();
  planBranches();
  planCalls();
}

void Guarder::replaceKernel() {
  plan();
  assert(Plan.Entrances.empty() && "nothing was in doubt");
  BasicBlock &Top = Kernel.getEntryBlock();
  BasicBlock *First = Top.splitBasicBlock(Top.begin());
  for (Instruction &I : make_early_inc_range(*First))
    if (isa<AllocaInst>(I))
      I.moveBefore(Top.begin());
  Plan.Entrances.insert(First);
  Plan.ByLane = Plan.IsOnlyCode = true;
  BasicBlock *Way = addStateMachine(Kernel, Plan).front();
  Top.getTerminator()->setSuccessor(0, Way);
  removeUnreachableBlocks(Kernel);
}

void Guarder::addTests(bool Optimize) {
  plan();
  // A debugger finds an item's variables only in the kernel.
  Plan.ByLane = Plan.HasSubGroups && Optimize;
  SmallVector<BasicBlock *> Ways = addStateMachine(Kernel, Plan);

  IRBuilder<> B(Kernel.getContext());
  PartingTests Emitter(B, Kernel, Plan.HasSubGroups);
  for (auto [Entrance, Emit, Way] : zip(Plan.Entrances, Tests, Ways)) {
    Instruction *Jump = Entrance->getSinglePredecessor()->getTerminator();
    B.SetInsertPoint(Jump);
    B.CreateCondBr(Emit(Emitter), Way, Entrance,
                   MDBuilder(B.getContext()).createUnlikelyBranchWeights());
    Jump->eraseFromParent();
  }
}

static void allowIndependence(Function &Kernel, const Lowering &With) {
  if (Kernel.hasFnAttribute(IsForRareLaunches) && needsLockStep(Kernel)) {
    canonicalize(Kernel, With.Passes);
    SmallVector<BasicBlock *> Spins = findSpinLoops(Kernel);
    isolateBarriers(Kernel);
    return Guarder(Kernel, Doubts(), Spins).replaceKernel();
  }
  bool HasBarriers = any_of(instructions(Kernel), isBarrierWithMembers);
  bool HasCalls = any_of(instructions(Kernel), waitsForMembers);
  bool SpinsInStep = needsLockStep(Kernel) && !findSpinLoops(Kernel).empty();
  if (!HasBarriers && !HasCalls && !SpinsInStep)
    return;

  canonicalize(Kernel, With.Passes);
  SmallVector<BasicBlock *> Spins = findSpinLoops(Kernel);
  Doubts Found;
  if (HasBarriers)
    Found.Branches = findPartingBranches(Shapes(Kernel));
  if (HasCalls || SpinsInStep) {
    Shapes OfSubGroup(Kernel, {getVariant(Kernel).SubGroupSize});
    Found.Calls = findPartedCalls(OfSubGroup);
    Found.Loops = findPartedLoops(Spins, OfSubGroup);
  }
  if (Found.Branches.empty() && Found.Calls.empty() && Found.Loops.empty())
    return;

  isolateBarriers(Kernel);
  if (Guarder Guards(Kernel, Found, Spins); Guards.isNeeded())
    Guards.addTests(With.Options.Optimize);
}

void weft::allowIndependentItems(Module &M, const Lowering &With) {
  for (Function *Kernel : getKernels(M)) {
    allowIndependence(*Kernel, With);
    dropMembers(*Kernel);
  }
}
