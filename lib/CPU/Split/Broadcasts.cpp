//===- Broadcasts.cpp - What all items read right after a barrier ---------===//
//
//   __syncthreads();
//   float largest = cells[0];
//   cells[threadIdx.x] = expf(x - largest);
//
// This is a race, but one that a GPU wins, since its warps leave a barrier
// together. Here the first item would be through before the last had started.
// So where such a read may be overwritten, another barrier goes between them.
//
//===----------------------------------------------------------------------===//

#include "weft/Analysis/Objects.h"
#include "weft/Analysis/Partings.h"
#include "weft/Analysis/Regions.h"
#include "weft/Analysis/Waiting.h"
#include "weft/CPU/Split/Passes.h"
#include "weft/IR/Members.h"
#include "weft/Transforms/Canonicalize.h"
#include "llvm/Analysis/Loads.h"
#include "llvm/Analysis/MemorySSA.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

/// The most instructions deep that an address is moved along with its load.
static constexpr unsigned MaxAddressDepth = 8;

namespace {
/// A barrier, and the reads to make for all items before any goes on.
struct Snapshot {
  CallInst *Barrier;
  SmallVector<LoadInst *> Loads;
};

class BroadcastFinder {
public:
  BroadcastFinder(Function &Kernel, FunctionAnalysisManager &FAM)
      : S(Kernel), AA(FAM.getResult<AAManager>(Kernel)),
        Memory(FAM.getResult<MemorySSAAnalysis>(Kernel).getMSSA()), PDT(Kernel),
        Spins(findSpinLoops(Kernel)), MayWait(mayWaitForOtherItems(Kernel)) {}

  void examine(CallInst &Barrier);

  Shapes S;
  SmallVector<Snapshot, 0> Snapshots;
  /// For reads that cannot move: where all items are past them.
  SmallSetVector<Instruction *, 4> Fences;

private:
  bool canMove(const Value *V, const CallInst &To, unsigned Depth) const;
  bool canSnapshot(LoadInst &Load, const CallInst &Barrier) const;
  Instruction *findFence(ArrayRef<Instruction *> Between,
                         const CallInst &Barrier) const;

  AAResults &AA;
  MemorySSA &Memory;
  PostDominatorTree PDT;
  SmallVector<BasicBlock *> Spins;
  bool MayWait;
};
} // namespace

/// What may run from \p Barrier to the next ones, in the order of lock step.
static SmallVector<Instruction *> listRegion(CallInst &Barrier,
                                             const Frontiers &Order) {
  SmallSetVector<Instruction *, 16> Starts;
  Starts.insert(Barrier.getNextNode());
  SmallVector<Instruction *> All;
  for (unsigned Next = 0; Next != Starts.size(); ++Next)
    for (Instruction *I = Starts[Next]; I && !isBarrier(I);
         I = I->getNextNode()) {
      All.push_back(I);
      if (I->isTerminator())
        for (BasicBlock *To : successors(I))
          Starts.insert(&To->front());
    }
  // What lies before the barrier runs in the next iteration.
  unsigned First = Order.getIndex(*Barrier.getParent());
  sort(All, [&](Instruction *L, Instruction *R) {
    auto Rank = [&](Instruction *I) {
      unsigned Index = Order.getIndex(*I->getParent());
      return std::pair(
          Index < First || (Index == First && I->comesBefore(&Barrier)), Index);
    };
    return Rank(L) != Rank(R) ? Rank(L) < Rank(R) : L->comesBefore(R);
  });
  return All;
}

bool BroadcastFinder::canMove(const Value *V, const CallInst &To,
                              unsigned Depth) const {
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || S.getDominators().dominates(I, &To))
    return true;
  return Depth && !I->mayReadFromMemory() && isSafeToSpeculativelyExecute(I) &&
         all_of(I->operands(), [&](const Value *Operand) {
           return canMove(Operand, To, Depth - 1);
         });
}

/// A read of one address for all items costs nothing at the barrier.
bool BroadcastFinder::canSnapshot(LoadInst &Load,
                                  const CallInst &Barrier) const {
  Value *Address = Load.getPointerOperand();
  if (!S.isUniform(Address) || !canMove(Address, Barrier, MaxAddressDepth))
    return false;
  // The first word of dynamic memory is there, whatever size the launch gives.
  bool IsThere =
      isDynamicLocalVariable(Address) ||
      isDereferenceablePointer(Address, Load.getType(), Load.getDataLayout());
  bool IsCertain = PDT.dominates(Load.getParent(), Barrier.getParent());
  if (!Load.isVolatile())
    return IsThere || IsCertain;
  return IsCertain && S.getLoops().getLoopFor(Load.getParent()) ==
                          S.getLoops().getLoopFor(Barrier.getParent());
}

/// A read of each item's own address needs a region more, so it gets one only
/// where a GPU would surely win: if a loop or a shuffle comes before the write.
Instruction *BroadcastFinder::findFence(ArrayRef<Instruction *> Between,
                                        const CallInst &Barrier) const {
  const LoopInfo &LI = S.getLoops();
  const Loop *Own = LI.getLoopFor(Barrier.getParent());
  Instruction *Fence = nullptr;
  bool IsLate = false;
  for (Instruction *I : Between) {
    // The lanes of a warp are passing values among themselves.
    if (isMarkerCall(I, Marker::SubGroupBarrier))
      return nullptr;
    const Loop *Around = LI.getLoopFor(I->getParent());
    bool IsDeeper = Around && !Around->contains(Own);
    IsLate |= IsDeeper || waitsForMembers(*I);
    if (!Fence && !IsDeeper && !isa<PHINode>(I) &&
        S.getFrontiers().hasAllLiveItems(*I->getParent()) &&
        S.getDominators().dominates(I->getParent(),
                                    Between.back()->getParent()))
      Fence = I;
  }
  return IsLate ? Fence : nullptr;
}

