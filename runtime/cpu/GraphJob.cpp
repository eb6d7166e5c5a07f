// A subgrid is ready when its count of unmet dependencies reaches 0. Under
// append order all slots claim from one list. Under locality each slot has its
// own, which starts with a contiguous part of the roots and receives the
// consumers that the slot makes ready; a slot that runs dry takes from the far
// end of another's.
//
// While there are enough subgrids to go round, a thread runs the one that it
// claims alone, which keeps its data in one cache. Otherwise it shares the
// subgrid as a plain launch is shared.

#include "cpu/GraphJob.h"
#include "Arithmetic.h"
#include "ReadyList.h"
#include "cpu/Execution.h"
#include "overlap/Fusion.h"

#include <deque>

using namespace weft::rt;

namespace {

class GraphJob final : public Job {
public:
  GraphJob(Pool &Threads, Work &W, const weft_graph &Graph,
           std::span<const Launch *const> Grids);

  bool work(unsigned Slot, const RunFlag &While) noexcept override;
  /// The end of a subgrid that was shared.
  void completeShared(uint32_t Index, unsigned Slot);

private:
  struct alignas(CacheLineBytes) List {
    explicit List(const weft_graph &Graph) : Ready(Graph) {}
    Mutex Lock;
    ReadyList Ready;
  };
  struct Claim {
    uint32_t Index;
    /// Whether its list still held work for other threads.
    bool Plenty;
  };

  uint64_t itemsOf(const Subgrid &S) const;
  std::optional<Claim> claim(unsigned Slot);
  bool run(Claim C, unsigned Slot, const RunFlag &While);
  size_t release(uint32_t Index, weft_dependency_type Type, unsigned Slot);
  void recallThreads();
  void countFinished(uint32_t Count);

  Pool &Threads;
  /// These two last only while a subgrid is unfinished.
  Work &W;
  const weft_graph &Graph;
  /// One for each worker grid.
  std::vector<Execution> Runs;
  std::deque<List> Lists;
  std::vector<std::atomic<uint32_t>> Unmet;
  /// A subgrid with more items would unbalance the run if it were not shared.
  uint64_t LargeItems = 0;
  /// A window's slabs are too thin to gain from being shared.
  bool IsWindow = false;
  /// Set when a thread may have left for want of work.
  std::atomic<bool> Starved{false};
  std::atomic<uint32_t> Unfinished;
};

class SubgridJob final : public BoxJob {
public:
  SubgridJob(GraphJob &Parent, uint32_t Index, const Execution &Run,
             const weft_geometry &Geometry, const weft_group_range &Groups,
             unsigned Slots)
      : BoxJob(Groups, Run.chunking(Groups, Slots), Slots), Parent(&Parent),
        Index(Index), Run(Run), Geometry(Geometry) {
    For = Parent.For;
  }

private:
  void run(const weft_group_range &Part, unsigned Slot) noexcept override {
    Run.run(Geometry, Part, Slot);
  }
  void complete(unsigned Slot) noexcept override {
    Parent->completeShared(Index, Slot);
  }

  Ref<GraphJob> Parent;
  uint32_t Index;
  const Execution &Run;
  weft_geometry Geometry;
};

} // namespace

uint64_t GraphJob::itemsOf(const Subgrid &S) const {
  const Launch &L = Runs[Graph.Worksets[S.Workset].Grid].L;
  return saturatingMultiply(groupCount(S.Groups),
                            volume(L.Geometry.local_size));
}

GraphJob::GraphJob(Pool &Threads, Work &W, const weft_graph &Graph,
                   std::span<const Launch *const> Grids)
    : Threads(Threads), W(W), Graph(Graph), Unmet(Graph.Subgrids.size()),
      Unfinished(Graph.Subgrids.size()) {
  For = W.Id;
  IsWindow = !Grids.empty();
  assert(Grids.empty() != Graph.Grids.empty() &&
         "one of the two has the grids");
  for (const Launch *Grid : Grids)
    Runs.emplace_back(*Grid);
  for (const std::shared_ptr<Launch> &Grid : Graph.Grids)
    Runs.emplace_back(*Grid);
  do
    Lists.emplace_back(Graph);
  while (Graph.Policy == WEFT_POLICY_LOCALITY &&
         Lists.size() != Threads.slots());

  uint64_t Roots = 0, Items = 0;
  for (const Subgrid &S : Graph.Subgrids) {
    Roots += !S.DependencyCount;
    Items = saturatingAdd(Items, itemsOf(S));
  }
  LargeItems = Items / (8 * Threads.slots());
  assert(Roots && "dependencies point backward, so the first is a root");
  uint64_t Root = Roots;
  for (uint32_t I = Unmet.size(); I--;) {
    uint32_t Count = Graph.Subgrids[I].DependencyCount;
    Unmet[I].store(Count, std::memory_order_relaxed);
    if (!Count)
      Lists[--Root * Lists.size() / Roots].Ready.push(I);
  }
}

