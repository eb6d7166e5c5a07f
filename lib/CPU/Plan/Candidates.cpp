//===- Candidates.cpp - The plans that a region could have ----------------===//
//
// Prices every tile that fits the box, along every dimension. A larger tile has
// to be clearly better, because it costs compile time and instruction cache.
//
//===----------------------------------------------------------------------===//

#include "weft/CPU/Plan/Candidates.h"
#include "Costs.h"
#include "weft/Analysis/Waiting.h"
#include "weft/Target/CPUOptions.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Format.h"
#include <map>

using namespace llvm;
using namespace weft;

/// A tile of several parts is not the first choice if it has more instructions
/// than MaxJammedSize, and no choice at all above MaxMeasuredSize.
static constexpr double MaxJammedSize = 1200, MaxMeasuredSize = 4000;
/// A launch of fewer items would wait longer for vector code than it gains.
static constexpr unsigned MinItemsForVectors = 16;
/// More scalar items would run out of registers for their addresses.
static constexpr unsigned MaxScalarParts = 4;
static constexpr unsigned MaxParts = 16, MaxVectors = 8;
/// The private arrays of several parts should stay in the first-level cache,
/// and those of one vector should not take much memory.
static constexpr uint64_t MaxJammedPrivateBytes = 48 << 10;
static constexpr uint64_t MaxPrivateBytes = 16 << 20;

/// A block's mask may be live through all the blocks before it, so building the
/// masks takes quadratic time. Most of them would be empty anyway.
static constexpr size_t MaxVectorBlocks = 1200;
static constexpr size_t MaxVectorInstructions = 200'000;

/// The gain that each doubling of the parts must promise, and that a tile of
/// MaxJammedSize must. A part of fewer instructions than ShortPartSize is
/// short.
static constexpr double PartsMargin = 0.04, SizeMargin = 0.125;
static constexpr unsigned ShortPartSize = 64;
/// Lanes that lie across the order of memory use more cache lines than the
/// model counts.
static constexpr double CrosswiseMargin = 0.3;
/// If the innermost item loop takes more lines than this from far apart, they
/// are gone when the next row comes for them.
static constexpr unsigned MaxCachedLines = 64;
/// For each doubling of parts that spill even alone. What they share must wait
/// in memory too.
static constexpr double SpillMargin = 0.3;
/// The hardware prefetches about so many rows at a time. The margin is for each
/// doubling beyond that.
static constexpr unsigned MaxStreams = 24;
static constexpr double StreamsMargin = 0.25;
/// How long a loop lasts for its last lane depends on the data.
static constexpr double DivergenceMargin = 0.25;
/// A vector of average elements may take this many registers. Beyond that,
/// several vectors are better than one.
static constexpr double MaxRegistersPerVector = 1.5;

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

/// The dimension for the rows, if the lanes lie along \p LaneDim.
static unsigned chooseRowDim(unsigned LaneDim, std::array<bool, 3> Loops) {
  unsigned Other = LaneDim ? 0 : 1, Last = 3 - LaneDim - Other;
  return Loops[Other] || !Loops[Last] ? Other : Last;
}

namespace {
class Search {
public:
  Search(Function &Region, const PlanRequest &Request,
         std::array<bool, 3> Loops);

  void findOrderedDim(ArrayRef<unsigned> Dims);
  void tryDimensions(unsigned LaneDim, unsigned RowDim, unsigned MinRows);
  void tryForced(RegionPlan Plan);
  Candidates takeRanked();

private:
  enum Rank { Forced, Usual, OnlyIfMeasured };
  const CostModel &getModel(const Tile &T);
  bool isPossible(const Tile &T) const;
  bool isSensible(const Tile &T);
  void add(RegionPlan Plan, bool IsForced);

  Function &Region;
  const PlanRequest &Request;
  const VectorUnit &Unit;
  const Variant Assumed;
  std::array<bool, 3> Loops;
  Size3 Extents;
  /// The dimension in which neighbours are mostly neighbours in memory too.
  unsigned OrderedDim = 0;
  unsigned FewestFarAccesses = UINT_MAX;
  uint64_t PrivateBytes = 0;
  /// By the dimension of the lanes, and that of the rows if there are several.
  std::optional<CostModel> Models[3][3];
  /// By their rank, and then by their cycles with the margins.
  std::multimap<std::pair<Rank, double>, RegionPlan> Ranked;
};
} // namespace

