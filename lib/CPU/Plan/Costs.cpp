//===- Costs.cpp - What a step of some tile would take --------------------===//

#include "Costs.h"
#include "weft/Analysis/LoopWalks.h"
#include "weft/Analysis/Objects.h"
#include "weft/CPU/Plan/LanePatterns.h"
#include "weft/IR/Atomics.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace weft;

static constexpr double ScalarOp = 0.25;
static constexpr double VectorOp = 0.6;
static constexpr double Mispredict = 4;
/// A load that overlaps part of a store waits until that is in the cache.
static constexpr double FailedForwarding = 40;
static constexpr double GatherLatency = 50;
/// For a loop whose count is not a constant.
static constexpr unsigned AssumedTrips = 32;

static bool isRootOrQuotient(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return I.getOpcode() == Instruction::FDiv ||
         (Call && Call->getIntrinsicID() == Intrinsic::sqrt) ||
         (I.isIntDivRem() && !isa<Constant>(I.getOperand(1)));
}

static double getLatency(const Instruction &I, bool IsVector) {
  if (isa<PHINode, FreezeInst, BitCastInst, GetElementPtrInst>(I))
    return 0;
  if (isRootOrQuotient(I))
    return IsVector && I.isIntDivRem() ? 30 : 14;
  if (isa<LoadInst>(I))
    return IsVector ? 9 : 5;
  if (I.getType()->isFloatingPointTy() || isa<FCmpInst>(I) ||
      I.getOpcode() == Instruction::Mul)
    return isa<SelectInst>(I) ? 2 : 4;
  return !IsVector ? 1 : isa<ICmpInst>(I) ? 3 : 2;
}

static bool isUnlikely(const BasicBlock &BB) {
  const BasicBlock *Pred = BB.getSinglePredecessor();
  uint64_t Weights[2];
  if (!Pred || !isa<BranchInst>(Pred->getTerminator()) ||
      !extractBranchWeights(*Pred->getTerminator(), Weights[0], Weights[1]))
    return false;
  bool IsSecond = Pred->getTerminator()->getSuccessor(1) == &BB;
  return Weights[IsSecond] * 100 < Weights[!IsSecond];
}

CostModel::Operation CostModel::describe(Instruction &I,
                                         const AccessGroups &Groups) const {
  Shape Of = S[&I];
  Stride Lanes = Of[LaneAxis];
  Operation Op = {&I, !Of[VectorAxis].isUniform(), !Of[RowAxis].isUniform()};
  // An index with a known stride is rarely needed as a vector.
  Op.IsVector = !Lanes.isLinear() || Lanes.Bits < 32;
  Type *Ty =
      isa<StoreInst, CmpInst>(I) ? I.getOperand(0)->getType() : I.getType();
  Op.Bits = Ty->isSized() && !isa<GetElementPtrInst>(I)
                ? std::max<unsigned>(8, I.getDataLayout().getTypeSizeInBits(Ty))
                : 8;
  if (isa<LoadInst, StoreInst>(I))
    if (AccessGroup Group = Groups[I]; Group.Leader == &I) {
      const Access &A = Op.Moves.emplace(classifyAccess(I, S));
      Op.Members = Group.size();
      bool HasAllLanes = S.getFrontiers().hasAllItems(*I.getParent());
      Op.IsEven =
          HasAllLanes && (A.isProved() || !findSpacing(I, A, S).empty());
      Op.IsButterfly = findButterfly(I, A, S, Unit.Bits / 32).has_value();
      Op.IsTransposed =
          HasAllLanes && Op.Members == 1 && isAdjacentAcrossRows(I, A, S);
      Op.PieceLanes = Group.PieceLanes;
      Op.RowUnrolling = getRowUnrolling(I, A, S, Groups);
      Op.Near = findWindow(Group, A, S, Unit);
    }
  return Op;
}

