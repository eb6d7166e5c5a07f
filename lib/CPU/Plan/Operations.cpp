//===- Operations.cpp - A region as the cost model sees it ----------------===//
//
// Its operations, how often each runs, their chains and the values that they
// keep alive. None of that depends on the tile, which Costs.cpp prices.
//
//===----------------------------------------------------------------------===//

#include "Costs.h"
#include "weft/Analysis/LoopWalks.h"
#include "weft/Analysis/Objects.h"
#include "weft/Analysis/Regions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace weft;

/// For a loop whose count is not a constant.
static constexpr unsigned AssumedTrips = 32;
/// A branch at longer odds than these is taken with this chance.
static constexpr unsigned UnlikelyOdds = 100;
static constexpr double UnlikelyChance = 0.001;
static constexpr unsigned CacheLineBytes = 64;
/// These bound the work on large bodies.
static constexpr unsigned MaxComparedLoads = 64, MaxTimedPhis = 8;

/// The vector operations in a product of 64 bits, and in one of 128.
static constexpr unsigned LongProductOps = 5, WideProductOps = 12;

WideProduct weft::getWideProductKind(const Instruction &I) {
  if (I.getOpcode() != Instruction::Mul || !I.getType()->isIntegerTy(128))
    return WideProduct::No;
  const DataLayout &DL = I.getDataLayout();
  if (all_of(I.operands(), [&](const Value *V) {
        return computeKnownBits(V, DL).countMaxActiveBits() <= 64;
      }))
    return WideProduct::Unsigned;
  return all_of(I.operands(),
                [&](const Value *V) {
                  return ComputeMaxSignificantBits(V, DL) <= 64;
                })
             ? WideProduct::Signed
             : WideProduct::No;
}

/// The factors of a wide product are extended, and its halves taken, for free.
static bool servesWideProduct(const Instruction &I) {
  if (isa<TruncInst>(I) || I.isShift())
    return I.getOperand(0)->getType()->isIntegerTy(128);
  return isa<ZExtInst, SExtInst>(I) && I.getType()->isIntegerTy(128);
}

/// A load can fill a whole register with one element.
static bool splatsLoad(const Instruction &I) {
  const Value *Whole =
      isa<InsertElementInst>(I) && I.hasOneUse() ? I.user_back() : &I;
  return isa<ShuffleVectorInst>(Whole) &&
         isa_and_nonnull<LoadInst>(getSplatValue(Whole));
}

/// The code generator makes one instruction of the chain that `shuffle`
/// becomes.
static bool picksByIndex(const Instruction &I) {
  using namespace PatternMatch;
  auto IsPick = [](const Value *V) {
    return match(V, m_ExtractElt(m_Value(), m_Unless(m_Constant())));
  };
  if (isa<InsertElementInst>(I))
    return IsPick(I.getOperand(1)) && !isa<Constant>(I.getOperand(0));
  return isa<ExtractElementInst>(I) && I.hasOneUse() &&
         (IsPick(&I) ? isa<InsertElementInst>(I.user_back())
                     : IsPick(I.user_back()));
}

static bool isLongProduct(const Instruction &I) {
  return I.getOpcode() == Instruction::Mul && I.getType()->isIntegerTy(64) &&
         any_of(I.operands(), [&](const Value *V) {
           return ComputeMaxSignificantBits(V, I.getDataLayout()) > 33;
         });
}

static bool isUnlikely(const BasicBlock &BB) {
  const BasicBlock *Pred = BB.getSinglePredecessor();
  uint64_t Weights[2];
  if (!Pred || !isa<BranchInst>(Pred->getTerminator()) ||
      !extractBranchWeights(*Pred->getTerminator(), Weights[0], Weights[1]))
    return false;
  bool IsSecond = Pred->getTerminator()->getSuccessor(1) == &BB;
  return Weights[IsSecond] * UnlikelyOdds < Weights[!IsSecond];
}