/// The items that a box is expected to have in each dimension.
static Size3 guessExtents(Function &Region, const Variant &V) {
  // Where the box is not known, assume the usual ones.
  bool IsFlat = !usesId(Region, 1) && !usesId(Region, 2);
  Size3 Extents, Usual = {IsFlat ? 128u : 16u, IsFlat ? 1u : 16u, 2};
  for (unsigned Dim : seq(3))
    Extents[Dim] = V.getExpectedExtent(Dim).value_or(Usual[Dim]);
  return Extents;
}

Search::Search(Function &Region, const PlanRequest &Request,
               std::array<bool, 3> Loops)
    : Region(Region), Request(Request), Unit(Request.Unit),
      Assumed(getVariant(Region)), Loops(Loops),
      Extents(guessExtents(Region, Assumed)) {
  for (unsigned Dim : seq(3))
    Extents[Dim] =
        Loops[Dim] ? std::min(Extents[Dim], Request.Items.AtMost[Dim]) : 1;
  for (GlobalVariable *GV : getLocalVariables(Region))
    if (getStorageKind(GV) == Storage::PerBox)
      PrivateBytes += GV->getDataLayout().getTypeAllocSize(GV->getValueType());
}

const CostModel &Search::getModel(const Tile &T) {
  std::optional<CostModel> &Model =
      Models[T.LaneDim][T.Rows > 1 ? T.RowDim : T.LaneDim];
  if (!Model) {
    unsigned Usual =
        std::clamp(bit_ceil(Extents[T.LaneDim]), 2u, Unit.getWords());
    Model.emplace(Region,
                  Tile{Request.ForcedWidth ? Request.ForcedWidth : Usual, 2,
                       std::min(T.Rows, 2u), T.LaneDim, T.RowDim},
                  Unit);
  }
  return *Model;
}

/// Whether the item loops can run \p T, in bounded memory.
bool Search::isPossible(const Tile &T) const {
  if (Request.ForcedWidth && T.Width != Request.ForcedWidth)
    return false;
  if (Request.HasOwnVectors && T.Width > 1)
    return false;
  if (T.getParts() == 1)
    return Loops[T.LaneDim] && (T.Width == 1 || Request.ForcedWidth ||
                                T.Width * PrivateBytes < MaxPrivateBytes);
  return Loops[T.LaneDim] && (T.Rows == 1 || Loops[T.RowDim]) &&
         !Assumed.Fallback && T.getParts() <= MaxParts &&
         T.Width * T.Vectors <= Assumed.getMaxExtent(T.LaneDim) &&
         T.Rows <= Assumed.getMaxExtent(T.RowDim) &&
         T.getItems() * PrivateBytes <= MaxJammedPrivateBytes;
}

bool Search::isSensible(const Tile &T) {
  if ((!Request.ForcedWidth && T.Width >= 2 * Extents[T.LaneDim]) ||
      (T.getParts() > 1 && (T.Width * T.Vectors > Extents[T.LaneDim] ||
                            T.Rows > Extents[T.RowDim])))
    return false;
  const CostModel &Costs = getModel(T.getSingle());
  double Widest = std::max<double>(
      Unit.getWords(), MaxRegistersPerVector * Unit.Bits / Costs.getMeanBits());
  if (!Request.ForcedWidth && (T.Width == 2 || T.Width > Widest))
    return false;
  return T.getParts() == 1 || T.Width > 1 || !getModel(T).hasDivergence();
}

static StringRef giveReason(const Tile &T, const CostModel &Costs,
                            bool HasOwnVectors) {
  if (T.Width == 1 && HasOwnVectors)
    return "each item's own vectors fill the registers";
  if (T.getItems() == 1)
    return Costs.hasVectorizableLoop()
               ? "each item's own loop is contiguous, and is vectorized instead"
               : "vectors would spend their time on gathers or idle lanes";
  if (T.Rows > 1)
    return "the rows share work";
  if (T.Width == 1)
    return "several items hide each other's latency";
  return T.Vectors > 1 ? "several vectors hide each other's latency"
                       : "one vector keeps the core busy";
}

