#include "GpuGraph.h"

#include "Arithmetic.h"
#include "BoundKernel.h"
#include "Claims.h"
#include "Dispatcher.h"

#include <algorithm>
#include <optional>

namespace weft::rt::cuda {

namespace {

class StreamGraph final : public GpuGraph {
public:
  StreamGraph(const std::shared_ptr<KernelCache> &Cache,
              const weft_graph &Graph)
      : Graph(Graph), Kernels(Graph.Grids.size()) {
    Calls = Graph.Subgrids.size();
    for (const Subgrid &S : Graph.Subgrids) {
      uint32_t Grid = Graph.Worksets[S.Workset].Grid;
      if (!Kernels[Grid])
        Kernels[Grid]
            .emplace(Cache, *Graph.Grids[Grid], Use::Subgrids)
            .load(*Cache);
      Prints |= Kernels[Grid]->prints();
    }
  }

  /// Append order is topological too, and in it the subgrids of a workset are
  /// often neighbours, which one launch can run.
  void enqueue(Stream In) const override {
    const std::vector<Subgrid> &All = Graph.Subgrids;
    for (uint32_t First = 0, Next; First < All.size(); First = Next) {
      Subgrid Merged = All[First];
      for (Next = First + 1;
           Next < All.size() && extend(Merged, First, All[Next]);)
        ++Next;
      const Workset &Set = Graph.Worksets[Merged.Workset];
      Kernels[Set.Grid]->enqueue(Merged.Groups, In, Set.Data);
    }
  }

private:
  /// Adds \p S to \p Box, which holds the subgrids from \p First on, if it
  /// depends on none of those and the result is a box.
  bool extend(Subgrid &Box, uint32_t First, const Subgrid &S) const {
    if (S.Workset != Box.Workset ||
        std::ranges::any_of(Graph.dependencies(S), [&](const Dependency &D) {
          return D.Subgrid >= First;
        }))
      return false;
    int Equal = 0, Adjacent = -1;
    for (int Dim = 0; Dim < 3; ++Dim) {
      Equal += S.Groups.begin[Dim] == Box.Groups.begin[Dim] &&
               S.Groups.end[Dim] == Box.Groups.end[Dim];
      if (S.Groups.begin[Dim] == Box.Groups.end[Dim])
        Adjacent = Dim;
    }
    if (Equal != 2 || Adjacent < 0)
      return false;
    Box.Groups.end[Adjacent] = S.Groups.end[Adjacent];
    return true;
  }

  const weft_graph &Graph;
  std::vector<std::optional<BoundKernel>> Kernels;
};

class FusedGraph final : public GpuGraph {
public:
  FusedGraph(const std::shared_ptr<Gpu> &Device, const weft_graph &Graph,
             std::span<const Binding> Tasks, uint32_t Threads);

  void enqueue(Stream In) const override {
    WEFT_CUDA(cuStreamWaitEvent, In, LastRun.get(), 0);
    WEFT_CUDA(cuMemsetD8Async, Args.Counters, 0, CounterBytes, In);
    void *Parameter = const_cast<DispatcherArgs *>(&Args);
    Dispatcher->launch({Blocks, 1, 1}, {Threads, 1, 1}, SharedBytes, &Parameter,
                       In);
    WEFT_CUDA(cuEventRecord, LastRun.get(), In);
  }

private:
  void *allocate(size_t Size) {
    return Tables.emplace_back(Device->allocate(Size)).get();
  }
  template <typename T> const void *upload(const std::vector<T> &Table) {
    if (Table.empty())
      return nullptr;
    void *Address = allocate(Table.size() * sizeof(T));
    Device->upload(Address, Table.data(), Table.size() * sizeof(T));
    return Address;
  }
  void uploadArguments(const weft_graph &Graph, std::span<const Binding> Tasks);

