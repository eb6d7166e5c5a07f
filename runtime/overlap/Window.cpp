#include "overlap/Window.h"
#include "Arithmetic.h"
#include "overlap/Settings.h"
#include "overlap/SlabGraph.h"

#include <algorithm>

using namespace weft::rt;

/// Of one launch. This bounds the time to plan, and the memory of the plans.
constexpr uint64_t MaxSlabs = 4096;
constexpr uint64_t SlabsPerThread = 8;
/// Where slabs need not fit a cache, but only balance the load.
constexpr uint64_t FusedSlabsPerThread = 64;
/// A longer window saves too little more to be worth bands.
constexpr uint64_t EnoughLaunches = 8;

bool weft::rt::runsAlone(const Launch &L) {
  // A checked launch is the only kind that can fail, and it tests the very
  // footprint that a window would rely on.
  const weft_footprint *Program = footprintOf(L);
  return !Program || Program->flags & WEFT_FOOTPRINT_RUNS_ALONE ||
         L.Kernel->flags & (WEFT_KERNEL_CHECKED | WEFT_KERNEL_ORDERED_GROUPS);
}

/// A bound on the cache that \p L needs, from the number of its items.
static uint64_t mostBytes(const Launch &L) {
  constexpr uint64_t LineBytes = 64;
  bool HasLoops = !L.Kernel->cost;
  uint64_t OfItem = 0;
  for (const weft_access &Access : accessesOf(*footprintOf(L)))
    OfItem = HasLoops ? UINT64_MAX : OfItem + roundUp(Access.bytes, LineBytes);
  return saturatingMultiply(OfItem, volume(L.Geometry.global_size));
}

uint64_t weft::rt::bytesIfLarge(const Launch &L) {
  const OverlapSettings &Settings = overlapSettings();
  uint64_t Reachable = 0, Least = Settings.LargeLaunchBytes;
  for (const Extent &E : L.Extents)
    Reachable = saturatingAdd(Reachable, E.End - E.Begin);
  if (Reachable < Least || L.groupCount() < SlabsPerThread ||
      !Settings.Enabled || runsAlone(L) || mostBytes(L) < Least)
    return 0;
  Footprint Bytes(L);
  std::span All = Bytes.of(itemsOf(L.Geometry, L.allGroups()));
  uint64_t Touched = distinctBytes({All.begin(), All.end()});
  return Touched < Least ? 0 : Touched;
}

/// Programs set a flag after some launches, and poll it to learn that those
/// have ended. So a small write must not run ahead, and would gain nothing.
static bool maySignal(const Launch &L, const Slicer &Stage) {
  std::vector<Touch> Touches(Stage.all().begin(), Stage.all().end());
  coalesce(Touches);
  return L.groupCount() < SlabsPerThread ||
         std::ranges::any_of(
             Touches,
             [](const Touch &T) {
               return T.Writes && T.bytes() < overlapSettings().SlabBytes / 4;
             });
}

/// The launches up to the first that may signal, or that a wide access ties to
/// an earlier one.
static std::vector<Slicer> admit(Launches Next) {
  std::vector<Slicer> Stages;
  std::vector<Touch> All, Wide;
  for (const Launch *L : Next) {
    Slicer Stage(*L);
    std::vector<Touch> OwnWide = Stage.wide();
    if ((!Stages.empty() && maySignal(*L, Stage)) ||
        anyConflict(OwnWide, All) || anyConflict(Stage.all(), Wide))
      break;
    All.insert(All.end(), Stage.all().begin(), Stage.all().end());
    Wide.insert(Wide.end(), OwnWide.begin(), OwnWide.end());
    coalesce(All);
    coalesce(Wide);
    Stages.push_back(std::move(Stage));
  }
  return Stages;
}

static WindowPlan makePlan(std::span<const Slicer> Stages,
                           Ref<weft_graph> Graph) {
  WindowPlan Plan = {Stages.size(), std::move(Graph)};
  for (const Slicer &Stage : Stages)
    coalesce(Plan.Touches.emplace_back(Stage.all().begin(), Stage.all().end()));
  return Plan;
}

