//===- Partings.cpp - Where lock step may not be enough -------------------===//

#include "weft/Analysis/Partings.h"
#include "weft/IR/Members.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/InstIterator.h"
#include <set>

using namespace llvm;
using namespace weft;

using BlockSet = SmallSetVector<const BasicBlock *, 16>;

static Function &getFunction(const Shapes &S) {
  return *S.getDominators().getRoot()->getParent();
}

/// Where the items that wait at \p N go on. Null at the end.
static const BasicBlock *getNextBlock(const Frontiers::Node &N) {
  return N.Repeats ? N.Repeats->getHeader() : N.Block;
}

/// Adds the blocks that lead to one of \p Blocks, except through \p Stops.
static void addAncestors(BlockSet &Blocks, const BlockSet &Stops) {
  for (unsigned Next = 0; Next != Blocks.size(); ++Next)
    for (const BasicBlock *Pred : predecessors(Blocks[Next]))
      if (!Stops.contains(Pred))
        Blocks.insert(Pred);
}

static BlockSet findBarrierBlocks(const Function &F) {
  BlockSet Blocks;
  for (const BasicBlock &BB : F)
    if (any_of(BB, isBarrierWithMembers))
      Blocks.insert(&BB);
  return Blocks;
}

/// Follows the items that leave \p Branch and have a barrier ahead, earliest
/// first, until all are in one place. Returns whether any met a barrier before.
static bool partsAtBarriers(const Frontiers::Node &Branch,
                            const Frontiers &Order, const BlockSet &Barriers,
                            const BlockSet &Leading) {
  std::set<unsigned> Places;
  SmallDenseSet<unsigned, 16> Seen;
  auto Reach = [&](unsigned Place) {
    if (Leading.contains(getNextBlock(Order.nodes()[Place])) &&
        Seen.insert(Place).second)
      Places.insert(Place);
  };
  for_each(Branch.Successors, Reach);
  while (Places.size() > 1) {
    const Frontiers::Node &N =
        Order.nodes()[Places.extract(Places.begin()).value()];
    if (N.Repeats)
      Reach(Order.getIndex(*N.Repeats->getHeader()));
    else if (Barriers.contains(N.Block))
      return true;
    else
      for_each(N.Successors, Reach);
  }
  return false;
}

SmallVector<Instruction *> weft::findPartingBranches(const Shapes &S) {
  BlockSet Barriers = findBarrierBlocks(getFunction(S)), Leading = Barriers;
  addAncestors(Leading, {});
  SmallVector<Instruction *> Found;
  for (const Frontiers::Node &N : S.getFrontiers().nodes())
    if (N.Diverges && partsAtBarriers(N, S.getFrontiers(), Barriers, Leading))
      Found.push_back(N.Block->getTerminator());
  return Found;
}

namespace {
class CallPartings {
public:
  explicit CallPartings(const Shapes &S)
      : S(S), F(getFunction(S)), PDT(F), Barriers(findBarrierBlocks(F)) {}

  bool isParted(const CallInst &Call);

private:
  bool namesOnlyLanesHere(const CallInst &Call) const;
  bool mayChangeByLane(const Value *Mask) const;
  const BlockSet &getBlocksBeforePartners(const CallInst &Call);

  const Shapes &S;
  Function &F;
  PostDominatorTree PDT;
  BlockSet Barriers;
  /// By the marker, and the mask if that is a constant.
  DenseMap<std::pair<const Value *, const Value *>, BlockSet> BeforePartners;
};
} // namespace

/// Whether the mask is cut from a ballot among lanes that all come to \p Call,
/// as that of `__activemask()` is.
bool CallPartings::namesOnlyLanesHere(const CallInst &Call) const {
  const BasicBlock *Here = Call.getParent();
  SmallSetVector<const Value *, 8> Supersets;
  Supersets.insert(getMembers(Call));
  for (unsigned Next = 0; Next != Supersets.size(); ++Next) {
    const auto *I = dyn_cast<Instruction>(Supersets[Next]);
    if (!I)
      continue;
    if (isa<TruncInst>(I) || I->getOpcode() == Instruction::And)
      Supersets.insert_range(I->operand_values());
    else if (isMarkerCall(I, Marker::Ballot) &&
             PDT.dominates(Here, I->getParent()) &&
             S.getLoops().getLoopFor(Here) ==
                 S.getLoops().getLoopFor(I->getParent()))
      return true;
  }
  return false;
}

/// Masks that follow from the ids alone cut the sub-group into fixed tiles.
/// With any others, lanes that are at one call may still not belong together.
bool CallPartings::mayChangeByLane(const Value *Mask) const {
  SmallSetVector<const Value *, 8> Slice;
  Slice.insert(Mask);
  for (unsigned Next = 0; Next != Slice.size(); ++Next) {
    if (S.isUniform(Slice[Next]) || getCalledMarker(Slice[Next]))
      continue;
    const auto *I = cast<Instruction>(Slice[Next]);
    if (isa<PHINode>(I) || I->mayReadFromMemory())
      return true;
    Slice.insert_range(I->operand_values());
  }
  return false;
}

/// The blocks from whose start a lane can come to a call that \p Call would
/// pair with, before it comes to a barrier.
const BlockSet &CallPartings::getBlocksBeforePartners(const CallInst &Call) {
  const auto *Mask = dyn_cast<Constant>(getMembers(Call));
  auto [Entry, IsNew] =
      BeforePartners.try_emplace({Call.getCalledOperand(), Mask});
  if (!IsNew)
    return Entry->second;
  auto IsPartner = [&](const Instruction &I) {
    return waitsForMembers(I) &&
           cast<CallInst>(I).getCalledOperand() == Call.getCalledOperand() &&
           (!Mask || getMembers(I) == Mask || !isa<Constant>(getMembers(I)));
  };
  for (const BasicBlock &BB : F)
    if (std::any_of(BB.begin(), find_if(BB, isBarrierWithMembers), IsPartner))
      Entry->second.insert(&BB);
  addAncestors(Entry->second, Barriers);
  return Entry->second;
}

bool CallPartings::isParted(const CallInst &Call) {
  if (namesOnlyLanesHere(Call))
    return false;
  if (mayChangeByLane(getMembers(Call)))
    return true;
  const Frontiers &Order = S.getFrontiers();
  return any_of(Order[*Call.getParent()].Frontier, [&](unsigned Place) {
    return getBlocksBeforePartners(Call).contains(
        getNextBlock(Order.nodes()[Place]));
  });
}

SmallVector<CallInst *> weft::findPartedCalls(const Shapes &S) {
  CallPartings Partings(S);
  SmallVector<CallInst *> Found;
  for (Instruction &I : instructions(getFunction(S)))
    if (waitsForMembers(I) && Partings.isParted(cast<CallInst>(I)))
      Found.push_back(cast<CallInst>(&I));
  return Found;
}

SmallVector<BasicBlock *>
weft::findPartedLoops(ArrayRef<BasicBlock *> SpinLoops, const Shapes &S) {
  return to_vector(make_filter_range(SpinLoops, [&](BasicBlock *Header) {
    return !S.getFrontiers().hasAllItems(*Header);
  }));
}