CostModel::Operation CostModel::describe(Instruction &I,
                                         const AccessGroups &Groups) {
  Shape Of = S[&I];
  Stride Lanes = Of[LaneAxis];
  Operation Op = {&I, !Of[VectorAxis].isUniform(), !Of[RowAxis].isUniform()};
  // An index with a known stride is rarely needed as a vector.
  Op.IsVector = !Lanes.isLinear() || Lanes.Bits < CHAR_BIT * sizeof(int32_t);
  Type *Ty =
      isa<StoreInst, CmpInst>(I) ? I.getOperand(0)->getType() : I.getType();
  Op.Bits = Ty->isSized() && !isa<GetElementPtrInst>(I)
                ? I.getDataLayout().getTypeStoreSizeInBits(Ty).getFixedValue()
                : CHAR_BIT;
  if (Ty->isIntegerTy(128))
    Op.Bits /= 2;
  Op.IsOwnVector = Ty->isVectorTy() || isa<ExtractElementInst>(I);
  if (isLongProduct(I))
    Op.VectorOps = LongProductOps;
  else if (getWideProductKind(I) != WideProduct::No)
    Op.VectorOps = WideProductOps;
  else if (servesWideProduct(I) || splatsLoad(I) || picksByIndex(I))
    Op.VectorOps = 0;
  if (isa<LoadInst, StoreInst>(I) && Groups[I].Leader == &I)
    Op.Site = &Sites.emplace_back(I, S, Groups, Unit);
  return Op;
}

CostModel::CostModel(Function &Region, const Tile &Probe,
                     const VectorUnit &Unit)
    : Unit(Unit), Costs(*Unit.Costs), S(Region, Probe) {
  AccessGroups Groups(Region, S);
  DenseMap<const BasicBlock *, double> Chances;
  for (const Frontiers::Node &N : S.getFrontiers().nodes()) {
    if (!N.Block)
      continue;
    const Loop *L = S.getLoops().getLoopFor(N.Block);
    const DomTreeNode *Above = S.getDominators()[N.Block]->getIDom();
    double Chance = Chances[N.Block] =
        (Above ? Chances[Above->getBlock()] : 1) *
        (isUnlikely(*N.Block) ? UnlikelyChance : 1);
    if (L && L->getHeader() == N.Block) {
      double Runs = Bodies[L->getParentLoop()].Runs *
                    getConstantTrips(*L).value_or(AssumedTrips);
      Bodies[L].L = L;
      Bodies[L].Runs = Runs;
      if (walksContiguously(*L, S.getVariant(), Unit.HasMasks))
        Vectorizable.insert(L);
    }
    Body &Own = Bodies[L];
    Own.Diverges |= N.Diverges && L && L->isLoopExiting(N.Block);
    for (Instruction &I : *N.Block)
      Own.HasOwnVectors |=
          Own.Operations.emplace_back(describe(I, Groups), Chance)
              .first.IsOwnVector;
  }
  HasMixedRegions =
      any_of(Region, [](BasicBlock &BB) { return hasBarrier(&BB); }) &&
      any_of(make_second_range(Bodies),
             [](const Body &Of) { return Of.HasOwnVectors; });
  if (!hasLoops())
    markFolded(Bodies[nullptr]);
  ReloadsLastStore = reloadsLastStore(Bodies[nullptr]);
  for (Body &Of : make_second_range(Bodies)) {
    markStreams(Of);
    Of.Timing = {measureChains(Of, false), measureChains(Of, true)};
    measurePressure(Of);
  }
}

/// A loop over single items hoists what they share, keeps commits in registers,
/// and finds an evenly spaced address with one addition.
void CostModel::markFolded(Body &Of) const {
  SmallPtrSet<const Value *, 16> Indices, Even;
  for (Operation &Op : make_first_range(reverse(Of.Operations))) {
    auto IsAddressUse = [&](const User *U) {
      return Indices.contains(U) ||
             (Even.contains(U) && getLoadStorePointerOperand(U) == Op.I);
    };
    if (Op.Site && !Op.Site->IsInBranch && !Op.Site->Spacing.empty())
      Even.insert(Op.I);
    else if (isa<BinaryOperator, CastInst, GetElementPtrInst>(Op.I) &&
             all_of(Op.I->users(), IsAddressUse))
      Indices.insert(Op.I);
    Op.IsFolded = Indices.contains(Op.I) || isCommit(*Op.I) ||
                  (S.isUniform(Op.I) && !Op.I->mayHaveSideEffects());
  }
}