void BroadcastFinder::examine(CallInst &Barrier) {
  SmallVector<Instruction *> Region = listRegion(Barrier, S.getFrontiers());
  SmallPtrSet<const Value *, 8> Read;
  SmallVector<unsigned> Writes;
  for (auto [Index, I] : enumerate(Region))
    if (isa<LoadInst>(I))
      Read.insert(I->getOperand(0));
    else if (isa<StoreInst, AtomicRMWInst, AnyMemIntrinsic>(I))
      Writes.push_back(Index);

  Snapshot Early = {&Barrier, {}};
  SmallVector<std::pair<unsigned, unsigned>> Overwritten;
  for (auto [Index, I] : enumerate(Region)) {
    // What an item reads after it has waited is meant to be new.
    if (is_contained(Spins, I->getParent()))
      break;
    auto *Load = dyn_cast<LoadInst>(I);
    Value *Object = Load ? getObject(Load->getPointerOperand()) : nullptr;
    if (!Object || !isLocalVariable(Object) || Load->isAtomic())
      continue;
    auto Later = make_filter_range(
        make_range(upper_bound(Writes, Index), Writes.end()), [&](unsigned At) {
          Value *Target = getLoadStorePointerOperand(Region[At]);
          Value *Written = Target ? getObject(Target) : nullptr;
          if (Written && !isLocalVariable(Written))
            return false;
          return Target ? !AA.isNoAlias(MemoryLocation::get(Region[At]),
                                        MemoryLocation::get(Load))
                        : isModSet(AA.getModRefInfo(Region[At],
                                                    MemoryLocation::get(Load)));
        });
    if (Later.empty() || Memory.getWalker()->getClobberingMemoryAccess(Load) !=
                             Memory.getMemoryAccess(&Barrier))
      continue;
    if (canSnapshot(*Load, Barrier)) {
      Early.Loads.push_back(Load);
      continue;
    }
    // An item that puts back what it took races with no other.
    auto Foreign = find_if(Later, [&](unsigned At) {
      return !Read.contains(getLoadStorePointerOperand(Region[At]));
    });
    if (Foreign != Later.end() && !Load->isVolatile() &&
        S.getLoops().getLoopFor(Load->getParent()) ==
            S.getLoops().getLoopFor(Barrier.getParent()))
      Overwritten.emplace_back(Index, *Foreign);
  }
  if (!Early.Loads.empty())
    Snapshots.push_back(std::move(Early));

  // A barrier between taking a lock and releasing it would never open. One
  // after the last read serves the earlier ones too.
  Instruction *Fence = nullptr;
  unsigned FenceAt = 0;
  for (auto [ReadAt, WriteAt] : reverse(Overwritten)) {
    if (MayWait || (Fence && FenceAt <= WriteAt))
      continue;
    if (Instruction *Added = findFence(
            ArrayRef(Region).slice(ReadAt + 1, WriteAt - ReadAt), Barrier)) {
      Fences.insert(Fence = Added);
      FenceAt = find(Region, Fence) - Region.begin();
    }
  }
}

/// Moves \p V and what it is made of to before \p End, unless it is there.
static void moveUp(Value *V, Instruction &End, const DominatorTree &DT) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || DT.dominates(I, &End))
    return;
  for (Value *Operand : I->operands())
    moveUp(Operand, End, DT);
  I->dropUBImplyingAttrsAndMetadata();
  I->moveBefore(End.getIterator());
}

static void protect(Function &Kernel, const Lowering &With) {
  canonicalize(Kernel, With.Passes);
  SmallVector<CallInst *> Barriers = findMarkerCalls(Kernel, Marker::Barrier);
  erase_if(Barriers, [](CallInst *Call) { return !getMembers(*Call); });
  BroadcastFinder Finder(Kernel, With.Passes.getAnalyses());
  for (CallInst *Barrier : Barriers)
    Finder.examine(*Barrier);

  IRBuilder<> B(Kernel.getContext());
  for (Instruction *Fence : Finder.Fences) {
    B.SetInsertPoint(Fence);
    createMarker(B, Marker::Barrier);
  }
  // Items at different barriers must each pass as many.
  if (!Finder.Snapshots.empty() && !findPartingBranches(Finder.S).empty())
    for (CallInst *Barrier : Barriers)
      if (none_of(Finder.Snapshots,
                  [&](Snapshot &Taken) { return Taken.Barrier == Barrier; }))
        Finder.Snapshots.push_back({Barrier, {}});
  for (auto &[Barrier, Loads] : Finder.Snapshots) {
    B.SetInsertPoint(Barrier->getNextNode());
    B.SetCurrentDebugLocation(Barrier->getDebugLoc());
    CallInst *Second = createBarrierWithMembers(B);
    for (LoadInst *Load : Loads)
      moveUp(Load, *Second, Finder.S.getDominators());
  }
}

void weft::protectBroadcasts(Module &M, const Lowering &With) {
  for (Function *Kernel : getKernels(M))
    if (any_of(instructions(Kernel), isBarrierWithMembers) &&
        !getSignature(*Kernel).Checked) {
      protect(*Kernel, With);
      With.Passes.forget();
    }
}
