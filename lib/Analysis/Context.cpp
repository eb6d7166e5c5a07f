//===- Context.cpp - Homes for values that cross a barrier ----------------===//

#include "weft/Analysis/Context.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace weft;

/// The most instructions that are redone for one value. An index may take
/// many, since keeping it would turn each access through it into a gather.
static constexpr unsigned MaxIndexChain = 48;
static constexpr unsigned MaxValueChain = 4;

namespace {
class ContextPlanner {
public:
  ContextPlanner(const Regions &All, const Shapes &S) : All(All), S(S) {
    Plan.Kept.resize(All.size());
    for (auto [Index, R] : drop_begin(enumerate(All)))
      StartsAt[&R.getEntry()] = Index;
  }
  ContextPlan run();

private:
  /// What it takes to have a value in another region.
  struct Price {
    unsigned Instructions = 0;
    unsigned Arrays = 0;
  };
  Home::Kind chooseHome(Instruction &I);
  SmallVector<unsigned> findLiveRegions(Instruction &I) const;
  void keep(Instruction &I, unsigned Region);
  void assignArrays();

  const Regions &All;
  const Shapes &S;
  DenseMap<const BasicBlock *, unsigned> StartsAt;
  DenseMap<const Value *, std::pair<Home::Kind, Price>> Choices;
  /// What is recomputed from nothing that is kept, so that it does not matter
  /// in which regions it is live. Unoptimized, each variable's address is so.
  DenseSet<const Value *> Free;
  DenseSet<std::pair<const Instruction *, unsigned>> Visited;
  ContextPlan Plan;
};
} // namespace

static bool canRedo(const Instruction &I) {
  if (std::optional<Marker> Kind = getCalledMarker(&I))
    return *Kind < Marker::Barrier;
  return !I.mayReadOrWriteMemory() && !isa<PHINode>(I) &&
         (!isa<CallBase>(I) || isa<MinMaxIntrinsic>(I));
}

/// Needs the operands' homes to have been chosen.
Home::Kind ContextPlanner::chooseHome(Instruction &I) {
  auto Choose = [&](Home::Kind Where, Price Cost) {
    Choices[&I] = {Where, Cost};
    return Where;
  };
  if (isa<AllocaInst>(I) || (getCalledMarker(&I) && canRedo(I)))
    return Choose(Home::Recomputed, {});

  Shape Of = S[&I];
  // A pointer is redone even if uniform, so that its object stays in sight. A
  // freeze need not give the same value twice.
  if (canRedo(I) && !isa<FreezeInst>(I) &&
      (!Of.isUniform() || I.getType()->isPointerTy())) {
    Price Cost = {1, 0};
    for (Value *Operand : I.operands()) {
      Price Part = Choices.lookup(Operand).second;
      Cost = {Cost.Instructions + Part.Instructions, Cost.Arrays + Part.Arrays};
    }
    bool IsIndex = !Cost.Arrays && I.getType()->isIntOrPtrTy() &&
                   (!I.isIntDivRem() || isa<Constant>(I.getOperand(1)) ||
                    any_of(Of, [](Stride Along) { return Along.Step; }));
    bool IsCheap = Cost.Arrays <= 1 && !I.isIntDivRem() &&
                   !I.getType()->isFPOrFPVectorTy() && !isa<FCmpInst>(I);
    if (Cost.Instructions <= (IsIndex                     ? MaxIndexChain
                              : isa<GetElementPtrInst>(I) ? 2 * MaxValueChain
                              : IsCheap                   ? MaxValueChain
                                                          : 0))
      return Choose(Home::Recomputed, Cost);
  }
  return Of.isUniform() ? Choose(Home::Uniform, {})
                        : Choose(Home::PerItem, {0, 1});
}

/// The regions at whose start \p I is live, or just one if it is free.
SmallVector<unsigned> ContextPlanner::findLiveRegions(Instruction &I) const {
  SmallSetVector<BasicBlock *, 8> LiveIn;
  auto Reach = [&](BasicBlock *BB) {
    if (BB != I.getParent())
      LiveIn.insert(BB);
  };
  for (Use &U : I.uses()) {
    auto *Phi = dyn_cast<PHINode>(U.getUser());
    Reach(Phi ? Phi->getIncomingBlock(U)
              : cast<Instruction>(U.getUser())->getParent());
  }
  SmallVector<unsigned> Live;
  for (unsigned Next = 0; Next != LiveIn.size(); ++Next) {
    BasicBlock *BB = LiveIn[Next];
    if (unsigned Region = StartsAt.lookup(BB)) {
      Live.push_back(Region);
      if (Free.contains(&I))
        break;
    }
    for_each(predecessors(BB), Reach);
  }
  return Live;
}

void ContextPlanner::keep(Instruction &I, unsigned Region) {
  if (!Visited.insert({&I, Region}).second)
    return;
  Home::Kind Where = Choices.at(&I).first;
  Plan.Homes.insert({&I, {Where}});
  if (Where != Home::Recomputed) {
    Plan.Kept[Region].insert(&I);
    return;
  }
  for (Value *Operand : I.operands())
    if (auto *Def = dyn_cast<Instruction>(Operand))
      keep(*Def, Region);
}

