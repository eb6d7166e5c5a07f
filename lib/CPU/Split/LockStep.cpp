//===- LockStep.cpp - Lock step only around the operations that need it ---===//
//
// A region with a warp operation runs 32 lanes at once. Where that takes four
// registers for each value, long code spills, and is four times as large:
//
//   load 15 values; __syncwarp(); load and add 15 values; __shfl_up_sync(...)
//
// A barrier changes nothing where all items pass together. With one between the
// long code and the operation, that code is a region with a plan of its own.
//
//===----------------------------------------------------------------------===//

#include "weft/Analysis/Regions.h"
#include "weft/Analysis/Waiting.h"
#include "weft/CPU/Prepare/Variants.h"
#include "weft/CPU/Split/Passes.h"
#include "weft/Transforms/Canonicalize.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace weft;

/// With fewer registers for a value, lock step seldom runs out of them.
static constexpr unsigned MinRegisters = 4;
/// Less code is not worth taking its values through the context.
static constexpr unsigned MinWeight = 48, AccessWeight = 4;

using BlockSet = SmallSetVector<BasicBlock *, 16>;

static bool isInLockStep(const Instruction &I) {
  std::optional<Marker> Kind = getCalledMarker(&I);
  return Kind ? isSubGroupOperation(*Kind) : I.isVolatile();
}

static bool mayWaitInside(const Instruction &I) {
  return isa<CallBase>(I) && !isa<IntrinsicInst>(I) && !getCalledMarker(&I) &&
         I.mayWriteToMemory();
}

namespace {
class Confiner {
public:
  explicit Confiner(Function &Kernel);
  /// Sets apart the code before lock step, or else the code after it.
  void cut(bool IsForward);
  void insertBarriers();

private:
  SmallVector<BasicBlock *, 4> getNeighbours(BasicBlock *BB, bool IsForward) {
    return IsForward ? to_vector<4>(successors(BB))
                     : to_vector<4>(predecessors(BB));
  }
  bool entersLoopInLockStep(BasicBlock *From, BasicBlock *To) const;
  BlockSet findClosedBlocksNearLockStep(bool IsForward);

  Function &Kernel;
  Shapes S;
  /// The blocks in which a barrier may be added.
  SmallPtrSet<BasicBlock *, 16> Open;
  SmallPtrSet<const Loop *, 8> LoopsInLockStep;
  /// The instructions that get a barrier before them.
  SmallSetVector<Instruction *, 16> Cuts;
};
} // namespace

Confiner::Confiner(Function &Kernel) : Kernel(Kernel), S(Kernel) {
  // An item that spins may need another to get past the new barrier.
  BlockSet AfterWait(from_range, findSpinLoops(Kernel));
  for (BasicBlock &BB : Kernel)
    if (any_of(BB, mayWaitInside))
      AfterWait.insert(&BB);
  for (unsigned Next = 0; Next != AfterWait.size(); ++Next)
    if (BasicBlock *BB = AfterWait[Next]; !hasBarrier(BB))
      AfterWait.insert_range(successors(BB));

  for (BasicBlock &BB : Kernel) {
    if (S.getFrontiers().hasAllItems(BB) && !AfterWait.contains(&BB))
      Open.insert(&BB);
    if (any_of(BB, isInLockStep))
      for (Loop *L = S.getLoops().getLoopFor(&BB); L; L = L->getParentLoop())
        LoopsInLockStep.insert(L);
  }
}

bool Confiner::entersLoopInLockStep(BasicBlock *From, BasicBlock *To) const {
  const Loop *L = S.getLoops().getLoopFor(To);
  return LoopsInLockStep.contains(L) && !L->contains(From);
}

/// The blocks from which no barrier can be placed before lock step begins.
BlockSet Confiner::findClosedBlocksNearLockStep(bool IsForward) {
  BlockSet Found;
  for (BasicBlock &BB : Kernel)
    if (!Open.contains(&BB) && any_of(BB, isInLockStep))
      Found.insert(&BB);
  for (unsigned Next = 0; Next != Found.size(); ++Next)
    for (BasicBlock *BB : getNeighbours(Found[Next], !IsForward))
      if (!Open.contains(BB) && !hasBarrier(BB))
        Found.insert(BB);
  return Found;
}

void Confiner::cut(bool IsForward) {
  BlockSet NearLockStep = findClosedBlocksNearLockStep(IsForward);
  auto Order = to_vector(post_order(&Kernel));
  if (IsForward)
    std::reverse(Order.begin(), Order.end());
  // The weight of the code since the last barrier or operation in lock step.
  DenseMap<BasicBlock *, unsigned> Weights;
  for (BasicBlock *BB : Order) {
    unsigned Weight = 0;
    for (BasicBlock *From : getNeighbours(BB, !IsForward))
      if (!entersLoopInLockStep(From, BB))
        Weight = std::max(Weight, Weights.lookup(From));
    auto CutBefore = [&](Instruction *I) {
      if (std::exchange(Weight, 0) >= MinWeight && Open.contains(BB))
        Cuts.insert(I);
    };
    auto Visit = [&](Instruction &I) {
      if (isInLockStep(I))
        CutBefore(IsForward ? &I : I.getNextNode());
      else if (isBarrier(&I))
        Weight = 0;
      else if (!isa<PHINode, GetElementPtrInst>(I) && !S.isUniform(&I))
        Weight += isa<LoadInst, StoreInst>(I) ? AccessWeight : 1;
    };
    IsForward ? void(for_each(*BB, Visit))
              : void(for_each(reverse(*BB), Visit));
    if (any_of(getNeighbours(BB, IsForward), [&](BasicBlock *To) {
          return NearLockStep.contains(To) || entersLoopInLockStep(BB, To);
        }))
      CutBefore(IsForward ? BB->getTerminator() : &*BB->getFirstNonPHIIt());
    Weights[BB] = Weight;
  }
}

void Confiner::insertBarriers() {
  SmallSetVector<Instruction *, 8> Needless;
  for (Instruction *Cut : Cuts)
    for (Instruction *Beside : {Cut, Cut->getPrevNode()})
      if (Beside && isMarkerCall(Beside, Marker::SubGroupBarrier))
        Needless.insert(Beside);
  for (Instruction *Cut : Cuts)
    // Two cuts around one sub-group barrier share the barrier in its place.
    if (Instruction *Before = Cut->getPrevNode();
        !Needless.contains(Before) || !Cuts.contains(Before)) {
      IRBuilder<> B(Cut);
      createMarker(B, Marker::Barrier);
    }
  for (Instruction *I : Needless)
    I->eraseFromParent();
}

void weft::confineLockStep(Function &Kernel, const Lowering &With) {
  if (!hasSubGroupOperations(Kernel) ||
      Kernel.hasFnAttribute(IsForRareLaunches) ||
      getVariant(Kernel).SubGroupSize <
          MinRegisters * getVectorUnit(With.Machine).getWords())
    return;
  canonicalize(Kernel, With.Passes);
  isolateBarriers(Kernel);
  Confiner Places(Kernel);
  Places.cut(/*IsForward=*/true);
  Places.cut(/*IsForward=*/false);
  Places.insertBarriers();
}