CostModel::CostModel(Function &Region, const Tile &Probe,
                     const VectorUnit &Unit)
    : Unit(Unit), S(Region, Probe) {
  AccessGroups Groups(Region, S);
  DenseMap<const BasicBlock *, double> Chances;
  for (const Frontiers::Node &N : S.getFrontiers().nodes()) {
    if (!N.Block)
      continue;
    const Loop *L = S.getLoops().getLoopFor(N.Block);
    const DomTreeNode *Above = S.getDominators()[N.Block]->getIDom();
    double Chance = Chances[N.Block] =
        (Above ? Chances[Above->getBlock()] : 1) *
        (isUnlikely(*N.Block) ? 0.001 : 1);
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
      Own.Operations.emplace_back(describe(I, Groups), Chance);
  }
  if (!hasLoops())
    markFolded(Bodies[nullptr]);
  ReloadsLastStore = reloadsLastStore(Bodies[nullptr]);
  for (Body &Of : make_second_range(Bodies)) {
    measureChains(Of);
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
    if (Op.IsEven && Op.Moves->Kind == Access::Gather)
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
    if (Op.Moves && Op.Moves->Kind == Access::Contiguous && Loads.size() < 64)
      (isa<LoadInst>(Op.I) ? Loads : Stores)
          .push_back(decomposeAddress(*Op.I, *Op.Moves));
  return any_of(Stores, [&](const Sum &Store) {
    return any_of(Loads, [&](const Sum &Load) {
      uint64_t Behind = uint64_t(Store.Constant) - Load.Constant;
      return Behind && Behind < 64 && Load.hasTermsOf(Store);
    });
  });
}

/// When each value of \p Of is ready, counted from \p From, or from the start
/// if that is null. Values that do not depend on \p From are left out.
DenseMap<const Value *, double> CostModel::timeChains(const Body &Of,
                                                      const PHINode *From) {
  DenseMap<const Value *, double> Ready;
  for (auto &[Op, Chance] : Of.Operations) {
    std::optional<double> Start;
    if (!From || Op.I == From)
      Start = 0;
    if (!isa<PHINode>(Op.I) || !Of.L || Op.I->getParent() != Of.L->getHeader())
      for (const Value *Operand : Op.I->operands())
        if (auto Found = Ready.find(Operand); Found != Ready.end())
          Start = std::max(Start.value_or(0), Found->second);
    bool IsGather = Op.Moves && Op.Moves->Kind == Access::Gather && !Op.Near;
    if (Start)
      Ready[Op.I] = *Start + (Chance < 1 ? 0
                              : IsGather ? GatherLatency
                                         : getLatency(*Op.I, Op.IsVector));
  }
  return Ready;
}

void CostModel::measureChains(Body &Of) const {
  for (auto [V, Time] : timeChains(Of, nullptr))
    Of.Depth = std::max(Of.Depth, Time);
  if (!Of.L)
    return;
  unsigned Budget = 8;
  for (const PHINode &Phi : Of.L->getHeader()->phis())
    if (!S[&Phi][LaneAxis].isLinear() && Budget && Budget--)
      Of.Recurrence =
          std::max(Of.Recurrence,
                   timeChains(Of, &Phi).lookup(
                       Phi.getIncomingValueForBlock(Of.L->getLoopLatch())));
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
  return Count ? Bits / Count : 32;
}

void CostModel::measurePressure(Body &Of) const {
  // A value with one user is scheduled beside it, and hardly counts.
  DenseMap<const Value *, unsigned> Positions;
  for (auto [Position, Entry] : enumerate(Of.Operations))
    Positions[Entry.first.I] = Position;
  unsigned End = Of.Operations.size();
  std::vector<std::array<int, 4>> Changes(End + 1);
  for (auto [Position, Entry] : enumerate(Of.Operations)) {
    const Operation &Op = Entry.first;
    bool IsCarried =
        isa<PHINode>(Op.I) && Of.L && Op.I->getParent() == Of.L->getHeader();
    if (!Op.IsVector || Op.I->getType()->isIntegerTy(1) || Op.I->use_empty() ||
        (Op.I->hasOneUser() && !IsCarried))
      continue;
    unsigned Last = IsCarried ? End : Position;
    for (const User *U : Op.I->users())
      Last = std::max(Last, Positions.lookup(U));
    unsigned Class = Op.PerVector + 2 * Op.PerRow;
    Changes[Position][Class] += Op.Bits;
    Changes[Last][Class] -= Op.Bits;
  }
  std::array<int, 4> Live = {};
  for (const std::array<int, 4> &Change : Changes)
    for (unsigned Class : seq(4))
      Of.LiveBits[Class] =
          std::max<int>(Of.LiveBits[Class], Live[Class] += Change[Class]);
}

double CostModel::getScatteredCycles(const Operation &Op, const Tile &T) const {
  const Access &A = *Op.Moves;
  bool IsStore = isa<StoreInst>(Op.I);
  if (Op.Near && Op.Near->suits(T.Width)) {
    double Lookups =
        Op.Near->IsInWords ? divideCeil(Op.Members * A.Size, 4) : Op.Members;
    if (Op.Near->Table.empty())
      return 7 + 2 * Lookups;
    unsigned Native = std::min(T.Width, Unit.Bits / 32);
    return Lookups * T.Width / Native *
           (2.0 + divideCeil(Op.Near->Table.size(), Native));
  }
  if (Op.PieceLanes)
    return 2.0 * divideCeil(T.Width, Op.PieceLanes) + 2 * (Op.Members - 1);
  // This many iterations or rows share one short vector for each lane.
  unsigned Sharing =
      Op.IsTransposed && T.Rows > 1 ? T.Rows : std::max(1u, Op.RowUnrolling);
  double Lanes = T.Width * (Op.IsEven ? (IsStore ? 1 : 0.55) : 1.5);
  if (unsigned Elements = Sharing * Op.Members; Elements > 1) {
    double Words = std::max(1.0, Elements * A.Size / 4.0);
    double Shuffles = Words * std::log2(Words) * 32 * T.Width / Unit.Bits;
    return (Lanes + 0.8 * Shuffles) / Sharing;
  }
  if (Op.IsButterfly && T.Width <= Unit.Bits / 32 && Unit.Bits > 128)
    return Unit.HasMasks ? 5 : 9;
  return Op.IsEven ? Lanes : T.Width * (IsStore ? 2.2 : 2);
}

double CostModel::getAccessCycles(const Operation &Op, const Tile &T) const {
  unsigned Width = T.Width;
  const Access &A = *Op.Moves;
  bool IsStore = isa<StoreInst>(Op.I);
  double Element = IsStore ? 0.7 : 0.4;
  if (Width == 1 || !Op.IsVector || A.Kind == Access::Uniform)
    return Element * Op.Members;
  double Registers = std::max(0.5, 8.0 * A.Size * Width / Unit.Bits);
  double Whole = Registers * (IsStore ? 1.6 : 1);
  if (!Unit.HasMasks && !S.getFrontiers().hasAllItems(*Op.I->getParent())) {
    // Most loads, and all accesses to the arena, can move every lane.
    bool MovesAll = pointsIntoGroup(getLoadStorePointerOperand(Op.I)) ||
                    (!IsStore && Unit.PageBytes);
    if (A.Size >= 4 && (IsStore ? Unit.HasMaskedStores : Unit.HasMaskedLoads))
      Whole *= IsStore ? 3 : 1.5;
    else
      Whole = MovesAll ? 2 + 2 * Whole : 2.0 * Width;
  }
  if (A.Kind == Access::Contiguous)
    return Whole;
  if (A.Kind == Access::Guessed)
    return Whole + 2;
  if (A.isDense(Op.Members) || A.isLikelyDense(Op.Members)) {
    unsigned Count = A.Step / A.Size;
    return Count * (Whole + Registers * std::log2(1 + Op.Members));
  }
  return A.Kind == Access::PerLane ? 2 * Width : getScatteredCycles(Op, T);
}

double CostModel::getCycles(const Operation &Op, const Tile &T) const {
  unsigned Width = T.Width;
  const Instruction &I = *Op.I;
  if (isa<LoadInst, StoreInst>(I))
    return Op.Moves ? getAccessCycles(Op, T) : 0;
  if (isa<PHINode>(I))
    return Width > 1 && S.getFrontiers()[*I.getParent()].IsJoin ? VectorOp : 0;
  if (I.isTerminator()) {
    if (!S.getFrontiers()[*I.getParent()].Diverges)
      return I.getNumSuccessors() > 1 ? 0.5 : 0;
    return Width > 1 ? (Unit.HasMasks ? 1 : 2) : 1;
  }
  if (isa<BitCastInst, FreezeInst>(I) || getCalledMarker(&I))
    return 0;
  if (auto *RMW = dyn_cast<AtomicRMWInst>(&I)) {
    double Once = RMW->getSyncScopeID() == SyncScope::SingleThread ? 1.2
                  : isTally(*RMW)                                  ? 3
                                                                   : 10;
    return Width == 1                              ? Once
           : S.isUniform(RMW->getPointerOperand()) ? Once + 4
                                                   : Width * (Once + 0.8);
  }
  if (I.isAtomic() || (isa<CallInst>(I) && !isa<IntrinsicInst>(I)))
    return (Op.IsVector ? Width : 1) * (Width > 1 ? 24 : 20);

  double Slow = isRootOrQuotient(I) ? 10 : I.isIntDivRem() ? 5 : 1;
  if (Width == 1 || !Op.IsVector) {
    if (I.isIntDivRem() && isRootOrQuotient(I))
      return 7;
    bool IsFree = isa<GetElementPtrInst, ZExtInst, SExtInst, TruncInst>(I);
    return IsFree ? 0.05
                  : Slow * (I.getType()->isFloatingPointTy() ? 0.4 : ScalarOp);
  }
  if (I.isIntDivRem() && Op.Bits > 32) {
    if (!Unit.ConvertsLongs)
      return Width * 8;
    Slow = 14;
  }
  double Registers = double(Op.Bits) * Width / Unit.Bits;
  // A value in several registers has to be split and joined now and then.
  return Slow * VectorOp *
         (Registers > 1 ? 1.1 * Registers : std::max(0.55, Registers));
}

static unsigned getCopies(bool PerVector, bool PerRow, const Tile &T) {
  return (PerVector ? T.Vectors : 1) * (PerRow ? T.Rows : 1);
}

double CostModel::getCycles(const Body &Of, const Tile &T) const {
  double Work = 0;
  bool IsInner = T.getItems() == 1 && Vectorizable.contains(Of.L);
  for (auto &[Op, Chance] : Of.Operations) {
    if (Op.IsFolded && T.Width == 1)
      continue;
    double Cycles = getCycles(Op, T) * getCopies(Op.PerVector, Op.PerRow, T);
    // Each run of a loop starts on new cache lines, however many it then takes.
    if (Of.L && Op.Moves && Op.Moves->Kind == Access::Contiguous &&
        !pointsIntoGroup(getLoadStorePointerOperand(Op.I)))
      Cycles += 3.0 * getCopies(false, Op.PerRow, T);
    Work += Chance * Cycles;
  }
  if (IsInner)
    return Work * 2.5 * 32 / Unit.Bits;
  // The core overlaps many such short steps.
  if (T.Width == 1 && !hasLoops() && Of.Operations.size() < 64)
    return Work;

  if (T.Width > 1) {
    double Registers = 4;
    for (unsigned Class : seq(4))
      Registers += getCopies(Class & 1, Class & 2, T) *
                   double(Of.LiveBits[Class]) *
                   std::max(T.Width, Unit.Bits / 32) / Unit.Bits;
    // With few registers, even the values of the inner loop are spilled.
    double Spill = Unit.Registers > 16 ? 1 : 2.5;
    Work += Spill * std::max(0.0, Registers - Unit.Registers);
  }
  // Later runs overlap with this one as far as the core looks ahead.
  double Exposed = std::min(0.6, Of.Operations.size() / 150.0);
  double Latency = std::max(Of.Recurrence, Exposed * Of.Depth);
  // Work and latency overlap, but never perfectly.
  double Cycles = std::hypot(Work, T.Width > 1 ? Latency : Latency / 3);
  if (!Of.Diverges)
    return Cycles;
  // A step lasts until its last item leaves.
  return T.Width == 1 ? Cycles + Mispredict / 8
                      : Cycles * (1 + 0.15 * Log2_32(T.Width) +
                                  0.1 * Log2_32(T.getParts()));
}

double CostModel::getCycles(const Tile &T) const {
  double Cycles = ReloadsLastStore && T.Width > 1 ? FailedForwarding : 1;
  for (const Body &Of : make_second_range(Bodies))
    Cycles += Of.Runs * getCycles(Of, T);
  return Cycles;
}

double CostModel::getMaskingCycles(unsigned Width) const {
  double Cycles = 0;
  for (const Body &Of : make_second_range(Bodies))
    for (auto [Op, Chance] : Of.Operations)
      if (Op.IsEven && !Unit.HasMasks) {
        double Unmasked = getAccessCycles(Op, {Width});
        Op.IsEven = false;
        Cycles += Of.Runs * Chance * (getAccessCycles(Op, {Width}) - Unmasked);
      }
  return Cycles;
}

double CostModel::getSize(const Tile &T) const {
  double Size = 0;
  for (const Body &Of : make_second_range(Bodies))
    for (const Operation &Op : make_first_range(Of.Operations)) {
      double Each = 1;
      if (Op.Moves && Op.IsVector && T.Width > 1 &&
          Op.Moves->Kind > Access::Contiguous)
        Each =
            Op.Moves->Kind == Access::Strided ? 4 * Op.Members : 8 * Op.Members;
      if (T.Width > 1 && Op.IsEven && Op.Moves->Kind > Access::Contiguous &&
          !Op.Moves->isDense(Op.Members))
        Each += T.Width * (Op.RowUnrolling ? 6 : Op.IsTransposed ? 0.5 : 3);
      if (Op.Near && Op.Near->suits(T.Width) && Op.Near->Table.empty())
        Each += 24;
      Size += Each * getCopies(Op.PerVector, Op.PerRow, T);
    }
  return Size;
}