void Search::add(RegionPlan Plan, bool IsForced) {
  const Tile &T = Plan.Step;
  const CostModel &Costs = getModel(T), &OfOneRow = getModel(T.getSingle());
  Plan.Unit = Unit;
  Plan.Loops = Loops;
  if (Request.RunLength && T.LaneDim == 0)
    Plan.WrongGuesses =
        std::min(1.0, double(T.Width * T.Vectors) / Request.RunLength);
  Plan.Reason = IsForced ? "the plan was forced"
                : Request.ForcedWidth
                    ? "the width was forced"
                    : giveReason(T, Costs, Request.HasOwnVectors);
  Plan.VectorizeInside = T.getItems() == 1 && Costs.hasLoops() &&
                         (Costs.hasVectorizableLoop() || !Assumed.Fallback);

  unsigned Columns = Extents[T.LaneDim], Rows = Extents[T.RowDim];
  unsigned Whole = Columns / (T.Width * T.Vectors) * (Rows / T.Rows);
  unsigned Edges = divideCeil(Columns, T.Width) * Rows - Whole * T.getParts();
  double Single = OfOneRow.getCycles(Plan.getSingle());
  double Cycles =
      Whole * Costs.getCycles(Plan) + Edges * (Single + Unit.Costs->LaneTest);
  unsigned Masked = std::max<unsigned>(Request.Items.LooseEnds[T.LaneDim],
                                       Columns % T.Width != 0);
  if (Masked && T.Width > 1)
    Cycles +=
        Masked * Rows *
        (OfOneRow.getCycles(Plan.getSingle(), /*IsMasked=*/true) - Single);
  Plan.Cycles = Cycles / (double(Columns) * Rows);
  if (Assumed.Merged[T.LaneDim] || Columns > MaxCachedLines)
    Plan.Cycles +=
        Unit.Costs->FarLine *
        std::max(0.0, double(OfOneRow.countFarAccesses()) - FewestFarAccesses);

  double Size = Plan.Size = Costs.getSize(Plan);
  bool IsShort = !Costs.hasLoops() && Size <= ShortPartSize * T.getParts();
  Plan.Score =
      Plan.Cycles *
      (1 + (IsShort ? Unit.Costs->ShortStepMargin : PartsMargin) *
               Log2_32(T.getParts())) *
      (1 + SizeMargin * Size / MaxJammedSize) *
      (1 + (T.LaneDim != OrderedDim ? CrosswiseMargin : 0)) *
      (1 + (T.Width > 1 && Costs.hasDivergentLoop() ? DivergenceMargin : 0));
  if (OfOneRow.spillsInLoop(T.getSingle()) ||
      (T.Width == 1 && T.getParts() > MaxScalarParts))
    Plan.Score *= 1 + SpillMargin * Log2_32(T.getParts());
  if (unsigned Streams = OfOneRow.countRowWalks() * T.Width * T.Vectors;
      Streams > MaxStreams)
    Plan.Score *= 1 + StreamsMargin * std::log2(double(Streams) / MaxStreams);
  bool IsTooLarge = T.getParts() > 1 && Size > MaxJammedSize;
  bool IsWasted = Assumed.Hints.Items < MinItemsForVectors &&
                  T.getItems() > std::max(1u, Request.ForcedWidth);
  // Without a loop, that only saves the item loop's own instructions.
  bool IsOnlyUnrolled = T.Width == 1 && T.getParts() > 1 && !Costs.hasLoops();
  if (IsForced || !(IsTooLarge || IsWasted || IsOnlyUnrolled))
    Ranked.emplace(std::pair(IsForced ? Forced : Usual, Plan.Score), Plan);
  else if (Size <= MaxMeasuredSize)
    Ranked.emplace(std::pair(OnlyIfMeasured, Plan.Score), Plan);
}

void Search::findOrderedDim(ArrayRef<unsigned> Dims) {
  double MostOrdered = -1;
  for (unsigned Dim : Dims) {
    const CostModel &Costs =
        getModel({.LaneDim = Dim, .RowDim = chooseRowDim(Dim, Loops)});
    FewestFarAccesses = std::min(FewestFarAccesses, Costs.countFarAccesses());
    if (double Ordered = Costs.countOrderedAccesses(); Ordered > MostOrdered) {
      MostOrdered = Ordered;
      OrderedDim = Dim;
    }
  }
}

