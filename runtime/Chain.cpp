// The schedule of a chain of kernels over one range.
//
// Every stage is cut at the same places along the last dimension. A slab waits
// for the slabs of the previous stage that lie within the sum of the two halos,
// since items that far apart can both reach an element between them. Stages
// further back are ordered through those in between.
//
// It also waits for whatever the footprints tie it to, so a halo is trusted
// only with accesses that the compiler could not follow. Without halos, nothing
// is trusted. A stage that cannot be ordered slab by slab is not cut.

#include "Arithmetic.h"
#include "Schedule.h"
#include "overlap/Hazards.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <numeric>
#include <set>

using namespace weft::rt;

/// The bytes of all the distinct buffers that the stages use.
static uint64_t bufferBytes(std::span<weft_worker_grid *const> Grids) {
  std::set<std::pair<uintptr_t, uintptr_t>> Seen;
  uint64_t Bytes = 0;
  for (const weft_worker_grid *Grid : Grids)
    for (const Extent &E : Grid->Launch->Extents) {
      if (!Seen.emplace(E.Begin, E.End).second)
        continue;
      // Guess a word per item behind a pointer whose extent is unknown.
      const weft_geometry &G = Grid->Launch->Geometry;
      Bytes = saturatingAdd(
          Bytes, E.Begin ? E.End - E.Begin
                         : saturatingMultiply(volume(G.global_size), 4));
    }
  return Bytes;
}

/// Each core takes a slab of its own through all the stages.
static uint64_t countCpuSlabs(const weft_device_info &Device,
                              std::span<weft_worker_grid *const> Grids,
                              uint64_t SlabsInFlight) {
  // A core's cache also serves its other thread and its prefetcher.
  uint64_t Parts = std::max<uint64_t>(2 * SlabsInFlight, 8);
  uint64_t SlabBytes = std::max<uint64_t>(Device.unit_cache_bytes / Parts, 1);
  return std::max<uint64_t>(divideCeil(bufferBytes(Grids), SlabBytes),
                            4 * Device.compute_units);
}

/// So does each resident block of a GPU. They share one cache, which need hold
/// only what one stage leaves for the next.
static uint64_t countGpuSlabs(const weft_device_info &Device,
                              std::span<weft_worker_grid *const> Grids,
                              bool HasHalos) {
  constexpr uint64_t BlocksPerUnit = 8;
  uint64_t Share = Device.cache_bytes / Device.compute_units / BlocksPerUnit;
  // Waiting for its neighbours costs a small slab more than misses do.
  uint64_t SlabBytes = std::bit_floor(HasHalos ? Share : Share / 2), Bytes = 1;
  for (size_t I = 0; I != Grids.size(); ++I)
    Bytes = std::max(Bytes, bufferBytes(Grids.subspan(I, 1)));
  return divideCeil(Bytes, SlabBytes);
}

static void checkSameRange(const weft_geometry &First, const weft_geometry &G,
                           size_t Stage) {
  if (G.work_dim != First.work_dim ||
      !std::ranges::equal(G.global_size, First.global_size) ||
      !std::ranges::equal(G.global_offset, First.global_offset))
    fail(WEFT_ERROR_INVALID_VALUE,
         "stage %zu has a different range from the first stage", Stage);
}

namespace {
/// What the footprints say of the stages of a chain.
class ChainFootprints {
public:
  ChainFootprints(std::span<const std::shared_ptr<Launch>> Launches,
                  bool HasHalos);

  /// Whether the slabs of \p Stage touch what their neighbours do.
  bool reachesNeighbours(size_t Stage);
  /// Cuts \p Stage every \p Thickness groups, or else not at all.
  std::vector<Slab> cut(size_t Stage, uint64_t Thickness);

private:
  bool mustStayWhole(size_t Stage) const;

  std::span<const std::shared_ptr<Launch>> Launches;
  const bool HasHalos;
  const unsigned Axis;
  /// Empty for a kernel without a footprint.
  std::vector<std::optional<Slicer>> Slicers;
  bool AnyReadsVariables = false;
};
} // namespace

ChainFootprints::ChainFootprints(
    std::span<const std::shared_ptr<Launch>> Launches, bool HasHalos)
    : Launches(Launches), HasHalos(HasHalos),
      Axis(Launches[0]->Geometry.work_dim - 1), Slicers(Launches.size()) {
  for (size_t I = 0; I != Launches.size(); ++I)
    if (footprintOf(*Launches[I])) {
      Slicers[I].emplace(*Launches[I], Axis);
      AnyReadsVariables |= readsVariables(*Launches[I]);
    }
}