/// Whether a step loads a vector that overlaps one that the step before stored,
/// as an update in place from `a[i - 1]` does.
bool CostModel::reloadsLastStore(const Body &Of) {
  SmallVector<Sum> Loads, Stores;
  for (const Operation &Op : make_first_range(Of.Operations))
    if (Op.Site && Op.Site->Lanes.Kind == Access::Contiguous &&
        Loads.size() < MaxComparedLoads)
      (isa<LoadInst>(Op.I) ? Loads : Stores)
          .push_back(decomposeAddress(*Op.I, Op.Site->Lanes));
  return any_of(Stores, [&](const Sum &Store) {
    return any_of(Loads, [&](const Sum &Load) {
      uint64_t Behind = uint64_t(Store.Constant) - Load.Constant;
      return Behind && Behind < CacheLineBytes && Load.hasTermsOf(Store);
    });
  });
}

/// Accesses whose addresses differ by less than a line share their lines.
void CostModel::markStreams(Body &Of) {
  SmallVector<Sum> Streams;
  for (Operation &Op : make_first_range(Of.Operations)) {
    if (!Of.L || !Op.Site || Op.Site->Lanes.Kind != Access::Contiguous ||
        pointsIntoGroup(getLoadStorePointerOperand(Op.I)))
      continue;
    Sum Address = decomposeAddress(*Op.I, Op.Site->Lanes);
    Op.StartsLines = none_of(Streams, [&](const Sum &Other) {
      return AbsoluteValue(int64_t(uint64_t(Address.Constant) -
                                   Other.Constant)) < CacheLineBytes &&
             Address.hasTermsOf(Other);
    });
    if (Op.StartsLines && Streams.size() < MaxComparedLoads)
      Streams.push_back(Address);
  }
}

double CostModel::countOrderedAccesses() const {
  double Count = 0;
  for (const Body &Of : make_second_range(Bodies))
    for (auto &[Op, Chance] : Of.Operations)
      if (Op.Site && Op.Site->Lanes.Step &&
          AbsoluteValue(Op.Site->Lanes.Step) <=
              Op.Site->Group.size() * Op.Site->Lanes.Size &&
          !getStorageKind(
              getUnderlyingObject(getLoadStorePointerOperand(Op.I))))
        Count += Of.Runs * Chance;
  return Count;
}

unsigned CostModel::countFarAccesses() const {
  return count_if(
      make_first_range(Bodies.find(nullptr)->second.Operations),
      [](const Operation &Op) {
        return Op.Site && !pointsIntoGroup(getLoadStorePointerOperand(Op.I)) &&
               (!Op.Site->Spacing.empty() ||
                AbsoluteValue(Op.Site->Lanes.Step) >= CacheLineBytes);
      });
}

unsigned CostModel::countRowWalks() const {
  unsigned Most = 0;
  for (const Body &Of : make_second_range(Bodies))
    Most = std::max<unsigned>(
        Most,
        count_if(make_first_range(Of.Operations), [](const Operation &Op) {
          return Op.Site && Op.Site->RowUnrolling && Op.PerVector;
        }));
  return Most;
}

/// When each value of \p Of is ready, counted from \p From, or from the start
/// if that is null. Values that do not depend on \p From are left out.
DenseMap<const Value *, double> CostModel::timeChains(const Body &Of,
                                                      const PHINode *From,
                                                      bool HasLanes) const {
  DenseMap<const Value *, double> Ready;
  for (auto &[Op, Chance] : Of.Operations) {
    std::optional<double> Start;
    if (!From || Op.I == From)
      Start = 0;
    if (!isa<PHINode>(Op.I) || !Of.L || Op.I->getParent() != Of.L->getHeader())
      for (const Value *Operand : Op.I->operands())
        if (auto Found = Ready.find(Operand); Found != Ready.end())
          Start = std::max(Start.value_or(0), Found->second);
    if (Start)
      Ready[Op.I] = *Start + (Chance < 1 ? 0 : getLatency(Op, HasLanes));
  }
  return Ready;
}

