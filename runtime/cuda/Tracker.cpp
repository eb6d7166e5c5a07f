#include "Tracker.h"

#include <algorithm>

using namespace std::chrono_literals;

namespace weft::rt::cuda {

static constexpr auto WatchInterval = 250us;
/// Waking the watcher costs a submission a system call, so it stays awake for
/// this many intervals without work.
static constexpr unsigned IdleIntervals = 200;
/// After this, waking up late costs a waiting thread little in proportion.
static constexpr uint64_t SpinNanoseconds = 100'000'000;

bool Tracker::isIdle() const {
  return std::ranges::all_of(Lanes, &Lane::isIdle);
}

size_t Tracker::findLane(const void *Queue) {
  auto Found = std::ranges::find(Lanes, Queue, &Lane::Queue);
  if (Found == Lanes.end())
    Found = std::ranges::find_if(Lanes, &Lane::isIdle);
  if (Found == Lanes.end())
    Found = Lanes.insert(Found, std::make_unique<Lane>());
  (*Found)->Queue = Queue;
  return Found - Lanes.begin();
}

void Tracker::submit(Work &W, std::shared_ptr<KernelCache> Cache,
                     size_t Slots) {
  std::lock_guard Guard(Lock);
  if (Submissions == 0)
    std::thread([this] { watch(); }).detach();
  ++Submissions;
  if (IsDormant && IsDormant.exchange(0))
    wakeSleepers(IsDormant);
  size_t Index = findLane(W.Id.Queue);
  Stream In = Cache->Device->stream(Index);
  Lane &L = *Lanes[Index];
  L.append(W, std::move(Cache), In, Slots);
  if (Feeding != &L)
    L.feed();
}

bool Tracker::hasWork() {
  std::lock_guard Guard(Lock);
  return !isIdle();
}

/// Returns whether it has run some work to its end.
bool Tracker::feed(Lane &L, Locked &Held) noexcept {
  Pending *Blocking = Feeding == &L ? nullptr : L.feed();
  if (!Blocking || Feeding)
    return false;
  Feeding = &L;
  Held.unlock();
  Lane::run(*Blocking);
  Held.lock();
  Feeding = nullptr;
  L.pass();
  L.feed();
  return true;
}

void Tracker::collect(Lane &L, Locked &Held) noexcept {
  // A callback that waits for later work comes back here.
  std::thread::id Self = std::this_thread::get_id(), Outer = Finisher;
  if (Outer != std::thread::id() && Outer != Self)
    return;
  L.poll();
  L.takeEnded(Ended);
  if (Ended.empty())
    return;
  Finisher = Self;
  Held.unlock();
  while (!Ended.empty()) {
    Work &W = *Ended.front().Command;
    std::unique_ptr<Error> Failure = std::move(Ended.front().Failure);
    // Whoever sees the work end may release the rest, and then reset the GPU.
    Ended.pop_front();
    W.finish(Failure.get());
  }
  Held.lock();
  Finisher = Outer;
}

// NOLINTBEGIN(modernize-loop-convert): lanes come while the lock is released.
void Tracker::assist(const std::atomic<int32_t> &Status) noexcept {
  Locked Held(Lock);
  // No other thread can take over from a callback.
  bool IsInCallback = Finisher == std::this_thread::get_id();
  uint64_t Deadline =
      IsInCallback ? UINT64_MAX : weft_time_ns() + SpinNanoseconds;
  ++Assistants;
  while (Status.load(std::memory_order_acquire) > 0 &&
         (!isIdle() ||
          (IsInCallback ? !Ended.empty() : Finisher != std::thread::id())) &&
         weft_time_ns() < Deadline) {
    for (size_t I = 0; I != Lanes.size(); ++I) {
      Lane &L = *Lanes[I];
      feed(L, Held);
      L.endBurst();
      collect(L, Held);
    }
    // Lets other threads submit.
    Held.unlock();
    Held.lock();
  }
  --Assistants;
}

void Tracker::watch() noexcept {
  Locked Held(Lock);
  for (unsigned Idle = 0;;) {
    uint64_t Seen = Submissions;
    Held.unlock();
    std::this_thread::sleep_for(WatchInterval);
    Held.lock();
    Idle = Submissions == Seen && isIdle() ? Idle + 1 : 0;
    if (Idle > IdleIntervals) {
      IsDormant = 1;
      Held.unlock();
      while (IsDormant)
        sleepWhile(IsDormant, 1);
      Held.lock();
    }
    for (bool Ran = true; Ran && !Assistants;) {
      Ran = false;
      for (size_t I = 0; I != Lanes.size(); ++I) {
        Lane &L = *Lanes[I];
        collect(L, Held);
        Ran |= feed(L, Held);
        L.noticePause();
      }
    }
    for (const std::unique_ptr<Lane> &L : Lanes)
      L->markProgress();
  }
}
// NOLINTEND(modernize-loop-convert)

} // namespace weft::rt::cuda