namespace {
/// The memory that some launches touch.
class WorkingSet {
public:
  explicit WorkingSet(std::span<const Slicer> Stages) {
    for (const Slicer &Stage : Stages) {
      All.insert(All.end(), Stage.all().begin(), Stage.all().end());
      Traffic = saturatingAdd(Traffic, Stage.bytes());
      Largest = std::max(Largest, Stage.bytes());
    }
    coalesce(All);
    Bytes = distinctBytes(All);
  }
  bool isUsedAgain() const { return Traffic - Bytes >= Bytes / 4; }
  /// A cache that is only just too small still saves more than slabs cost.
  bool gainsFromOverlap() const {
    return Bytes > overlapSettings().CacheBytes * 3 / 2 && isUsedAgain();
  }

  std::vector<Touch> All;
  /// What all of them touch, the sum of what each does, and the most of those.
  uint64_t Bytes = 0, Traffic = 0, Largest = 0;
};

class Planner {
public:
  Planner(Launches Next, std::span<Slicer> Stages, const WorkingSet &Admitted);

  WindowPlan inSlabs();
  /// How many bands to try, if \p Length launches fit the cache without any.
  uint64_t chooseBands(size_t Length) const;
  WindowPlan inBands(uint64_t BandCount);

private:
  /// For a window of \p Length launches.
  double maxLag(size_t Length) const;
  WindowPlan finish(SlabGraph &Graph, size_t Length) const;
  bool shiftBands(const SlabGraph &Graph, Slicer &Stage, uint64_t Layers,
                  Bands &By) const;

  const OverlapSettings &Settings = overlapSettings();
  Launches Next;
  std::span<Slicer> Stages;
  const WorkingSet &Admitted;
  /// About how many slabs each launch should have.
  uint64_t Count;
};
} // namespace

Planner::Planner(Launches Next, std::span<Slicer> Stages,
                 const WorkingSet &Admitted)
    : Next(Next.first(Stages.size())), Stages(Stages), Admitted(Admitted),
      Count(std::min(std::max(Admitted.Largest / Settings.SlabBytes,
                              SlabsPerThread * Settings.Threads),
                     MaxSlabs)) {}

double Planner::maxLag(size_t Length) const {
  // Each thread works at a front of its own.
  double Room = 0.75 * double(Settings.CacheBytes) / Settings.Threads;
  return Room / double(WorkingSet(Stages.first(Length)).Bytes);
}

WindowPlan Planner::finish(SlabGraph &Graph, size_t Length) const {
  if (Length < 2 || !WorkingSet(Stages.first(Length)).gainsFromOverlap())
    return {std::max<size_t>(Length, 1)};
  return makePlan(Stages.first(Length), Graph.finish());
}

WindowPlan Planner::inSlabs() {
  SlabGraph Graph(Admitted.All);
  size_t Length = 0;
  while (Length != Stages.size()) {
    Fusion Fused(Next.subspan(Length));
    size_t Members = std::max<size_t>(Fused.groupsPerPiece().size(), 1);
    Cut Slabs = Members == 1
                    ? cutIntoSlabs(Stages[Length], Count)
                    : cutIntoSlabs(Stages.subspan(Length), Fused, Count);
    if (!Graph.add(std::move(Slabs), std::move(Fused),
                   maxLag(Length + Members)))
      break;
    Length += Members;
  }
  return finish(Graph, Length);
}

uint64_t Planner::chooseBands(size_t Length) const {
  if (Length >= std::min<size_t>(Stages.size(), EnoughLaunches))
    return 1;
  const Slicer &First = Stages[0];
  const weft_geometry &G = First.launch().Geometry;
  // Each launch adds about a layer of groups to the front.
  size_t Wanted = std::min<size_t>(Stages.size(), 2 * EnoughLaunches);
  uint64_t Layers = std::min(First.groupsAlongAxis(), Count);
  double Needed = double(Wanted + 1) / double(Layers) / maxLag(Wanted);
  uint64_t Widest = 0;
  for (const Touch &T : First.all())
    Widest = std::max(Widest, T.bytes());
  return std::min({uint64_t(std::min<double>(Needed, MaxSlabs)) + 1,
                   MaxSlabs / Layers,
                   G.num_groups[acrossOf(First)] / SlabsPerThread,
                   Widest / G.global_size[First.axis()] / Settings.RunBytes});
}

