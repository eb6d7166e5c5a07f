#include "Schedule.h"

#include <algorithm>
#include <cinttypes>
#include <cstring>
#include <numeric>

using namespace weft::rt;

template <typename Container> static uint32_t nextIndex(const Container &C) {
  if (C.size() >= INT32_MAX)
    fail(WEFT_ERROR_OUT_OF_MEMORY, "the schedule has 2^31 parts of one kind");
  return C.size();
}

weft_schedule::Sizes weft_schedule::sizes() const {
  return {Grids.size(), Worksets.size(), Subgrids.size(), Dependencies.size()};
}

void weft_schedule::truncate(const Sizes &To) {
  auto Shrink = [](auto &Container, size_t Size) {
    while (Container.size() > Size)
      Container.pop_back();
  };
  Shrink(Dependencies, To.Dependencies);
  Shrink(Subgrids, To.Subgrids);
  Shrink(Worksets, To.Worksets);
  Shrink(Grids, To.Grids);
}

weft_worker_grid &weft_schedule::addGrid(std::shared_ptr<Launch> Made) {
  Grids.push_back({*this, nextIndex(Grids), std::move(Made)});
  return Grids.back();
}

weft_workset &weft_schedule::addWorkset(weft_worker_grid &Grid,
                                        const void *Data, size_t Size) {
  if (Size > WEFT_WORKSET_DATA_BYTES)
    fail(WEFT_ERROR_INVALID_VALUE,
         "a workset holds at most %d bytes of user data, not %zu",
         WEFT_WORKSET_DATA_BYTES, Size);
  if (Size && !Data)
    fail(WEFT_ERROR_INVALID_VALUE, "the user data is null, but its size is %zu",
         Size);
  Worksets.push_back({Grid, nextIndex(Worksets), {}});
  if (Size)
    memcpy(Worksets.back().Data, Data, Size);
  return Worksets.back();
}

static weft_group_range checkedRange(const weft_subgrid_desc &Desc,
                                     const weft_geometry &Geometry) {
  if (Desc.dims < 1 || Desc.dims > 3)
    fail(WEFT_ERROR_INVALID_VALUE, "a subgrid has 1 to 3 dimensions, not %u",
         Desc.dims);
  weft_group_range Groups{{0, 0, 0}, {1, 1, 1}};
  std::copy_n(Desc.begin, Desc.dims, Groups.begin);
  std::copy_n(Desc.end, Desc.dims, Groups.end);
  for (int D = 0; D != 3; ++D) {
    if (Groups.begin[D] >= Groups.end[D])
      fail(WEFT_ERROR_INVALID_VALUE,
           "the subgrid is empty: dimension %d runs from %" PRIu64
           " to %" PRIu64,
           D, Groups.begin[D], Groups.end[D]);
    if (Groups.end[D] > Geometry.num_groups[D])
      fail(WEFT_ERROR_INVALID_VALUE,
           "the subgrid is out of range: dimension %d ends at %" PRIu64
           ", and the grid has %" PRIu64 " groups",
           D, Groups.end[D], Geometry.num_groups[D]);
  }
  return Groups;
}

weft_subgrid &weft_schedule::addSubgrid(weft_workset &Workset,
                                        const weft_subgrid_desc &Desc) {
  weft_group_range Groups = checkedRange(Desc, Workset.Grid.Launch->Geometry);
  uint32_t First = nextIndex(Dependencies);
  for (size_t I = 0; I != Desc.dependency_count; ++I) {
    const weft_subgrid &On = required(
        (&required(Desc.dependencies, "dependencies"))[I], "dependencies[i]");
    const weft_workset &Other = On.Workset;
    if (&Other.Grid.Schedule != this)
      fail(WEFT_ERROR_INVALID_VALUE, "dependency %zu is from another schedule",
           I);
    if (std::pair(Other.Grid.Index, Other.Index) >
        std::pair(Workset.Grid.Index, Workset.Index))
      fail(WEFT_ERROR_INVALID_VALUE,
           "dependency %zu comes later in append order", I);
    uint32_t Type = WEFT_DEPENDENCY_COMPLETE;
    // C callers can store values that a C++ enum may not hold.
    if (Desc.dependency_types)
      memcpy(&Type, &Desc.dependency_types[I], sizeof(Type));
    if (Type > WEFT_DEPENDENCY_STARTED)
      fail(WEFT_ERROR_INVALID_VALUE, "dependency %zu has the unknown type %u",
           I, Type);
    Dependencies.push_back({On.Index, weft_dependency_type(Type)});
  }
  Subgrids.push_back({Workset, nextIndex(Subgrids), First,
                      nextIndex(Dependencies) - First, Groups});
  return Subgrids.back();
}