std::optional<GraphJob::Claim> GraphJob::claim(unsigned Slot) {
  for (size_t Step = 0; Step != Lists.size(); ++Step) {
    List &From = Lists[(Slot + Step) % Lists.size()];
    std::lock_guard Guard(From.Lock);
    if (std::optional<uint32_t> Index =
            Step ? From.Ready.steal() : From.Ready.pop())
      return Claim{*Index, From.Ready.size() != 0};
  }
  return std::nullopt;
}

/// Meets the dependencies of one type on a subgrid. Returns how many consumers
/// that made ready.
size_t GraphJob::release(uint32_t Index, weft_dependency_type Type,
                         unsigned Slot) {
  List &To = Lists[Slot % Lists.size()];
  size_t Released = 0;
  for (const Dependency &Consumer : Graph.consumers(Index)) {
    if (Consumer.Type != Type) {
      // The kernels' data drive the graph out of the cache.
      __builtin_prefetch(&Graph.Subgrids[Consumer.Subgrid]);
      __builtin_prefetch(&Unmet[Consumer.Subgrid], /*rw=*/1);
      continue;
    }
    uint32_t Before = Unmet[Consumer.Subgrid]--;
    assert(Before && "a dependency was met twice");
    if (Before != 1)
      continue;
    std::lock_guard Guard(To.Lock);
    To.Ready.push(Consumer.Subgrid);
    ++Released;
  }
  return Released;
}

void GraphJob::recallThreads() {
  if (Starved && Starved.exchange(false))
    Threads.offer(*this, Threads.slots());
}

/// Returns whether the subgrid is finished, or else was shared.
bool GraphJob::run(Claim C, unsigned Slot, const RunFlag &While) {
  const Subgrid &S = Graph.Subgrids[C.Index];
  const Workset &Set = Graph.Worksets[S.Workset];
  const Execution &Run = Runs[Set.Grid];
  weft_geometry Geometry = Run.L.Geometry;
  std::ranges::copy(Set.Data, Geometry.workset_data);
  if (release(C.Index, WEFT_DEPENDENCY_STARTED, Slot) || C.Plenty)
    recallThreads();

  if (const Fusion *Fused = findFusion(Graph, S.Workset)) {
    Fused->run(std::span(Runs).subspan(Set.Grid), S.Groups, Slot);
    release(C.Index, WEFT_DEPENDENCY_COMPLETE, Slot);
    return true;
  }

  Ref<SubgridJob> Shared;
  // A spare thread can start a later group only if that is on offer.
  bool MayWait = Run.L.Kernel->flags & WEFT_KERNEL_ORDERED_GROUPS;
  bool NeedsHelp = ((!C.Plenty && !IsWindow) || itemsOf(S) > LargeItems) &&
                   Threads.slots() > 1 && !Run.isTiny(S.Groups);
  if ((MayWait || NeedsHelp) && groupCount(S.Groups) > 1) {
    try {
      Shared = makeRef<SubgridJob>(*this, C.Index, Run, Geometry, S.Groups,
                                   Threads.slots());
    } catch (const std::bad_alloc &) {
      // Running it alone needs no memory.
    }
  }
  if (Shared) {
    uint32_t Offers = Threads.offer(*Shared, Shared->width() - 1);
    if (Shared->work(Slot, While))
      Threads.withdraw(*Shared, Offers);
    return false;
  }
  Run.run(Geometry, S.Groups, Slot);
  release(C.Index, WEFT_DEPENDENCY_COMPLETE, Slot);
  return true;
}

void GraphJob::completeShared(uint32_t Index, unsigned Slot) {
  if (size_t Released = release(Index, WEFT_DEPENDENCY_COMPLETE, Slot))
    Threads.offer(*this, std::min<size_t>(Released, Threads.slots()));
  countFinished(1);
}

void GraphJob::countFinished(uint32_t Count) {
  if (!Count || Unfinished.fetch_sub(Count) != Count)
    return;
  std::optional<Error> Failure;
  for (Execution &Run : Runs)
    if (std::optional<Error> Found = Run.finish(); !Failure)
      Failure = Found;
  W.finish(Failure ? &*Failure : nullptr);
}

bool GraphJob::work(unsigned Slot, const RunFlag &While) noexcept {
  uint32_t Finished = 0;
  bool Exhausted = false;
  while (!Exhausted && While > 0) {
    std::optional<Claim> Next = claim(Slot);
    if (!Next) {
      // Whoever adds work after the second look will see the flag.
      Starved = true;
      Next = claim(Slot);
    }
    if (Next)
      Finished += run(*Next, Slot, While);
    Exhausted = !Next;
  }
  countFinished(Finished);
  return Exhausted;
}

void weft::rt::submitGraph(Pool &Threads, Work &W, const weft_graph &Graph,
                           std::span<const Launch *const> Grids) {
  Threads.start();
  auto Run = makeRef<GraphJob>(Threads, W, Graph, Grids);
  W.start();
  Threads.offer(*Run, Threads.slots());
}