  std::shared_ptr<Gpu> Device;
  std::shared_ptr<Kernel> Dispatcher;
  std::vector<Owned<void>> Tables;
  /// Runs in different streams take turns, since they share the counters.
  Owned<CUevent_st> LastRun;
  DispatcherArgs Args = {};
  uint32_t Threads, Blocks;
  uint64_t SharedBytes = 0;
  size_t CounterBytes;
};

} // namespace

static constexpr uint32_t FreeItemThreads = 256;
/// More pieces than blocks even out the end of a subgrid.
static constexpr uint32_t PiecesPerBlock = 4;

FusedGraph::FusedGraph(const std::shared_ptr<Gpu> &Device,
                       const weft_graph &Graph, std::span<const Binding> Tasks,
                       uint32_t Threads)
    : Device(Device), Threads(Threads) {
  Calls = 4;
  {
    ContextScope Scope(Device->Primary);
    Event Created = nullptr;
    WEFT_CUDA(cuEventCreate, &Created, UntimedEvent);
    LastRun = Device->Primary.own(Created, driver().cuEventDestroy);
  }
  std::vector<const weft_gpu_code *> Codes;
  for (const Binding &Task : Tasks) {
    Codes.push_back(Task.Code);
    SharedBytes = std::max(SharedBytes, Task.DynamicSharedBytes);
  }
  Dispatcher =
      linkKernel(Device, writeDispatcher(Codes), DispatcherEntry, Threads);
  Blocks = Dispatcher->residentBlocks(Threads, SharedBytes);

  Claims Plan = planClaims(Graph, Blocks * PiecesPerBlock);
  Args.Starts = upload(Plan.Starts);
  Args.Steps = upload(Plan.Steps);
  Args.Waits = upload(Plan.Waits);
  Args.ClaimCount = Plan.Starts.size() - 1;
  Blocks = std::min(Blocks, Args.ClaimCount);
  CounterBytes = (1 + Plan.Counters) * sizeof(uint32_t);
  Args.Counters = allocate(CounterBytes);
  uploadArguments(Graph, Tasks);
}

void FusedGraph::uploadArguments(const weft_graph &Graph,
                                 std::span<const Binding> Tasks) {
  for (const Binding &Task : Tasks)
    Args.ArgBlockStride =
        std::max<uint32_t>(Args.ArgBlockStride, roundUp(Task.Args.size(), 16));
  std::vector<std::byte> ArgBlocks;
  for (const Binding &Task : Tasks) {
    ArgBlocks.resize(ArgBlocks.size() + Args.ArgBlockStride);
    std::ranges::copy(Task.Args, ArgBlocks.end() - Args.ArgBlockStride);
  }
  Args.ArgBlocks = upload(ArgBlocks);

  std::vector<weft_geometry> Geometries;
  for (const Workset &Set : Graph.Worksets) {
    Geometries.push_back(Tasks[Set.Grid].Geometry);
    std::ranges::copy(Set.Data, Geometries.back().workset_data);
  }
  Args.Geometries = upload(Geometries);
}

/// Returns null if the grids cannot be fused.
static std::unique_ptr<GpuGraph> fuse(const std::shared_ptr<Gpu> &Device,
                                      const weft_graph &Graph) {
  std::vector<Binding> Tasks;
  uint32_t Threads = 0;
  for (const std::shared_ptr<Launch> &Grid : Graph.Grids) {
    // A block runs its groups in turn, so one must not wait for another.
    if (Grid->empty() || Grid->Kernel->flags & WEFT_KERNEL_ORDERED_GROUPS)
      return nullptr;
    const Binding &Task =
        Tasks.emplace_back(bind(*Grid, Use::Task, Device->Info));
    // The dispatcher needs a little shared memory of its own.
    if (!Task.Code || Task.DynamicSharedBytes + WEFT_LOCAL_ALIGNMENT >
                          Device->Info.max_local_bytes)
      return nullptr;
    // A linked task's print buffer has no name to be found by.
    if (prints(*Task.Code))
      return nullptr;
    if (Task.Code->flags & WEFT_GPU_FREE_ITEMS)
      continue;
    uint32_t Needed = rt::volume(Task.Geometry.local_size);
    if (Threads && Threads != Needed)
      return nullptr;
    Threads = Needed;
  }
  return std::make_unique<FusedGraph>(Device, Graph, Tasks,
                                      Threads ? Threads : FreeItemThreads);
}

std::unique_ptr<GpuGraph> instantiate(const std::shared_ptr<KernelCache> &Cache,
                                      const weft_graph &Graph) {
  if (!Graph.Subgrids.empty())
    if (std::unique_ptr<GpuGraph> Fused = fuse(Cache->Device, Graph))
      return Fused;
  return std::make_unique<StreamGraph>(Cache, Graph);
}

} // namespace weft::rt::cuda
