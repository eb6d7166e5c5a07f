//===- Costs.cpp - What a step of some tile would take --------------------===//

#include "Costs.h"
#include "weft/Analysis/Objects.h"
#include "weft/IR/Atomics.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace weft;

// What the model assumes of programs. What it assumes of cores is in CoreCosts.

/// A divergent loop lasts until its last item leaves. Each doubling of the
/// lanes, or of the parts, makes that so much longer.
static constexpr double LongerWithLanes = 0.15, LongerWithParts = 0.1;
/// LLVM's vectorizer gains this many times less than the lanes promise, for its
/// tests and remainders.
static constexpr double InnerVectorLoss = 2.5;
/// For constants and values that live briefly.
static constexpr unsigned SpareRegisters = 4;
/// The share of a body's longest chain that no later run hides is at most this.
static constexpr double MaxExposedShare = 0.6;
/// The core overlaps this many scalar items, and all of those that are shorter
/// than ShortItemSize instructions.
static constexpr double OverlappedItems = 1.5;
static constexpr unsigned ShortItemSize = 64;
/// It does not see the next item from a loop that runs more often than this,
/// or whose end it cannot predict.
static constexpr unsigned OverlappedTrips = 32;

static bool isRootOrQuotient(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return I.getOpcode() == Instruction::FDiv ||
         (Call && Call->getIntrinsicID() == Intrinsic::sqrt) ||
         (I.isIntDivRem() && !isa<Constant>(I.getOperand(1)));
}

double CostModel::getLatency(const Operation &Op, bool HasLanes) const {
  const Instruction &I = *Op.I;
  bool IsVector = HasLanes && Op.IsVector;
  if (isa<PHINode, FreezeInst, BitCastInst, GetElementPtrInst>(I))
    return 0;
  if (IsVector && Op.Site && Op.Site->Lanes.Kind == Access::Gather &&
      !Op.Site->Near)
    return Costs.GatherLatency;
  if (Op.Site && Op.Site->Lanes.Kind == Access::Gather && !Op.Site->Near &&
      !Op.Site->isEvenlySpaced() &&
      !pointsIntoGroup(getLoadStorePointerOperand(Op.I)))
    return Costs.LookupLatency;
  if (isRootOrQuotient(I))
    return IsVector && I.isIntDivRem() ? Costs.VectorDivisionLatency
                                       : Costs.RootOrQuotientLatency;
  if (isa<LoadInst>(I))
    return IsVector ? Costs.VectorLoadLatency : Costs.ScalarLoadLatency;
  if (I.getOpcode() == Instruction::Mul)
    return Costs.MultiplyLatency + (IsVector ? Op.VectorOps - 1 : 0);
  if (isa<ShuffleVectorInst, InsertElementInst, ExtractElementInst>(I))
    return Costs.ScalarLatency;
  if (I.getType()->isFPOrFPVectorTy() || isa<FCmpInst>(I))
    return isa<SelectInst>(I) ? Costs.VectorLatency : Costs.FloatLatency;
  return !IsVector          ? Costs.ScalarLatency
         : isa<ICmpInst>(I) ? Costs.MaskLatency
                            : Costs.VectorLatency;
}
double CostModel::getUpdateCycles(const AtomicRMWInst &RMW,
                                  unsigned Width) const {
  double Once = RMW.getSyncScopeID() == SyncScope::SingleThread
                    ? Costs.OwnUpdate
                : isPrivatized(RMW) ? Costs.PrivatizedUpdate
                                    : Costs.LockedUpdate;
  if (Width == 1)
    return Once;
  if (S.isUniform(RMW.getPointerOperand()))
    return Once + Costs.CombineLanes;
  bool IsMasked = !S.getFrontiers().hasAllItems(*RMW.getParent());
  double Lane =
      IsMasked || isPrivatized(RMW) ? Costs.LoopedLane : Costs.ExtractLane;
  return Width * (Once + Lane) + IsMasked * Costs.LaneLoop;
}

double CostModel::getArithmeticCycles(const Operation &Op,
                                      unsigned Width) const {
  const Instruction &I = *Op.I;
  double Factor = isRootOrQuotient(I) ? Costs.RootOrQuotientFactor
                  : I.isIntDivRem()   ? Costs.ConstantDivisorFactor
                                      : 1;
  if (Op.IsOwnVector)
    return Factor * Op.VectorOps * Costs.ScalarFloatOp *
           divideCeil(Op.Bits, Unit.Bits);
  if (Width == 1 || !Op.IsVector) {
    if (Op.VectorOps > 1)
      return Costs.LongMultiply;
    if (I.isIntDivRem() && isRootOrQuotient(I))
      return Costs.ScalarDivision;
    if (isa<GetElementPtrInst, ZExtInst, SExtInst, TruncInst>(I))
      return Costs.AddressOp;
    return Factor * (I.getType()->isFloatingPointTy() ? Costs.ScalarFloatOp
                                                      : Costs.ScalarOp);
  }
  if (I.isIntDivRem() && Op.Bits > CHAR_BIT * sizeof(int32_t)) {
    if (!Unit.ConvertsLongs)
      return Width * Costs.LaneDivision;
    Factor = Costs.LongDivisionFactor;
  }
  double Registers = double(Op.Bits) * Width / Unit.Bits;
  return Factor * Op.VectorOps * Costs.VectorOp *
         (Registers > 1 ? Costs.SplitVectorFactor * Registers
                        : std::max(Costs.ShortVectorShare, Registers));
}

