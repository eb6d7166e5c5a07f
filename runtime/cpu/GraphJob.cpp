// A subgrid is ready when its count of unmet dependencies reaches 0. Under
// append order all seats claim from one list. Under locality each seat has its
// own, which starts with a contiguous part of the roots and receives the
// consumers that the seat makes ready; a seat that runs dry takes from others.
//
// While there are enough subgrids to go round, a thread runs the one that it
// claims alone, which keeps its data in one cache. Otherwise it shares the
// subgrid as a plain launch is shared.

#include "cpu/GraphJob.h"
#include "Arithmetic.h"
#include "ReadyList.h"
#include "cpu/Execution.h"

#include <deque>

using namespace weft::rt;

namespace {

class GraphJob final : public Job {
public:
  GraphJob(Pool &Threads, Work &W, const weft_graph &Graph);

  bool work(unsigned Seat, const Shift &While) noexcept override;
  /// The end of a subgrid that was shared.
  void completeShared(uint32_t Index, unsigned Seat);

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

  std::optional<Claim> claim(unsigned Seat);
  bool run(Claim C, unsigned Seat, const Shift &While);
  size_t release(uint32_t Index, weft_dependency_type Type, unsigned Seat);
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
  /// Set when a thread may have left for want of work.
  std::atomic<bool> Starved{false};
  std::atomic<uint32_t> Unfinished;
};

class SubgridJob final : public BoxJob {
public:
  SubgridJob(GraphJob &Parent, uint32_t Index, const Execution &Run,
             const weft_geometry &Geometry, const weft_group_range &Groups,
             unsigned Seats)
      : BoxJob(Groups, Run.tiling(Groups, Seats), Seats), Parent(&Parent),
        Index(Index), Run(Run), Geometry(Geometry) {
    For = Parent.For;
  }

private:
  void run(const weft_group_range &Part, unsigned Seat) noexcept override {
    Run.run(Geometry, Part, Seat);
  }
  void complete(unsigned Seat) noexcept override {
    Parent->completeShared(Index, Seat);
  }

  Ref<GraphJob> Parent;
  uint32_t Index;
  const Execution &Run;
  weft_geometry Geometry;
};

} // namespace

static uint64_t itemsOf(const weft_graph &Graph, const Subgrid &S) {
  const Launch &L = *Graph.Grids[Graph.Worksets[S.Workset].Grid];
  return saturatingMultiply(groupCount(S.Groups),
                            volume(L.Geometry.local_size));
}

GraphJob::GraphJob(Pool &Threads, Work &W, const weft_graph &Graph)
    : Threads(Threads), W(W), Graph(Graph), Unmet(Graph.Subgrids.size()),
      Unfinished(Graph.Subgrids.size()) {
  For = W.Place;
  for (const std::shared_ptr<Launch> &Grid : Graph.Grids)
    Runs.emplace_back(*Grid);
  do
    Lists.emplace_back(Graph);
  while (Graph.Policy == WEFT_POLICY_LOCALITY &&
         Lists.size() != Threads.seats());

  uint64_t Roots = 0, Items = 0;
  for (const Subgrid &S : Graph.Subgrids) {
    Roots += !S.DependencyCount;
    Items = saturatingAdd(Items, itemsOf(Graph, S));
  }
  LargeItems = Items / (8 * Threads.seats());
  uint64_t Root = Roots;
  for (uint32_t I = Unmet.size(); I--;) {
    uint32_t Count = Graph.Subgrids[I].DependencyCount;
    Unmet[I].store(Count, std::memory_order_relaxed);
    if (!Count)
      Lists[--Root * Lists.size() / Roots].Ready.push(I);
  }
}

std::optional<GraphJob::Claim> GraphJob::claim(unsigned Seat) {
  for (size_t Step = 0; Step != Lists.size(); ++Step) {
    List &From = Lists[(Seat + Step) % Lists.size()];
    std::lock_guard Guard(From.Lock);
    if (std::optional<uint32_t> Index = From.Ready.pop())
      return Claim{*Index, From.Ready.size() != 0};
  }
  return std::nullopt;
}

/// Meets the dependencies of one type on a subgrid. Returns how many consumers
/// that made ready.
size_t GraphJob::release(uint32_t Index, weft_dependency_type Type,
                         unsigned Seat) {
  List &To = Lists[Seat % Lists.size()];
  size_t Released = 0;
  for (const Dependency &Consumer : Graph.consumers(Index)) {
    if (Consumer.Type != Type || --Unmet[Consumer.Subgrid])
      continue;
    std::lock_guard Guard(To.Lock);
    To.Ready.push(Consumer.Subgrid);
    ++Released;
  }
  return Released;
}

void GraphJob::recallThreads() {
  if (Starved && Starved.exchange(false))
    Threads.offer(*this, Threads.seats());
}

/// Returns whether the subgrid is finished, or else was shared.
bool GraphJob::run(Claim C, unsigned Seat, const Shift &While) {
  const Subgrid &S = Graph.Subgrids[C.Index];
  const Workset &Set = Graph.Worksets[S.Workset];
  const Execution &Run = Runs[Set.Grid];
  weft_geometry Geometry = Run.L.Geometry;
  std::ranges::copy(Set.Data, Geometry.workset_data);
  if (release(C.Index, WEFT_DEPENDENCY_STARTED, Seat) || C.Plenty)
    recallThreads();

  Ref<SubgridJob> Shared;
  if ((!C.Plenty || itemsOf(Graph, S) > LargeItems) && Threads.seats() > 1 &&
      groupCount(S.Groups) > 1 && !Run.isTiny(S.Groups)) {
    try {
      Shared = makeRef<SubgridJob>(*this, C.Index, Run, Geometry, S.Groups,
                                   Threads.seats());
    } catch (const std::bad_alloc &) {
      // Running it alone needs no memory.
    }
  }
  if (Shared) {
    uint32_t Offers = Threads.offer(*Shared, Shared->width() - 1);
    if (Shared->work(Seat, While))
      Threads.withdraw(*Shared, Offers);
    return false;
  }
  Run.run(Geometry, S.Groups, Seat);
  release(C.Index, WEFT_DEPENDENCY_COMPLETE, Seat);
  return true;
}

void GraphJob::completeShared(uint32_t Index, unsigned Seat) {
  if (size_t Released = release(Index, WEFT_DEPENDENCY_COMPLETE, Seat))
    Threads.offer(*this, std::min<size_t>(Released, Threads.seats()));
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

bool GraphJob::work(unsigned Seat, const Shift &While) noexcept {
  uint32_t Finished = 0;
  bool Exhausted = false;
  while (!Exhausted && While > 0) {
    std::optional<Claim> Next = claim(Seat);
    if (!Next) {
      // Whoever adds work after the second look will see the flag.
      Starved = true;
      Next = claim(Seat);
    }
    if (Next)
      Finished += run(*Next, Seat, While);
    Exhausted = !Next;
  }
  countFinished(Finished);
  return Exhausted;
}

void weft::rt::submitGraph(Pool &Threads, Work &W, const weft_graph &Graph) {
  Threads.start();
  auto Run = makeRef<GraphJob>(Threads, W, Graph);
  W.start();
  Threads.offer(*Run, Threads.seats());
}