/// A phi shares with its operands where it can, which saves a copy per item.
/// The resulting sets then take the first array that is free.
void ContextPlanner::assignArrays() {
  MapVector<Value *, BitVector> Live;
  for (auto [Region, Kept] : enumerate(Plan.Kept))
    for (Instruction *I : Kept)
      if (Plan.Homes[I].Where == Home::PerItem)
        Live.try_emplace(I, All.size()).first->second.set(Region);

  IntEqClasses Sets(Live.size());
  auto GetSet = [&](Value *V) {
    return Sets.findLeader(Live.find(V) - Live.begin());
  };
  auto LiveOf = [&](unsigned Set) -> BitVector & {
    return Live.begin()[Set].second;
  };
  for (Value *V : make_first_range(Live))
    if (auto *Phi = dyn_cast<PHINode>(V))
      for (Value *Incoming : Phi->incoming_values()) {
        if (!Live.contains(Incoming))
          continue;
        unsigned A = GetSet(Phi), B = GetSet(Incoming);
        if (LiveOf(A).anyCommon(LiveOf(B)))
          continue;
        BitVector Both = LiveOf(A);
        LiveOf(Sets.join(A, B)) = Both |= LiveOf(B);
      }

  SmallVector<BitVector> InUse;
  DenseMap<unsigned, unsigned> ArrayOfSet;
  for (Value *V : make_first_range(Live)) {
    unsigned Set = GetSet(V);
    auto [Entry, IsNew] = ArrayOfSet.try_emplace(Set, 0);
    unsigned &Array = Entry->second;
    while (IsNew && Array < InUse.size() &&
           (Plan.Arrays[Array] != V->getType() ||
            InUse[Array].anyCommon(LiveOf(Set))))
      ++Array;
    if (Array == InUse.size()) {
      Plan.Arrays.push_back(V->getType());
      InUse.emplace_back();
    }
    InUse[Array] |= LiveOf(Set);
    Plan.Homes[cast<Instruction>(V)].Array = Array;
  }
}

ContextPlan ContextPlanner::run() {
  for (const Frontiers::Node &N : S.getFrontiers().nodes()) {
    if (!N.Block || All.size() == 1)
      continue;
    for (Instruction &I : *N.Block) {
      if (chooseHome(I) == Home::Recomputed &&
          all_of(I.operands(), [&](Value *Operand) {
            return !isa<Instruction>(Operand) || Free.contains(Operand);
          }))
        Free.insert(&I);
      for (unsigned Region : findLiveRegions(I))
        keep(I, Region);
    }
  }
  assignArrays();
  return std::move(Plan);
}

ContextPlan weft::planContext(const Regions &All, const Shapes &S) {
  return ContextPlanner(All, S).run();
}

void ContextPlan::print(raw_ostream &OS) const {
  for (auto &[I, At] : Homes) {
    I->printAsOperand(OS, /*PrintType=*/false);
    if (At.Where == Home::PerItem)
      OS << ": array " << At.Array << "\n";
    else
      OS << (At.Where == Home::Uniform ? ": uniform\n" : ": recomputed\n");
  }
}

bool weft::isConfinedToRegion(AllocaInst &Alloca, const Regions &All,
                              const Shapes &S) {
  if (All.size() == 1)
    return true;
  if (PointerMayBeCaptured(&Alloca, /*ReturnCaptures=*/true))
    return false;

  SmallSetVector<Instruction *, 16> Users;
  Users.insert(&Alloca);
  const Instruction *Start = nullptr;
  for (unsigned Next = 0; Next != Users.size(); ++Next) {
    if (isa<LoadInst>(Users[Next]) || !Users[Next]->getType()->isPointerTy())
      continue;
    for (User *U : Users[Next]->users()) {
      auto *Lifetime = dyn_cast<LifetimeIntrinsic>(U);
      if (!Lifetime)
        Users.insert(cast<Instruction>(U));
      else if (Lifetime->getIntrinsicID() == Intrinsic::lifetime_start)
        Start = Lifetime;
    }
  }
  Users.remove(&Alloca);

  auto Holds = [](const Region &R) {
    return [&R](Instruction *I) { return R.Blocks.contains(I->getParent()); };
  };
  auto Touched = make_filter_range(
      All, [&](const Region &R) { return any_of(Users, Holds(R)); });
  if (Touched.empty())
    return true;
  const Region &R = *Touched.begin();
  if (!hasSingleElement(Touched) || !all_of(Users, Holds(R)))
    return false;
  // A region that runs again must not find what it left the last time.
  return !S.getLoops().getLoopFor(&R.getEntry()) ||
         (Start &&
          S.getDominators().dominates(&R.getEntry(), Start->getParent()) &&
          all_of(Users, [&](Instruction *I) {
            return S.getDominators().dominates(Start, I);
          }));
}