void Search::tryDimensions(unsigned LaneDim, unsigned RowDim,
                           unsigned MinRows) {
  for (unsigned Width = 1; Width <= MaxForcedWidth; Width *= 2)
    for (unsigned Vectors = 1; Vectors <= MaxVectors; Vectors *= 2)
      for (unsigned Rows = MinRows; Rows <= MaxParts; Rows *= 2) {
        Tile T = {Width, Vectors, Rows, LaneDim, RowDim};
        if (isPossible(T) && isSensible(T))
          add({.Step = T}, /*IsForced=*/false);
      }
}

void Search::tryForced(RegionPlan Plan) {
  if (!isPossible(Plan.Step))
    return;
  std::erase_if(Ranked, [&](auto &Entry) {
    return Entry.second.getText() == Plan.getText();
  });
  add(Plan, /*IsForced=*/true);
}

Candidates Search::takeRanked() {
  assert(!Ranked.empty() && "one vector is always possible");
  return to_vector<0>(make_second_range(Ranked));
}

Candidates weft::findCandidates(Function &Region, const PlanRequest &Request) {
  Variant V = getVariant(Region);
  std::array<bool, 3> Loops = findNeededLoops(Region, V);
  auto Only = [&](unsigned Width, StringRef Reason) -> Candidates {
    return {{.Unit = Request.Unit,
             .Step = {Width},
             .Loops = Loops,
             .Reason = Reason}};
  };
  if (needsLockStep(Region))
    return Only(V.SubGroupSize, "its sub-groups run in lock step");
  if (!is_contained(Loops, true)) {
    Candidates Once = Only(1, "all items do the same");
    Once.front().VectorizeInside = Request.ForcedWidth != 1 && !V.Fallback;
    return Once;
  }
  if (mayWaitForOtherItems(Region) ||
      !findMarkerCalls(Region, Marker::Spin).empty())
    return Only(1, "a loop may wait for another item");
  if (Region.size() > MaxVectorBlocks ||
      Region.getInstructionCount() > MaxVectorInstructions)
    return Only(1, "it is too large to vectorize in reasonable time");
  if (Request.ForcedWidth == 1)
    return Only(1, "the width was forced");

  Search Tiles(Region, Request, Loops);
  unsigned First = find(Loops, true) - Loops.begin();
  auto LaneDims = filter_to_vector(seq(3u), [&](unsigned Dim) {
    return Dim == First || (Loops[Dim] && usesId(Region, Dim) && !V.Fallback);
  });
  Tiles.findOrderedDim(LaneDims);
  for (unsigned Dim : LaneDims) {
    unsigned RowDim = chooseRowDim(Dim, Loops);
    Tiles.tryDimensions(Dim, RowDim, /*MinRows=*/1);
    Tiles.tryDimensions(Dim, 3 - Dim - RowDim, /*MinRows=*/2);
  }
  if (std::optional<RegionPlan> Forced = Request.Forced) {
    if (Forced->Step.Rows == 1)
      Forced->Step.RowDim = chooseRowDim(Forced->Step.LaneDim, Loops);
    Tiles.tryForced(*Forced);
  }
  return Tiles.takeRanked();
}

void weft::printCandidates(raw_ostream &OS, Function &Region,
                           ArrayRef<RegionPlan> Plans) {
  const RegionPlan &Best = Plans.front();
  const Tile &T = Best.Step;
  OS << "width " << T.Width << " along " << "xyz"[T.LaneDim] << ", "
     << T.Vectors << " vectors, " << T.Rows << " rows, because " << Best.Reason
     << "\n";
  if (T.Width > 1)
    forEachAccess(Region, Best, Shapes(Region, T),
                  [&](const AccessPlan &Access) {
                    Access.print(OS << "  ");
                    OS << "\n";
                  });
  for (const RegionPlan &Plan : Plans)
    if (Plan.Cycles)
      OS << "  candidate " << Plan.getText()
         << format(": %.2f cycles an item\n", Plan.Cycles);
}
