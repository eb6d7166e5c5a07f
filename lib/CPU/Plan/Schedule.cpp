//===- Schedule.cpp - How a region's items are run ------------------------===//
//
// Tries every tile that fits the box, along every dimension, and takes the one
// with the fewest cycles per item. A larger tile has to be clearly better,
// because it costs compile time and instruction cache.
//
//===----------------------------------------------------------------------===//

#include "weft/CPU/Plan/Schedule.h"
#include "Costs.h"
#include "weft/Analysis/Waiting.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

/// A tile of several parts is not made larger than this many instructions.
static constexpr double MaxJammedSize = 1200;
static constexpr unsigned MaxParts = 16;
/// The private arrays of several parts should stay in the first-level cache,
/// and those of one vector should not take much memory.
static constexpr uint64_t MaxJammedPrivateBytes = 48 << 10;
static constexpr uint64_t MaxPrivateBytes = 16 << 20;

/// A block's mask may be live through all the blocks before it, so building the
/// masks takes quadratic time. Most of them would be empty anyway.
static constexpr size_t MaxVectorBlocks = 1200;
static constexpr size_t MaxVectorInstructions = 200'000;

static std::array<bool, 3> findNeededLoops(Function &Region, const Variant &V) {
  std::array<bool, 3> Needed = {};
  for (Instruction &I : instructions(Region)) {
    std::optional<Marker> Kind = getCalledMarker(&I);
    if (Kind && isItemId(*Kind))
      Needed[getDimension(cast<CallInst>(I))] = true;
    else if (isPerItemOperation(I) || Kind == Marker::Slot ||
             (Kind && isSubGroupOperation(*Kind)))
      Needed.fill(true);
  }
  for (unsigned Dim : seq(3))
    Needed[Dim] &= V.getMaxExtent(Dim) > 1;
  return Needed;
}

static bool usesId(Function &Region, unsigned Dim) {
  return any_of(instructions(Region), [&](Instruction &I) {
    std::optional<Marker> Kind = getCalledMarker(&I);
    return Kind && isItemId(*Kind) && getDimension(cast<CallInst>(I)) == Dim;
  });
}

namespace {
class TileSearch {
public:
  TileSearch(Function &Region, const VectorUnit &Unit, Size3 Extents,
             Size3 LooseEnds)
      : Region(Region), Unit(Unit), Extents(Extents), LooseEnds(LooseEnds),
        MayJam(!getVariant(Region).Fallback) {
    for (GlobalVariable *GV : getLocalVariables(Region))
      if (getStorageKind(GV) == Storage::PerBox)
        PrivateBytes +=
            GV->getDataLayout().getTypeAllocSize(GV->getValueType());
  }

  void tryDimensions(unsigned LaneDim, unsigned RowDim, unsigned ForcedWidth);
  Schedule Best;

private:
  void consider(const CostModel &Costs, const CostModel &OfOneRow, Tile T);

  Function &Region;
  const VectorUnit &Unit;
  Size3 Extents, LooseEnds;
  bool MayJam;
  uint64_t PrivateBytes = 0;
  double Least = HUGE_VAL;
};
} // namespace

static StringRef giveReason(const Tile &T, const CostModel &Costs) {
  if (T.Width == 1 && T.getParts() == 1)
    return Costs.hasVectorizableLoop()
               ? "each item's own loop is contiguous, and is vectorized instead"
               : "vectors would spend their time on gathers or idle lanes";
  if (T.Rows > 1)
    return "the rows share work";
  return T.Vectors > 1 ? "several vectors hide each other's latency"
                       : "one vector keeps the core busy";
}

void TileSearch::consider(const CostModel &Costs, const CostModel &OfOneRow,
                          Tile T) {
  unsigned Columns = Extents[T.LaneDim], Rows = Extents[T.RowDim];
  unsigned Span = T.Width * T.Vectors;
  double Size = Costs.getSize(T);
  if (T.getParts() > 1 &&
      (!MayJam || Span > Columns || T.Rows > Rows || T.getParts() > MaxParts ||
       T.getItems() * PrivateBytes > MaxJammedPrivateBytes ||
       Size > MaxJammedSize ||
       (T.Width == 1 && (Costs.hasDivergence() || !Costs.hasLoops()))))
    return;

  unsigned Whole = Columns / Span * (Rows / T.Rows);
  unsigned Edges = divideCeil(Columns, T.Width) * Rows - Whole * T.getParts();
  double Cycles = Whole * Costs.getCycles(T) +
                  Edges * (OfOneRow.getCycles(T.getSingle()) + 2);
  if (LooseEnds[T.LaneDim] && T.Width > 1)
    Cycles += LooseEnds[T.LaneDim] * Rows * OfOneRow.getMaskingCycles(T.Width);
  // Without a loop, the core overlaps one step with the next by itself. Short
  // vectors leave more of the time to the item loop's own instructions.
  double PerDoubling = Costs.hasLoops() || Size > 64 * T.getParts() ? 0.04
                       : Unit.Bits < 512                            ? 0.08
                                                                    : 0.2;
  Cycles *= (1 + PerDoubling * Log2_32(T.getParts())) *
            (1 + Size / MaxJammedSize / 8) / (double(Columns) * Rows);
  // Neighbours in x are mostly neighbours in memory too.
  if (T.LaneDim)
    Cycles *= 1.3;
  if (Cycles < Least) {
    Least = Cycles;
    Best.Step = T;
    Best.Reason = giveReason(T, Costs);
    Best.VectorizeInside = T.getItems() == 1 && Costs.hasVectorizableLoop();
  }
}