double CostModel::getCycles(const Operation &Op, const RegionPlan &Plan,
                            bool IsMasked) const {
  unsigned Width = Plan.Step.Width;
  const Instruction &I = *Op.I;
  const Frontiers::Node &Block = S.getFrontiers()[*I.getParent()];
  if (Op.Site && Width > 1 && Op.IsVector)
    return Plan.planAccess(*Op.Site, IsMasked).getCycles();
  if (Op.Site)
    return Op.Site->Group.size() * divideCeil(Op.Bits, Unit.Bits) *
           (Op.Site->isLoad() ? Costs.ScalarLoad : Costs.ScalarStore);
  if (isa<PHINode>(I))
    return Width > 1 && Block.IsJoin ? Costs.VectorOp : 0;
  if (I.isTerminator() && Block.Diverges)
    return Width > 1 ? Costs.MaskSplit : Costs.UnevenBranch;
  if (I.isTerminator())
    return I.getNumSuccessors() > 1 ? Costs.Branch : 0;
  // The leader of a group has paid for its other members.
  if (isa<LoadInst, StoreInst, BitCastInst, FreezeInst>(I) ||
      getCalledMarker(&I))
    return 0;
  if (auto *RMW = dyn_cast<AtomicRMWInst>(&I))
    return getUpdateCycles(*RMW, Width);
  if (I.isAtomic() || (isa<CallInst>(I) && !isa<IntrinsicInst>(I)))
    return (Op.IsVector ? Width : 1) *
           (Width > 1 ? Costs.LaneCall : Costs.Call);
  return getArithmeticCycles(Op, Width);
}

static unsigned getCopies(bool PerVector, bool PerRow, const Tile &T) {
  return (PerVector ? T.Vectors : 1) * (PerRow ? T.Rows : 1);
}

double CostModel::getSpillCycles(const Body &Of, const Tile &T) const {
  auto CountLacking = [&](ArrayRef<unsigned> Live, double RegistersEach) {
    double Registers = SpareRegisters;
    for (unsigned Class : seq(NumSharings))
      Registers +=
          getCopies(Class & 1, Class & 2, T) * Live[Class] * RegistersEach;
    return std::max(0.0, Registers - Unit.Registers);
  };
  if (T.Width == 1)
    return Costs.ScalarSpill * (CountLacking(Of.LiveValues[0], 1) +
                                CountLacking(Of.LiveValues[1], 1));
  return Costs.Spill *
         std::max(CountLacking(Of.LiveBits, double(T.Width) / Unit.Bits),
                  CountLacking(Of.LiveVectors, 1));
}

bool CostModel::spillsInLoop(const Tile &T) const {
  return any_of(make_second_range(Bodies),
                [&](const Body &Of) { return Of.L && getSpillCycles(Of, T); });
}

double CostModel::getCycles(const Body &Of, const RegionPlan &Plan,
                            bool IsMasked) const {
  const Tile &T = Plan.Step;
  double Work = 0;
  for (auto &[Op, Chance] : Of.Operations) {
    if (Op.IsFolded && T.Width == 1)
      continue;
    double Cycles =
        getCycles(Op, Plan, IsMasked) * getCopies(Op.PerVector, Op.PerRow, T);
    if (Op.StartsLines)
      Cycles += Costs.NewLines * getCopies(false, Op.PerRow, T);
    Work += Chance * Cycles;
  }
  if ((T.getItems() == 1 && Vectorizable.contains(Of.L)) ||
      (HasMixedRegions && !Of.HasOwnVectors))
    return Work * InnerVectorLoss / Unit.getWords();
  if (T.Width == 1 && !hasLoops() && Of.Operations.size() < ShortItemSize)
    return Work;

  Work += getSpillCycles(Of, T);
  // Later runs overlap with this one as far as the core looks ahead.
  double Exposed =
      std::min(MaxExposedShare, Of.Operations.size() / Costs.LookAhead);
  auto [Depth, Recurrence] = Of.Timing[T.Width > 1];
  double Latency = std::max(Recurrence, Exposed * Depth);
  if (T.Width == 1)
    Latency =
        std::max(Of.Runs > OverlappedTrips || Of.Diverges ? Recurrence : 0,
                 Latency / OverlappedItems);
  // Work and latency overlap, but never perfectly.
  double Cycles = std::hypot(Work, Latency);
  if (!Of.Diverges)
    return Cycles;
  return T.Width == 1 ? Cycles + Costs.UnevenLoop
                      : Cycles * (1 + LongerWithLanes * Log2_32(T.Width) +
                                  LongerWithParts * Log2_32(T.getParts()));
}

double CostModel::getCycles(const RegionPlan &Plan, bool IsMasked) const {
  double Cycles =
      ReloadsLastStore && Plan.Step.Width > 1 ? Costs.FailedForwarding : 1;
  for (const Body &Of : make_second_range(Bodies))
    Cycles += Of.Runs * getCycles(Of, Plan, IsMasked);
  return Cycles;
}

double CostModel::getSize(const RegionPlan &Plan) const {
  double Size = 0;
  for (const Body &Of : make_second_range(Bodies))
    for (const Operation &Op : make_first_range(Of.Operations)) {
      bool IsWidened = Op.Site && Op.IsVector && Plan.Step.Width > 1;
      Size += (IsWidened
                   ? Plan.planAccess(*Op.Site, /*IsStepMasked=*/false).getSize()
                   : 1) *
              getCopies(Op.PerVector, Op.PerRow, Plan.Step);
    }
  return Size;
}