bool ChainFootprints::reachesNeighbours(size_t Stage) {
  if (!Slicers[Stage] || Slicers[Stage]->groupsAlongAxis() < 3)
    return true;
  uint64_t Middle = Slicers[Stage]->groupsAlongAxis() / 2;
  Slab Before = Slicers[Stage]->slab(Middle - 1, Middle);
  for (Touch &T : Before.Touches)
    T.Writes = true;
  return anyConflict(Before.Touches,
                     Slicers[Stage]->slab(Middle, Middle + 1).Touches);
}

/// Whether the footprint leaves out some of what the kernel does.
static bool isOpaque(const Launch &L) {
  const weft_footprint *Program = footprintOf(L);
  return !Program || Program->flags & WEFT_FOOTPRINT_RUNS_ALONE;
}

bool ChainFootprints::mustStayWhole(size_t Stage) const {
  const Launch &L = *Launches[Stage];
  if (!HasHalos && (isOpaque(L) || (AnyReadsVariables && mayWriteVariables(L))))
    return true;
  if (!Slicers[Stage])
    return false;
  std::vector<Touch> Wide = Slicers[Stage]->wide(/*WithIndirect=*/!HasHalos);
  for (size_t I = 0; I != Slicers.size() && !Wide.empty(); ++I)
    if (I != Stage && Slicers[I] && anyConflict(Wide, Slicers[I]->all()))
      return true;
  return false;
}

std::vector<Slab> ChainFootprints::cut(size_t Stage, uint64_t Thickness) {
  const Launch &L = *Launches[Stage];
  if (mustStayWhole(Stage))
    return {{L.allGroups(), {}}};

  std::vector<Slab> Slabs;
  for (uint64_t At = 0, Groups = L.Geometry.num_groups[Axis]; At < Groups;
       At += Thickness) {
    Slab Next{L.allGroups()};
    Next.Groups.begin[Axis] = At;
    Next.Groups.end[Axis] = std::min(At + Thickness, Groups);
    Slabs.push_back(Slicers[Stage]
                        ? Slicers[Stage]->slab(At, Next.Groups.end[Axis])
                        : Next);
  }
  return Slabs;
}

namespace {
class ChainBuilder {
public:
  explicit ChainBuilder(weft_schedule &Schedule) : Schedule(Schedule) {}

  /// Waits for all that came before, and all that comes after waits for it.
  void addWhole(weft_workset &Workset, const weft_group_range &Groups);
  /// Each also waits for those of the previous stage up to \p Reach away.
  void addSlabs(weft_workset &Workset, std::span<const Slab> Slabs,
                uint64_t Reach);

private:
  weft_subgrid *add(weft_workset &Workset, const weft_group_range &Groups,
                    std::vector<weft_subgrid *> After);

  weft_schedule &Schedule;
  weft_subgrid *LastWhole = nullptr;
  // These are of the stages since that one, which have equally many slabs.
  std::vector<weft_subgrid *> Subgrids;
  Hazards Earlier;
  /// For each stage, the sum of the reaches up to it.
  std::vector<uint64_t> Reaches;
};
} // namespace

weft_subgrid *ChainBuilder::add(weft_workset &Workset,
                                const weft_group_range &Groups,
                                std::vector<weft_subgrid *> After) {
  if (After.empty() && LastWhole)
    After.push_back(LastWhole);
  weft_subgrid_desc Desc{3, {}, {}, After.data(), nullptr, After.size()};
  std::ranges::copy(Groups.begin, Desc.begin);
  std::ranges::copy(Groups.end, Desc.end);
  return &Schedule.addSubgrid(Workset, Desc);
}

void ChainBuilder::addWhole(weft_workset &Workset,
                            const weft_group_range &Groups) {
  LastWhole = add(Workset, Groups, std::exchange(Subgrids, {}));
  Earlier = {};
  Reaches.clear();
}

