#include "Tracker.h"

#include <algorithm>
#include <thread>

using namespace std::chrono_literals;

namespace weft::rt::cuda {

static constexpr auto WatchInterval = 250us;
/// Waking the watcher costs a submission a system call, so it stays awake for
/// this many intervals without work.
static constexpr unsigned IdleIntervals = 200;
/// After this, waking up late costs a waiting thread little in proportion.
static constexpr uint64_t SpinNanoseconds = 100'000'000;

Tracker::Tracker(const Gpu &Device) : Device(Device) {
  std::thread([this] { watch(); }).detach();
}

Tracker::OwnedEvent Tracker::record(bool Timed) const {
  Event Created = nullptr;
  WEFT_CUDA(cuEventCreate, &Created, Timed ? 0 : UntimedEvent);
  OwnedEvent Owned(Created);
  WEFT_CUDA(cuEventRecord, Created, Device.Commands);
  return Owned;
}

void Tracker::submit(Work &W, const std::function<void()> &Enqueue) noexcept {
  if (W.Timed)
    W.Started = weft_time_ns();
  try {
    ContextScope Scope(Device.Primary);
    std::lock_guard Guard(Lock);
    Pending &P = InFlight.emplace_back(Pending{&W});
    ++Submissions;
    Submitted.notify_one();
    try {
      if (W.Timed)
        P.Start = record(true);
      Enqueue();
      if (W.Timed)
        P.End = record(true);
    } catch (...) {
      // A part of it may be running, so it ends in its turn.
      P.Failure = std::make_unique<Error>(currentError());
    }
  } catch (...) {
    Error Failure = currentError();
    W.finish(&Failure);
  }
}

static bool isDone(Result Status, const char *Call) {
  if (Status != Result::NotReady)
    check(Status, Call);
  return Status == Result::Success;
}

size_t Tracker::countEnded() const {
  if (isDone(driver().cuStreamQuery(Device.Commands), "the GPU's work"))
    return InFlight.size();
  size_t Ended = 0;
  for (size_t I = 0; I < InFlight.size(); ++I) {
    if (!InFlight[I].End)
      continue;
    if (!isDone(driver().cuEventQuery(InFlight[I].End.get()), "the GPU's work"))
      break;
    Ended = I + 1;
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

void Tracker::collect(std::unique_lock<std::mutex> &Held) noexcept {
  if (Finishing || InFlight.empty())
    return;
  // A fault loses the context, and with it all that is in flight.
  size_t Ended = InFlight.size();
  Error Fault;
  try {
    ContextScope Scope(Device.Primary);
    size_t Count = countEnded();
    for (size_t I = 0; I < Count; ++I) {
      Pending &P = InFlight[I];
      if (P.Start && P.End)
        readTimes(P);
      P.Start.reset();
      P.End.reset();
    }
    Ended = Count;
  } catch (...) {
    Fault = currentError();
  }

  Finishing = true;
  for (; Ended > 0; --Ended) {
    Pending P = std::move(InFlight.front());
    InFlight.pop_front();
    Held.unlock();
    P.Command->finish(P.Failure    ? P.Failure.get()
                      : Fault.Code ? &Fault
                                   : nullptr);
    Held.lock();
  }
  Finishing = false;
}

void Tracker::assist(const std::atomic<int32_t> &Status) noexcept {
  uint64_t Deadline = weft_time_ns() + SpinNanoseconds;
  std::unique_lock Held(Lock);
  ++Assistants;
  while (Status.load(std::memory_order_acquire) > 0 && !InFlight.empty() &&
         weft_time_ns() < Deadline) {
    collect(Held);
    // Lets other threads submit.
    Held.unlock();
    Held.lock();
  }
  --Assistants;
}

void Tracker::watch() noexcept {
  std::unique_lock Held(Lock);
  for (unsigned Idle = 0;;) {
    uint64_t Seen = Submissions;
    Held.unlock();
    std::this_thread::sleep_for(WatchInterval);
    Held.lock();
    Idle = Submissions == Seen && InFlight.empty() ? Idle + 1 : 0;
    if (Idle > IdleIntervals)
      Submitted.wait(Held, [&] { return Submissions != Seen; });
    if (!Assistants)
      collect(Held);
    if (InFlight.empty() || InFlight.back().End)
      continue;
    try {
      ContextScope Scope(Device.Primary);
      InFlight.back().End = record(false);
    } catch (...) {
      // Whatever is wrong with the context, the next poll reports it.
      continue;
    }
  }
}

} // namespace weft::rt::cuda