CostModel::Chains CostModel::measureChains(const Body &Of,
                                           bool HasLanes) const {
  Chains Longest;
  for (auto [V, Time] : timeChains(Of, nullptr, HasLanes))
    Longest.Depth = std::max(Longest.Depth, Time);
  if (!Of.L)
    return Longest;
  auto Carried = filter_to_vector(
      make_pointer_range(Of.L->getHeader()->phis()), [&](const PHINode *Phi) {
        return !S[Phi][LaneAxis].isLinear() || !Phi->getType()->isIntOrPtrTy();
      });
  for (const PHINode *Phi : ArrayRef(Carried).take_front(MaxTimedPhis))
    Longest.Recurrence = std::max(
        Longest.Recurrence,
        timeChains(Of, Phi, HasLanes)
            .lookup(Phi->getIncomingValueForBlock(Of.L->getLoopLatch())));
  return Longest;
}

/// A conversion to a byte is a conversion to a word, a freeze and a truncation.
/// Only the last counts.
static bool precedesTruncation(const Instruction &I) {
  return isa<FPToSIInst, FreezeInst>(I) && I.hasOneUse() &&
         (isa<FreezeInst>(I) ? isa<TruncInst>(I.user_back())
                             : isa<FreezeInst>(I.user_back()) &&
                                   precedesTruncation(*I.user_back()));
}

double CostModel::getMeanBits() const {
  double Bits = 0, Count = 0;
  for (const Body &Of : make_second_range(Bodies))
    for (auto &[Op, Chance] : Of.Operations)
      if (Op.IsVector && !isa<PHINode, GetElementPtrInst>(Op.I) &&
          !precedesTruncation(*Op.I) && !Op.I->isTerminator() &&
          !Op.I->getType()->isIntegerTy(1)) {
        Bits += Of.Runs * Chance * Op.Bits;
        Count += Of.Runs * Chance;
      }
  return Count ? Bits / Count : CHAR_BIT * sizeof(int32_t);
}

void CostModel::measurePressure(Body &Of) const {
  DenseMap<const Value *, unsigned> Positions;
  for (auto [Position, Entry] : enumerate(Of.Operations))
    Positions[Entry.first.I] = Position;
  unsigned End = Of.Operations.size();
  auto FindPeaks = [&](function_ref<unsigned(const Operation &)> Weigh) {
    std::vector<std::array<unsigned, NumSharings>> Changes(End + 1);
    for (auto [Position, Op] : enumerate(make_first_range(Of.Operations))) {
      bool IsCarried =
          isa<PHINode>(Op.I) && Of.L && Op.I->getParent() == Of.L->getHeader();
      // A value with one user is scheduled beside it, and hardly counts.
      if (Op.I->getType()->isIntegerTy(1) || Op.I->use_empty() ||
          (Op.I->hasOneUser() && !IsCarried) || !Op.VectorOps)
        continue;
      unsigned Last = IsCarried ? End : Position;
      for (const User *U : Op.I->users())
        Last = std::max(Last, Positions.lookup(U));
      unsigned Class = Op.PerVector + 2 * Op.PerRow;
      Changes[Position][Class] += Weigh(Op);
      Changes[Last][Class] -= Weigh(Op);
    }
    std::array<unsigned, NumSharings> Live = {}, Peaks = {};
    for (const std::array<unsigned, NumSharings> &Change : Changes)
      for (unsigned Class : seq(NumSharings))
        Peaks[Class] = std::max(Peaks[Class], Live[Class] += Change[Class]);
    return Peaks;
  };
  Of.LiveBits =
      FindPeaks([](const Operation &Op) { return Op.IsVector * Op.Bits; });
  Of.LiveVectors = FindPeaks([](const Operation &Op) { return Op.IsVector; });
  for (bool IsInteger : {true, false})
    Of.LiveValues[!IsInteger] = FindPeaks([&](const Operation &Op) {
      return Op.I->getType()->isIntOrPtrTy() == IsInteger
                 ? divideCeil(Op.Bits, Unit.Bits)
                 : 0;
    });
}
