// The schedule of a chain of kernels over one range.
//
// Every stage is cut at the same places along the last dimension. A slab waits
// for the slabs of the previous stage that lie within the sum of the two halos,
// since items that far apart can both reach an element between them. Stages
// further back are ordered through those in between.

#include "Arithmetic.h"
#include "Schedule.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>

using namespace weft::rt;

/// The bytes of all the distinct buffers that the stages use.
static uint64_t footprint(std::span<weft_worker_grid *const> Grids) {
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
  return std::max<uint64_t>(divideCeil(footprint(Grids), SlabBytes),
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
    Bytes = std::max(Bytes, footprint(Grids.subspan(I, 1)));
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

static void addChain(weft_schedule &Schedule,
                     std::span<const weft_stage> Stages,
                     std::span<const std::shared_ptr<Launch>> Launches,
                     uint64_t SlabSize) {
  std::vector<weft_worker_grid *> Grids;
  for (const std::shared_ptr<Launch> &Made : Launches)
    Grids.push_back(&Schedule.addGrid(Made));
  const weft_geometry &First = Grids[0]->Launch->Geometry;
  uint32_t Axis = First.work_dim - 1;
  uint64_t Length = First.global_size[Axis];

  // A cut must fall between groups in every stage.
  uint64_t Quantum = 1, SlabsInFlight = 1;
  for (size_t I = 0; I != Stages.size(); ++I) {
    const weft_geometry &G = Grids[I]->Launch->Geometry;
    checkSameRange(First, G, I);
    uint64_t Local = G.local_size[Axis];
    if (Quantum < Length)
      Quantum = saturatingMultiply(Quantum / std::gcd(Quantum, Local), Local);
    SlabsInFlight += Stages[I].halo != 0;
  }
  if (Grids[0]->Launch->empty())
    return;
  if (!SlabSize) {
    const weft_device_info &Device = Schedule.Device.Info;
    uint64_t Wanted = Device.kind == WEFT_DEVICE_CPU
                          ? countCpuSlabs(Device, Grids, SlabsInFlight)
                          : countGpuSlabs(Device, Grids, SlabsInFlight > 1);
    SlabSize = std::max<uint64_t>(Length / Wanted, 1);
  }
  SlabSize = std::min(roundUp(SlabSize, Quantum), Length);
  uint64_t Slabs = divideCeil(Length, SlabSize);

  std::vector<weft_subgrid *> Previous, Current;
  for (size_t I = 0; I != Stages.size(); ++I) {
    const weft_geometry &G = Grids[I]->Launch->Geometry;
    weft_workset &Workset = Schedule.addWorkset(*Grids[I], nullptr, 0);
    uint64_t Halo = I ? saturatingAdd(Stages[I].halo, Stages[I - 1].halo) : 0;
    uint64_t Reach = std::min(divideCeil(Halo, SlabSize), Slabs);
    for (uint64_t Slab = 0; Slab != Slabs; ++Slab) {
      weft_subgrid_desc Desc{3};
      std::copy_n(G.num_groups, 3, Desc.end);
      Desc.begin[Axis] = Slab * SlabSize / G.local_size[Axis];
      if (Slab + 1 != Slabs)
        Desc.end[Axis] = (Slab + 1) * SlabSize / G.local_size[Axis];
      if (I) {
        uint64_t From = Slab - std::min(Slab, Reach);
        Desc.dependencies = &Previous[From];
        Desc.dependency_count = std::min(Slab + Reach + 1, Slabs) - From;
      }
      Current.push_back(&Schedule.addSubgrid(Workset, Desc));
    }
    Previous = std::exchange(Current, {});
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
