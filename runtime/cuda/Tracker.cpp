#include "Tracker.h"

#include "Operations.h"

#include <algorithm>
#include <utility>

using namespace std::chrono_literals;

namespace weft::rt::cuda {

static constexpr auto WatchInterval = 250us;
/// Waking the watcher costs a submission a system call, so it stays awake for
/// this many intervals without work.
static constexpr unsigned IdleIntervals = 200;
/// After this, waking up late costs a waiting thread little in proportion.
static constexpr uint64_t SpinNanoseconds = 100'000'000;

static Owned<CUevent_st> record(const Gpu &Device, bool Timed) {
  Event Created = nullptr;
  WEFT_CUDA(cuEventCreate, &Created, Timed ? 0 : UntimedEvent);
  auto Recorded = Device.Primary.own(Created, driver().cuEventDestroy);
  WEFT_CUDA(cuEventRecord, Created, Device.Commands.get());
  return Recorded;
}

/// Keeps the exception being handled, unless there was an earlier one.
static void noteFailure(std::unique_ptr<Error> &Failure) {
  if (!Failure)
    Failure = std::make_unique<Error>(currentError());
}

void Tracker::start(Pending &P) noexcept {
  Work &W = *P.Command;
  if (W.Timed)
    W.Started = weft_time_ns();
  try {
    ContextScope Scope(P.Device->Primary);
    try {
      if (W.Timed)
        P.Start = record(*P.Device, /*Timed=*/true);
      enqueue(W.Op, *P.Device);
      if (W.Timed)
        P.End = record(*P.Device, /*Timed=*/true);
    } catch (...) {
      // A part of it may be running, so it ends in its turn.
      noteFailure(P.Failure);
    }
    if (P.MayBlock)
      complete(W.Op, *P.Device);
  } catch (...) {
    noteFailure(P.Failure);
  }
}

bool Tracker::hasRoomFor(const Pending &P) const {
  return P.MayBlock ? InFlight.empty() : SlotsInFlight + P.Slots <= StreamSlots;
}

void Tracker::submit(Work &W, std::shared_ptr<Gpu> Device, size_t Slots) {
  std::lock_guard Guard(Lock);
  if (Submissions == 0)
    std::thread([this] { watch(); }).detach();
  ++Submissions;
  Submitted.notify_one();
  bool MayBlock = Slots > StreamSlots;
  Pending P = {&W, std::move(Device), MayBlock, MayBlock ? 0 : Slots};
  if (MayBlock || !Backlog.empty() || !hasRoomFor(P)) {
    Backlog.push_back(std::move(P));
    return;
  }
  start(InFlight.emplace_back(std::move(P)));
  SlotsInFlight += Slots;
}

bool Tracker::hasWork() {
  std::lock_guard Guard(Lock);
  return !isIdle();
}

/// Moves work from the backlog to the stream. Returns whether it has run some
/// to its end.
bool Tracker::feed(Locked &Held) noexcept {
  bool Ran = false;
  while (!Feeding && !Backlog.empty() && hasRoomFor(Backlog.front())) {
    Pending &P = Backlog.front();
    if (P.MayBlock) {
      Feeding = Ran = true;
      Held.unlock();
      start(P);
      Held.lock();
      Feeding = false;
    } else {
      start(P);
    }
    SlotsInFlight += P.Slots;
    InFlight.splice(InFlight.end(), Backlog, Backlog.begin());
  }
  return Ran;
}

static bool isDone(Result Status) {
  if (Status != Result::NotReady)
    check(Status, "the GPU's work");
  return Status == Result::Success;
}

size_t Tracker::countEnded() const {
  if (isDone(driver().cuStreamQuery(InFlight.front().Device->Commands.get())))
    return InFlight.size();
  size_t Seen = 0, Ended = 0;
  for (const Pending &P : InFlight) {
    ++Seen;
    if (P.End && !isDone(driver().cuEventQuery(P.End.get())))
      break;
    // Work that may block was run to its end.
    if (P.End || P.MayBlock)
      Ended = Seen;
  }
  return Ended;
}

/// The device measures how long the work took. It began no sooner than it was
/// submitted, or than the timed work before it ended.
void Tracker::readTimes(Pending &P) {
  float Milliseconds = 0;
  WEFT_CUDA(cuEventElapsedTime, &Milliseconds, P.Start.get(), P.End.get());
  Work &W = *P.Command;
  W.Started = std::max(W.Started, LastEnded);
  W.Ended = LastEnded = W.Started + uint64_t(Milliseconds * 1e6);
}

/// Marks the work that has ended.
void Tracker::poll() noexcept {
  try {
    ContextScope Scope(InFlight.front().Device->Primary);
    auto P = InFlight.begin();
    for (size_t Count = countEnded(); Count > 0; --Count, ++P) {
      if (!P->HasEnded && P->Start && P->End)
        readTimes(*P);
      P->HasEnded = true;
    }
  } catch (...) {
    // A fault loses the context, and with it all that is in flight.
    for (Pending &P : InFlight)
      if (!std::exchange(P.HasEnded, true))
        noteFailure(P.Failure);
  }
}

void Tracker::collect(Locked &Held) noexcept {
  // A callback that waits for later work comes back here.
  std::thread::id Self = std::this_thread::get_id(), Outer = Finisher;
  if (InFlight.empty() || (Outer != std::thread::id() && Outer != Self))
    return;
  if (!InFlight.front().HasEnded)
    poll();
  Finisher = Self;
  while (!InFlight.empty() && InFlight.front().HasEnded) {
    std::list<Pending> Ended;
    Ended.splice(Ended.end(), InFlight, InFlight.begin());
    SlotsInFlight -= Ended.front().Slots;
    Held.unlock();
    Work &W = *Ended.front().Command;
    std::unique_ptr<Error> Failure = std::move(Ended.front().Failure);
    // Whoever sees the work end may release the rest, and then reset the GPU.
    Ended.clear();
    W.finish(Failure.get());
    Held.lock();
  }
  Finisher = Outer;
}

void Tracker::assist(const std::atomic<int32_t> &Status) noexcept {
  Locked Held(Lock);
  // No other thread can take over from a callback.
  uint64_t Deadline = Finisher == std::this_thread::get_id()
                          ? UINT64_MAX
                          : weft_time_ns() + SpinNanoseconds;
  ++Assistants;
  while (Status.load(std::memory_order_acquire) > 0 && !isIdle() &&
         weft_time_ns() < Deadline) {
    feed(Held);
    collect(Held);
    // Lets other threads submit.
    Held.unlock();
    Held.lock();
  }
  --Assistants;
}

/// Lets the work so far be seen to end while later work is running.
void Tracker::markProgress() noexcept {
  if (InFlight.empty() || InFlight.back().End)
    return;
  Pending &Last = InFlight.back();
  try {
    ContextScope Scope(Last.Device->Primary);
    Last.End = record(*Last.Device, /*Timed=*/false);
  } catch (...) {
    // Whatever is wrong with the context, the next poll reports it.
    return;
  }
}

void Tracker::watch() noexcept {
  Locked Held(Lock);
  for (unsigned Idle = 0;;) {
    uint64_t Seen = Submissions;
    Held.unlock();
    std::this_thread::sleep_for(WatchInterval);
    Held.lock();
    Idle = Submissions == Seen && isIdle() ? Idle + 1 : 0;
    if (Idle > IdleIntervals)
      Submitted.wait(Held, [&] { return Submissions != Seen; });
    while (!Assistants) {
      collect(Held);
      if (!feed(Held))
        break;
    }
    markProgress();
  }
}

} // namespace weft::rt::cuda
