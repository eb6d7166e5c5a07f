// Under the locality policy, a thread takes a slab of the first launch, and
// then all the slabs that this has made ready. In a stencil each launch thus
// trails the one before by a slab or so, and what lies between the first and
// the last must stay in the cache. That limits the length of a window.

#include "overlap/Window.h"
#include "Arithmetic.h"
#include "cpu/Execution.h"
#include "overlap/Hazards.h"
#include "overlap/Settings.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstring>
#include <deque>

using namespace weft::rt;

/// These bound the time to plan, and the memory of the plans.
constexpr uint64_t MaxSlabs = 4096, MaxDependenciesPerSlab = 64, MaxPlans = 8;
constexpr uint64_t SlabsPerThread = 8;

bool weft::rt::runsAlone(const Launch &L) {
  // A checked launch is the only kind that can fail, and it tests the very
  // footprint that a window would rely on.
  const weft_footprint *Program = footprintOf(L);
  return !Program || Program->flags & WEFT_FOOTPRINT_RUNS_ALONE ||
         L.Kernel->flags & (WEFT_KERNEL_CHECKED | WEFT_KERNEL_ORDERED_GROUPS);
}

uint64_t weft::rt::bytesIfLarge(const Launch &L) {
  const OverlapSettings &Settings = overlapSettings();
  uint64_t Reachable = 0, Least = Settings.CacheBytes / 8;
  for (const Extent &E : L.Extents)
    Reachable = saturatingAdd(Reachable, E.End - E.Begin);
  if (Reachable < Least || L.groupCount() < SlabsPerThread ||
      !Settings.Enabled || runsAlone(L))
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
static std::deque<Slicer> admit(Launches Next) {
  std::deque<Slicer> Stages;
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

static uint64_t bytesOf(const Slicer &Stage) {
  return distinctBytes({Stage.all().begin(), Stage.all().end()});
}

/// About \p Count slabs. Their thickness is a power of two where it can be, so
/// that launches with different local sizes are cut at the same places.
static std::vector<Slab> cut(Slicer &Stage, const Launch &L, uint64_t Count) {
  unsigned Axis = Stage.axis();
  uint64_t Items =
      std::bit_floor(divideCeil(L.Geometry.global_size[Axis], Count) * 3 / 2);
  uint64_t Thickness = roundUp(divideCeil(Items, L.Geometry.local_size[Axis]),
                               Execution(L).step()[Axis]);
  std::vector<Slab> Slabs;
  for (uint64_t At = 0, End = Stage.groupsAlongAxis(); At < End;
       At += Thickness)
    Slabs.push_back(Stage.slab(At, std::min(At + Thickness, End)));
  return Slabs;
}

namespace {
class WindowBuilder {
public:
  /// Appends a launch, unless a slab of it would need more than \p MaxLag of
  /// the first launch to have run ahead, as a part of the whole.
  bool add(std::span<const Slab> Slabs, double MaxLag);
  Ref<weft_graph> finish();

private:
  /// The first and last slab of the first launch that a slab comes after.
  struct Cone {
    uint32_t First, Last;
  };

  Ref<weft_graph> Graph = makeRef<weft_graph>();
  Hazards Earlier;
  std::vector<Cone> Cones;
  uint32_t Roots = 0;
};
} // namespace

bool WindowBuilder::add(std::span<const Slab> Slabs, double MaxLag) {
  weft_graph &G = *Graph;
  uint32_t Stage = G.Worksets.size();
  size_t SubgridsBefore = G.Subgrids.size(),
         EdgesBefore = G.Dependencies.size();
  auto Refuse = [&] {
    G.Subgrids.resize(SubgridsBefore);
    G.Dependencies.resize(EdgesBefore);
    return false;
  };
  if (!Stage)
    Roots = Slabs.size();
  std::vector<uint32_t> Needed;
  for (uint32_t I = 0; I != Slabs.size(); ++I) {
    Needed.clear();
    Earlier.find(Slabs[I].Touches, Needed);
    // Threads divide the roots by place, so a later launch must have none.
    if (Stage && Needed.empty())
      Needed.push_back(uint64_t(I) * Roots / Slabs.size());
    G.addSubgrid(Slabs[I].Groups, Stage, Needed);
    if (G.Dependencies.size() - EdgesBefore >
        MaxDependenciesPerSlab * std::max<size_t>(Slabs.size(), Roots))
      return Refuse();

    Cone Own = Stage ? Cone{Roots, 0} : Cone{I, I};
    for (uint32_t Other : Needed)
      Own = {std::min(Own.First, Cones[Other].First),
             std::max(Own.Last, Cones[Other].Last)};
    Cones.push_back(Own);
  }
  // A cone reaches both ways, and only one of them lies ahead. The slab itself
  // and its neighbour behind are in use too.
  auto [First, Last] = Cones[SubgridsBefore + Slabs.size() / 3];
  if (Stage && ((Last - First) / 2.0 + 1.5) / Roots > MaxLag)
    return Refuse();
  Earlier.add(Slabs);
  G.Worksets.push_back({Stage, {}});
  return true;
}

Ref<weft_graph> WindowBuilder::finish() {
  Graph->Policy = WEFT_POLICY_LOCALITY;
  Graph->link();
  return Graph;
}

namespace {
/// The memory that some launches touch.
class WorkingSet {
public:
  void add(const Slicer &Stage) {
    All.insert(All.end(), Stage.all().begin(), Stage.all().end());
    coalesce(All);
    Traffic = saturatingAdd(Traffic, bytesOf(Stage));
  }
  uint64_t bytes() const { return distinctBytes(All); }
  /// Whether it exceeds the cache, and enough of it is used again.
  bool gainsFromOverlap() const {
    uint64_t Bytes = bytes();
    return Bytes > overlapSettings().CacheBytes && Traffic - Bytes >= Bytes / 4;
  }

private:
  std::vector<Touch> All;
  uint64_t Traffic = 0;
};
} // namespace

/// Sets \p Seen to how many of \p Next the plan follows from.
static WindowPlan plan(Launches Next, size_t &Seen) {
  const OverlapSettings &Settings = overlapSettings();
  std::deque<Slicer> Stages = admit(Next);
  Seen = std::min(Stages.size() + 1, Next.size());
  WorkingSet Admitted;
  uint64_t Largest = 0;
  for (const Slicer &Stage : Stages) {
    Admitted.add(Stage);
    Largest = std::max(Largest, bytesOf(Stage));
  }
  if (!Admitted.gainsFromOverlap())
    return {Stages.size()};

  uint64_t Count = std::min(
      std::max(Largest / Settings.SlabBytes, SlabsPerThread * Settings.Threads),
      MaxSlabs);
  // Each thread works at a front of its own.
  double Room = 0.75 * double(Settings.CacheBytes) / Settings.Threads;
  WindowBuilder Window;
  WorkingSet Taken;
  size_t Length = 0;
  for (; Length != Stages.size(); ++Length) {
    WorkingSet Longer = Taken;
    Longer.add(Stages[Length]);
    if (!Window.add(cut(Stages[Length], *Next[Length], Count),
                    Room / double(Longer.bytes())))
      break;
    Taken = std::move(Longer);
  }
  Seen = std::min(Length + 1, Next.size());
  return {Length,
          Taken.gainsFromOverlap() ? Window.finish() : Ref<weft_graph>()};
}

/// By content, since a new kernel may have the address of a released one. Of
/// the values it takes only those that matter, so a time step changes nothing.
static void appendKey(const Launch &L, std::vector<uint64_t> &Key) {
  auto Append = [&](const void *Data, size_t Bytes) {
    size_t At = Key.size();
    Key.resize(At + divideCeil(Bytes, 8));
    memcpy(&Key[At], Data, Bytes);
  };
  const weft_footprint &Program = *footprintOf(L);
  Append(&Program, sizeof(Program) + termsOf(Program).size_bytes() +
                       accessesOf(Program).size_bytes());
  for (const weft_term &Term : termsOf(Program))
    if (Term.op == WEFT_TERM_ARGUMENT)
      Append(&L.Args[Term.operands[0]], divideCeil(Term.bits, 8));
  const weft_geometry &G = L.Geometry;
  for (const uint64_t *Size : {G.global_size, G.global_offset, G.local_size})
    Key.insert(Key.end(), Size, Size + 3);
  for (uint64_t Groups : Execution(L).step())
    Key.push_back(Groups);
  Key.push_back(L.Extents.size());
  for (const Extent &E : L.Extents)
    Key.insert(Key.end(),
               {E.Param, E.Begin, E.End, bool(E.Owner), pointerAt(L, E.Param)});
}

const WindowPlan &WindowPlans::get(Launches Next) {
  std::vector<uint64_t> Key;
  std::vector<size_t> KeyEnds;
  for (const Launch *L : Next) {
    assert(!runsAlone(*L) && !L->empty());
    appendKey(*L, Key);
    KeyEnds.push_back(Key.size());
  }
  auto Found = std::ranges::find_if(Plans, [&](const Entry &Known) {
    // A window that ended by itself does so whatever comes behind it.
    return (Known.EndsByItself ? Key.size() >= Known.Key.size()
                               : Key.size() == Known.Key.size()) &&
           std::equal(Known.Key.begin(), Known.Key.end(), Key.begin());
  });
  if (Found != Plans.end()) {
    Plans.splice(Plans.begin(), Plans, Found);
  } else {
    size_t Seen = 0;
    WindowPlan Made = plan(Next, Seen);
    Key.resize(KeyEnds[Seen - 1]);
    Plans.push_front({std::move(Key), Seen > Made.Length, std::move(Made)});
  }
  if (Plans.size() > MaxPlans)
    Plans.pop_back();
  return Plans.front().Plan;
}
