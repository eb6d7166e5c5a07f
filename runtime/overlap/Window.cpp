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

/// The launches up to the first that a wide access ties to an earlier one.
static std::deque<Slicer> admit(Launches Next) {
  std::deque<Slicer> Stages;
  std::vector<Touch> All, Wide;
  for (const Launch *L : Next) {
    Slicer Stage(*L);
    std::vector<Touch> OwnWide = Stage.wide();
    if (anyConflict(OwnWide, All) || anyConflict(Stage.all(), Wide))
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
      std::bit_ceil(divideCeil(L.Geometry.global_size[Axis], Count));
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
  Ref<weft_graph> finish(bool InSequence);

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

Ref<weft_graph> WindowBuilder::finish(bool InSequence) {
  weft_graph &G = *Graph;
  G.Policy = WEFT_POLICY_LOCALITY;
  G.link();
  if (!InSequence)
    return Graph;
  // With only one ready at a time, the threads share every slab.
  auto Sequence = makeRef<weft_graph>();
  Sequence->Worksets = G.Worksets;
  std::vector<uint32_t> Previous;
  for (uint32_t Index : G.Order) {
    Sequence->addSubgrid(G.Subgrids[Index].Groups, G.Subgrids[Index].Workset,
                         Previous);
    Previous = {uint32_t(Sequence->Subgrids.size() - 1)};
  }
  Sequence->link();
  return Sequence;
}

static Ref<weft_graph> plan(Launches Next) {
  const OverlapSettings &Settings = overlapSettings();
  std::deque<Slicer> Stages = admit(Next);
  if (Stages.size() < 2)
    return {};
  uint64_t Largest = 0, Threads = Settings.Threads;
  for (const Slicer &Stage : Stages)
    Largest = std::max(Largest, bytesOf(Stage));
  uint64_t Count = std::min(std::max<uint64_t>(Largest / Settings.SlabBytes,
                                               SlabsPerThread * Threads),
                            MaxSlabs);

  WindowBuilder Window;
  std::vector<Touch> All;
  uint64_t Distinct = 0, Traffic = 0;
  bool InSequence = false;
  for (size_t I = 0; I != Stages.size(); ++I) {
    std::vector<Slab> Slabs = cut(Stages[I], *Next[I], Count);
    // Where groups leave only thick slabs, as the planes of a volume are, all
    // threads work at one front, which then has the whole cache.
    if (!I)
      InSequence = Largest / Slabs.size() >= 2 * Threads * Settings.SlabBytes;
    All.insert(All.end(), Stages[I].all().begin(), Stages[I].all().end());
    coalesce(All);
    uint64_t Bytes = distinctBytes(All);
    uint64_t Room = Settings.CacheBytes / 2 / (InSequence ? 1 : Threads);
    if (!Window.add(Slabs, double(Room) / double(Bytes)))
      break;
    Distinct = Bytes;
    Traffic = saturatingAdd(Traffic, bytesOf(Stages[I]));
  }
  bool FitsAnyway = Distinct <= Settings.CacheBytes / 2;
  bool ReusesData = Traffic - Distinct >= Distinct / 4;
  if (FitsAnyway || !ReusesData)
    return {};
  return Window.finish(InSequence);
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
    Key.insert(Key.end(), {E.Param, E.Begin, E.End, pointerAt(L, E.Param)});
}

const weft_graph *WindowPlans::get(Launches Next) {
  std::vector<uint64_t> Key;
  for (const Launch *L : Next) {
    assert(!runsAlone(*L) && !L->empty());
    appendKey(*L, Key);
  }
  if (auto Found = std::ranges::find(Plans, Key, &Plan::Key);
      Found != Plans.end())
    Plans.splice(Plans.begin(), Plans, Found);
  else
    Plans.push_front({std::move(Key), plan(Next)});
  if (Plans.size() > MaxPlans)
    Plans.pop_back();
  return Plans.front().Graph.get();
}