/// Moves the borders back as far as \p Stage reaches across them.
bool Planner::shiftBands(const SlabGraph &Graph, Slicer &Stage, uint64_t Layers,
                         Bands &By) const {
  uint64_t Group = Stage.launch().Geometry.local_size[acrossOf(Stage)];
  for (uint64_t Before = By.Shift; By.Shift < By.Width;
       By.Shift += std::max(By.Shift - Before, Group))
    if (std::optional<Slab> Tile = sampleBands(Stage, Layers, By);
        Tile && Graph.staysInFirstBand(*Tile))
      return true;
  return false;
}

/// Bands are followed layer by layer, and a flat range has one for each item.
static bool hasLayersOf(const Slicer &Stage, const Slicer &First) {
  unsigned Axis = First.axis();
  return Stage.axis() == Axis &&
         Stage.launch().Geometry.global_size[Axis] / 2 <=
             First.launch().Geometry.global_size[Axis];
}

WindowPlan Planner::inBands(uint64_t BandCount) {
  const Slicer &First = Stages[0];
  uint64_t Items = First.launch().Geometry.global_size[acrossOf(First)];
  Bands By = {BandCount, divideCeil(Items, BandCount)};
  uint64_t Layers = divideCeil(Count, BandCount);
  SlabGraph Graph(Admitted.All);
  size_t Length = 0;
  for (; Length != Stages.size(); ++Length) {
    Slicer &Stage = Stages[Length];
    if (!hasLayersOf(Stage, First) || !shiftBands(Graph, Stage, Layers, By))
      break;
    std::optional<Cut> Tiles = cutIntoBands(Stage, Layers, By);
    if (!Tiles || !Graph.add(std::move(*Tiles), {}, maxLag(Length + 1)))
      break;
  }
  return finish(Graph, Length);
}

/// Of launches that are all fused, and whose slabs therefore need no order.
static Ref<weft_graph> fusedGraph(const Launch &First, Fusion Fused) {
  uint64_t Groups = First.groupCount();
  uint64_t Thickness = roundUp(
      divideCeil(Groups, FusedSlabsPerThread * overlapSettings().Threads),
      Fused.groupsPerPiece()[0]);
  Cut Whole;
  for (uint64_t At = 0; At < Groups; At += Thickness) {
    Whole.Slabs.push_back(
        {{{At, 0, 0}, {std::min(At + Thickness, Groups), 1, 1}}});
    Whole.Places.push_back({});
  }
  SlabGraph Graph({});
  Graph.add(std::move(Whole), std::move(Fused), /*MaxLag=*/1);
  return Graph.finish();
}

WindowPlan weft::rt::planWindow(Launches Next, size_t &Seen) {
  std::vector<Slicer> Stages = admit(Next);
  Seen = std::min(Stages.size() + 1, Next.size());
  WorkingSet Admitted(Stages);
  // Fusion also gains where the last-level cache holds all.
  Fusion Fused(Next.first(Stages.size()));
  if (size_t Members = Fused.groupsPerPiece().size();
      Members == Stages.size() || (Members && !Admitted.gainsFromOverlap())) {
    Seen = std::min(Members + 1, Next.size());
    std::span Taken(Stages.data(), Members);
    if (!WorkingSet(Taken).isUsedAgain())
      return {Members};
    return makePlan(Taken, fusedGraph(*Next[0], std::move(Fused)));
  }
  if (!Admitted.gainsFromOverlap())
    return {Stages.size()};

  Planner Plans(Next, Stages, Admitted);
  WindowPlan Best = Plans.inSlabs();
  uint64_t BandCount = Plans.chooseBands(Best.Length);
  if (BandCount > 1)
    if (WindowPlan Other = Plans.inBands(BandCount);
        Other.Graph && Other.Length > Best.Length)
      Best = std::move(Other);
  Seen = std::min(Best.Length + 1, Next.size());
  return Best;
}