void ChainBuilder::addSlabs(weft_workset &Workset, std::span<const Slab> Slabs,
                            uint64_t Reach) {
  uint64_t Count = Slabs.size(), Before = Subgrids.size();
  assert(Before == Reaches.size() * Count && "stages are cut alike");
  Reach = std::min(Reach, Count);
  Reaches.push_back(Before ? Reaches.back() + Reach : 0);
  for (uint64_t At = 0; At != Count; ++At) {
    std::vector<uint32_t> Needed;
    Earlier.find(Slabs[At].Touches, Needed);
    // Where the halos are enough, the graph is just what they make it.
    std::erase_if(Needed, [&](uint32_t Other) {
      uint64_t Place = Other % Count;
      return std::max(At, Place) - std::min(At, Place) <=
             Reaches.back() - Reaches[Other / Count];
    });
    for (uint64_t Place = At - std::min(At, Reach);
         Before && Place != std::min(At + Reach + 1, Count); ++Place)
      Needed.push_back(Before - Count + Place);
    removeDuplicates(Needed);
    std::vector<weft_subgrid *> After;
    After.reserve(Needed.size());
    for (uint32_t Other : Needed)
      After.push_back(Subgrids[Other]);
    Subgrids.push_back(add(Workset, Slabs[At].Groups, std::move(After)));
  }
  Earlier.add(Slabs);
}

static uint64_t chooseSlabSize(const weft_device_info &Device,
                               std::span<weft_worker_grid *const> Grids,
                               uint64_t Length, uint64_t SlabsInFlight) {
  uint64_t Wanted = Device.kind == WEFT_DEVICE_CPU
                        ? countCpuSlabs(Device, Grids, SlabsInFlight)
                        : countGpuSlabs(Device, Grids, SlabsInFlight > 1);
  return std::max<uint64_t>(Length / Wanted, 1);
}

static void addChain(weft_schedule &Schedule,
                     std::span<const weft_stage> Stages,
                     std::span<const std::shared_ptr<Launch>> Launches,
                     uint64_t SlabSize) {
  std::vector<weft_worker_grid *> Grids;
  for (const std::shared_ptr<Launch> &Made : Launches)
    Grids.push_back(&Schedule.addGrid(Made));
  const weft_geometry &First = Launches[0]->Geometry;
  for (size_t I = 0; I != Stages.size(); ++I)
    checkSameRange(First, Launches[I]->Geometry, I);
  if (Launches[0]->empty())
    return;
  uint32_t Axis = First.work_dim - 1;
  uint64_t Length = First.global_size[Axis];
  bool HasHalos =
      !std::ranges::count(Stages, WEFT_DERIVE_HALO, &weft_stage::halo);
  ChainFootprints Footprints(Launches, HasHalos);

  // A cut must fall between groups in every stage.
  uint64_t Quantum = 1, SlabsInFlight = 1;
  for (size_t I = 0; I != Stages.size(); ++I) {
    uint64_t Local = Launches[I]->Geometry.local_size[Axis];
    if (Quantum < Length)
      Quantum = saturatingMultiply(Quantum / std::gcd(Quantum, Local), Local);
    SlabsInFlight +=
        HasHalos ? Stages[I].halo != 0 : Footprints.reachesNeighbours(I);
  }
  if (!SlabSize)
    SlabSize =
        chooseSlabSize(Schedule.Device.Info, Grids, Length, SlabsInFlight);
  SlabSize = std::min(roundUp(SlabSize, Quantum), Length);

  ChainBuilder Chain(Schedule);
  for (size_t I = 0; I != Stages.size(); ++I) {
    weft_workset &Workset = Schedule.addWorkset(*Grids[I], nullptr, 0);
    std::vector<Slab> Slabs = Footprints.cut(
        I, divideCeil(SlabSize, Launches[I]->Geometry.local_size[Axis]));
    uint64_t Halo =
        HasHalos && I ? saturatingAdd(Stages[I].halo, Stages[I - 1].halo) : 0;
    if (Slabs.size() == 1)
      Chain.addWhole(Workset, Slabs[0].Groups);
    else
      Chain.addSlabs(Workset, Slabs, divideCeil(Halo, SlabSize));
  }
}

weft_result weft_schedule_add_chain(weft_schedule *Schedule,
                                    const weft_stage *Stages, size_t Count,
                                    uint64_t SlabSize) {
  return guarded([&] {
    if (!Count)
      fail(WEFT_ERROR_INVALID_VALUE, "a chain needs at least one stage");
    weft_device &Device = required(Schedule, "schedule").Device;
    std::span All(&required(Stages, "stages"), Count);
    std::vector<std::shared_ptr<Launch>> Launches;
    for (const weft_stage &Stage : All)
      Launches.push_back(std::make_shared<Launch>(Device, Stage.launch));
    Schedule->edit([&] {
      addChain(*Schedule, All, Launches, SlabSize);
      Schedule->Policy = WEFT_POLICY_LOCALITY;
    });
  });
}
