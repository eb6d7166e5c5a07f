#include "overlap/Pipeline.h"
#include "cpu/GraphJob.h"
#include "cpu/Pools.h"
#include "overlap/Footprint.h"
#include "overlap/SharedPages.h"
#include "overlap/TransferKernels.h"

#include <algorithm>
#include <thread>

using namespace weft::rt;

/// A launch waits for the next for about a fiftieth of the time that its
/// threads will take, at 10 bytes a nanosecond each.
constexpr uint64_t BytesPerNanosecondOfDelay = 500, LongestDelayNs = 500'000;

static void endBeforeVariablesChange(std::vector<const Launch *> &Window) {
  if (std::ranges::none_of(Window, [](auto *L) { return readsVariables(*L); }))
    return;
  bool Read = false, Written = false;
  for (size_t I = 0; I != Window.size(); ++I) {
    bool Reads = readsVariables(*Window[I]);
    bool Writes = mayWriteVariables(*Window[I]);
    if ((Reads && Written) || (Writes && Read))
      return Window.resize(I);
    Read |= Reads;
    Written |= Writes;
  }
}

namespace {
/// Gives the program a moment to enqueue more, and then starts the window.
class GatherJob final : public Job {
public:
  GatherJob(Work &W, uint64_t DelayNs, void (*RunAlone)(Work &) noexcept)
      : W(W), DelayNs(DelayNs), RunAlone(RunAlone) {
    For = W.Id;
  }

  bool work(unsigned Slot, const RunFlag &While) noexcept override;

private:
  void linger(const RunFlag &While);
  bool startWindow();

  Work &W;
  const uint64_t DelayNs;
  void (*const RunAlone)(Work &) noexcept;
  std::atomic<bool> Claimed{false}, Hurry{false};
};
} // namespace

void GatherJob::linger(const RunFlag &While) {
  const Operation *Next[MaxWindowLaunches - 1];
  for (size_t Seen = SIZE_MAX; !Hurry && While > 0;) {
    Work::Successors Now = W.successors(Next);
    if (!Now.MayGrow || Now.Count == std::exchange(Seen, Now.Count))
      return;
    // This thread may have been woken on the core of the one that enqueues.
    for (uint64_t End = weft_time_ns() + DelayNs;
         !Hurry && While > 0 && weft_time_ns() < End;)
      std::this_thread::yield();
  }
}

bool GatherJob::startWindow() {
  const Operation *Next[MaxWindowLaunches - 1];
  std::span Successors(Next, W.successors(Next).Count);
  if (Successors.empty())
    return false;
  std::unique_ptr<Pipeline> &State = *W.QueuePipeline;
  if (!State)
    State = std::make_unique<Pipeline>();
  State->Transfers.clear();

  std::vector<const Launch *> Window = {&std::get<Launch>(W.Op)};
  for (const Operation *Op : Successors) {
    const Launch *L = std::get_if<Launch>(Op);
    if (!L)
      L = State->Transfers.emplace_back(launchForTransfer(*Op)).get();
    if (!L || runsAlone(*L))
      break;
    Window.push_back(L);
  }
  endBeforeVariablesChange(Window);
  if (Window.size() == 1)
    return false;
  const WindowPlan &Plan = State->Plans.get(Window);
  Window.resize(Plan.Length);
  // Unlike the plan, this may change while the addresses stay the same.
  if (!Plan.Graph || mayMeetInSharedPages(Plan)) {
    State->NotWorthIt = Plan.Length;
    return false;
  }
  State->RanAhead = Plan.Length - 1;
  try {
    submitGraph(workerPool(), W, *Plan.Graph, Window);
  } catch (...) {
    State->RanAhead = 0;
    throw;
  }
  return true;
}

bool GatherJob::work(unsigned Slot, const RunFlag &While) noexcept {
  // A thread that waits has stopped enqueueing.
  if (workerPool().isWaiter(Slot, While))
    Hurry = true;
  if (Claimed.exchange(true)) {
    // The job stays listed, for the program's thread to find.
    while (!Hurry && While > 0)
      std::this_thread::yield();
    return Hurry;
  }
  linger(While);
  Hurry = true;
  try {
    if (startWindow())
      return true;
  } catch (...) {
    // The launches can still run one by one.
  }
  RunAlone(W);
  return true;
}

bool weft::rt::finishIfRanAhead(Work &W) noexcept {
  Pipeline *State = W.QueuePipeline ? W.QueuePipeline->get() : nullptr;
  if (State && State->NotWorthIt)
    --State->NotWorthIt;
  if (!State || !State->RanAhead)
    return false;
  --State->RanAhead;
  W.start();
  W.finish(nullptr);
  return true;
}

bool weft::rt::openWindow(Work &W, const Launch &L,
                          void (*RunAlone)(Work &) noexcept) {
  if (!W.QueuePipeline || (*W.QueuePipeline && (*W.QueuePipeline)->NotWorthIt))
    return false;
  uint64_t Bytes = bytesIfLarge(L);
  if (!Bytes)
    return false;
  Pool &Workers = workerPool();
  Workers.start();
  uint64_t Delay = Bytes / Workers.slots() / BytesPerNanosecondOfDelay;
  Workers.offer(
      *makeRef<GatherJob>(W, std::min(Delay, LongestDelayNs), RunAlone),
      Workers.slots());
  return true;
}