void TileSearch::tryDimensions(unsigned LaneDim, unsigned RowDim,
                               unsigned ForcedWidth) {
  unsigned Usual =
      std::min<unsigned>(Unit.Bits / 32, bit_ceil(Extents[LaneDim]));
  Tile Probe = {ForcedWidth ? ForcedWidth : std::max(2u, Usual), 2, 1, LaneDim,
                RowDim};
  CostModel OneRow(Region, Probe, Unit);
  std::optional<CostModel> Rows;
  Probe.Rows = 2;
  if (MayJam && Extents[RowDim] > 1)
    Rows.emplace(Region, Probe, Unit);

  // Several vectors are better than one that takes several registers.
  double Widest =
      std::max(Unit.Bits / 32.0, 1.5 * Unit.Bits / OneRow.getMeanBits());
  Widest = std::clamp(double(MaxPrivateBytes) / double(PrivateBytes + 1), 1.0,
                      Widest);
  for (unsigned Width = 1; Width <= 64; Width *= 2) {
    if (ForcedWidth ? Width != ForcedWidth : Width == 2 || Width > Widest)
      continue;
    for (unsigned Vectors : {1, 2, 4, 8})
      for (unsigned Count : {1, 2, 4, 8, 16})
        if (Count == 1 || Rows)
          consider(Count == 1 ? OneRow : *Rows, OneRow,
                   {Width, Vectors, Count, LaneDim, RowDim});
  }
}

static Schedule choose(Function &Region, const VectorUnit &Unit,
                       unsigned ForcedWidth, const ExpectedItems &Items) {
  Variant V = getVariant(Region);
  std::array<bool, 3> Loops = findNeededLoops(Region, V);
  if (needsLockStep(Region))
    return {{V.SubGroupSize}, Loops, "its sub-groups run in lock step"};
  if (!is_contained(Loops, true))
    return {{}, Loops, "all items do the same"};
  if (mayWaitForOtherItems(Region) ||
      !findMarkerCalls(Region, Marker::Spin).empty())
    return {{}, Loops, "a loop may wait for another item"};
  if (Region.size() > MaxVectorBlocks ||
      Region.getInstructionCount() > MaxVectorInstructions)
    return {{}, Loops, "it is too large to vectorize in reasonable time"};
  if (ForcedWidth == 1)
    return {{}, Loops, "the width was forced"};

  // Where the box is not known, assume the usual ones.
  bool IsFlat = !usesId(Region, 1) && !usesId(Region, 2);
  Size3 UsualMerged =
      V.has(WEFT_FACT_NARROW) ? Size3{1, 256, 16} : Size3{1024, 16, 16};
  Size3 Extents, Usual = {IsFlat ? 128u : 16u, IsFlat ? 1u : 16u, 2};
  for (unsigned Dim : seq(3)) {
    Extents[Dim] = V.Merged[Dim] ? UsualMerged[Dim]
                   : V.LocalSize ? V.getMaxExtent(Dim)
                                 : Usual[Dim];
    Extents[Dim] = Loops[Dim] ? std::min(Extents[Dim], Items.AtMost[Dim]) : 1;
  }

  TileSearch Search(Region, Unit, Extents, Items.LooseEnds);
  unsigned First = find(Loops, true) - Loops.begin();
  for (unsigned Dim : seq(3)) {
    if (Dim != First && (!Loops[Dim] || !usesId(Region, Dim) || V.Fallback))
      continue;
    unsigned Other = Dim ? 0 : 1, Last = 3 - Dim - Other;
    Search.tryDimensions(Dim, Loops[Other] || !Loops[Last] ? Other : Last,
                         ForcedWidth);
  }
  Search.Best.Loops = Loops;
  if (ForcedWidth)
    Search.Best.Reason = "the width was forced";
  return Search.Best;
}

Schedule weft::chooseSchedule(Function &Region, const VectorUnit &Unit,
                              unsigned ForcedWidth,
                              const ExpectedItems &Items) {
  Schedule Chosen = choose(Region, Unit, ForcedWidth, Items);
  Chosen.Unit = Unit;
  return Chosen;
}

void Schedule::print(raw_ostream &OS) const {
  OS << "width " << Step.Width << " along " << "xyz"[Step.LaneDim] << ", "
     << Step.Vectors << " vectors, " << Step.Rows << " rows, because " << Reason
     << "\n";
}