/// Sorts \p Items by \p KeyOf, which is below \p Keys, in linear time and
/// keeping the order of equals. Returns the place of each item.
template <typename Container, typename Fn>
static std::vector<uint32_t> placesByKey(const Container &Items, size_t Keys,
                                         Fn KeyOf) {
  std::vector<uint32_t> Next(Keys + 1), Places;
  for (const auto &Item : Items)
    ++Next[KeyOf(Item) + 1];
  std::partial_sum(Next.begin(), Next.end(), Next.begin());
  Places.reserve(Items.size());
  for (const auto &Item : Items)
    Places.push_back(Next[KeyOf(Item)]++);
  return Places;
}

void weft_schedule::flattenInto(weft_graph &Flat) const {
  for (const weft_worker_grid &Grid : Grids)
    Flat.Grids.push_back(Grid.Launch);

  std::vector<uint32_t> WorksetPlace =
      placesByKey(Worksets, Grids.size(),
                  [](const weft_workset &W) { return W.Grid.Index; });
  Flat.Worksets.resize(Worksets.size());
  for (const weft_workset &W : Worksets)
    Flat.Worksets[WorksetPlace[W.Index]] = {W.Grid.Index,
                                            {W.Data[0], W.Data[1]}};

  auto WorksetOf = [&](const weft_subgrid &S) {
    return WorksetPlace[S.Workset.Index];
  };
  std::vector<uint32_t> Place =
      placesByKey(Subgrids, Worksets.size(), WorksetOf);
  Flat.Subgrids.resize(Subgrids.size());
  for (const weft_subgrid &S : Subgrids)
    Flat.Subgrids[Place[S.Index]] = {S.Groups, WorksetOf(S), S.FirstDependency,
                                     S.DependencyCount};

  Flat.Dependencies = Dependencies;
  for (Dependency &D : Flat.Dependencies)
    D.Subgrid = Place[D.Subgrid];
}

Ref<weft_graph> weft_schedule::instantiate() {
  std::unique_lock Guard(Lock);
  if (Graph)
    return Graph;
  auto Flat = makeRef<weft_graph>();
  Flat->Device = &Device;
  Flat->Policy = Policy;
  flattenInto(*Flat);
  Flat->link();
  ++Instantiating;
  Guard.unlock();
  std::exception_ptr Failure;
  try {
    if (!Flat->Subgrids.empty())
      Flat->Code = Device.instantiate(*Flat);
  } catch (...) {
    Failure = std::current_exception();
  }
  Guard.lock();
  --Instantiating;
  if (Failure)
    std::rethrow_exception(Failure);
  if (!Graph)
    Graph = Flat;
  return Graph;
}

weft_result weft_schedule_create(weft_device *Device,
                                 weft_schedule **Schedule) {
  return guarded([&] {
    required(Schedule, "schedule");
    *Schedule = new weft_schedule(required(Device, "device"));
  });
}

weft_result weft_schedule_set_policy(weft_schedule *Schedule,
                                     weft_policy Policy) {
  return guarded([&] {
    if (uint32_t(Policy) > WEFT_POLICY_LOCALITY)
      fail(WEFT_ERROR_INVALID_VALUE, "unknown policy %u", uint32_t(Policy));
    required(Schedule, "schedule").edit([&] { Schedule->Policy = Policy; });
  });
}

weft_result weft_worker_grid_create(weft_schedule *Schedule,
                                    const weft_launch *Request,
                                    weft_worker_grid **Grid) {
  return guarded([&] {
    required(Grid, "grid");
    auto Made = std::make_shared<Launch>(required(Schedule, "schedule").Device,
                                         required(Request, "launch"));
    Schedule->edit([&] { *Grid = &Schedule->addGrid(Made); });
  });
}

weft_result weft_workset_create(weft_worker_grid *Grid, const void *Data,
                                size_t Size, weft_workset **Workset) {
  return guarded([&] {
    required(Workset, "workset");
    weft_schedule &Schedule = required(Grid, "grid").Schedule;
    Schedule.edit([&] { *Workset = &Schedule.addWorkset(*Grid, Data, Size); });
  });
}

weft_result weft_subgrid_create(weft_workset *Workset,
                                const weft_subgrid_desc *Desc,
                                weft_subgrid **Subgrid) {
  return guarded([&] {
    weft_schedule &Schedule = required(Workset, "workset").Grid.Schedule;
    Schedule.edit([&] {
      weft_subgrid &S = Schedule.addSubgrid(*Workset, required(Desc, "desc"));
      if (Subgrid)
        *Subgrid = &S;
    });
  });
}

weft_result weft_schedule_instantiate(weft_schedule *Schedule,
                                      weft_graph **Graph) {
  return guarded([&] {
    required(Graph, "graph");
    *Graph = required(Schedule, "schedule").instantiate().leak();
  });
}

void weft_schedule_retain(weft_schedule *Schedule) { retain(Schedule); }
void weft_schedule_release(weft_schedule *Schedule) { release(Schedule); }
void weft_graph_retain(weft_graph *Graph) { retain(Graph); }
void weft_graph_release(weft_graph *Graph) { release(Graph); }
