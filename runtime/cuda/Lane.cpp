#include "Lane.h"

#include "Operations.h"
#include "overlap/Settings.h"

#include <algorithm>
#include <utility>

namespace weft::rt::cuda {

/// A program that takes longer than this to send more is doing something else.
static constexpr uint64_t PauseNanoseconds = 100'000;

static bool mayBlock(const Pending &P) { return P.Slots > StreamSlots; }

/// Work that may block takes none, since it is run to its end.
static size_t countTaken(const Pending &P) { return mayBlock(P) ? 0 : P.Slots; }

static Owned<CUevent_st> record(const Pending &P, bool Timed) {
  Event Created = nullptr;
  WEFT_CUDA(cuEventCreate, &Created, Timed ? 0 : UntimedEvent);
  auto Recorded = P.device().Primary.own(Created, driver().cuEventDestroy);
  WEFT_CUDA(cuEventRecord, Created, P.In);
  return Recorded;
}

/// Needs the context to be current.
static void start(Pending &P) noexcept {
  Work &W = *P.Command;
  if (W.Timed)
    W.Started = weft_time_ns();
  try {
    if (P.launch())
      P.kernel().load(*P.Cache);
    bool Timed = W.Timed || P.Trial;
    if (Timed)
      P.Start = record(P, /*Timed=*/true);
    enqueue(W.Op, P.In);
    if (Timed)
      P.End = record(P, /*Timed=*/true);
  } catch (...) {
    // A part of it may be running, so it ends in its turn.
    P.noteFailure();
  }
}

void Lane::run(Pending &P) noexcept {
  try {
    ContextScope Scope(P.device().Primary);
    if (P.AlsoLoads)
      P.Cache->tryToLoad(*P.AlsoLoads);
    start(P);
    complete(P.Command->Op, *P.Cache->Device, P.In);
  } catch (...) {
    P.noteFailure();
  }
}

void Lane::append(Work &W, std::shared_ptr<KernelCache> Cache, Stream In,
                  size_t Slots) {
  uint64_t Now = weft_time_ns();
  bool IsInBurst = Now - std::exchange(LastAppended, Now) < PauseNanoseconds;
  Backlog.push_back({&W, std::move(Cache), In, Slots, IsInBurst});
}

bool Lane::hasRoomFor(const Pending &P) const {
  return mayBlock(P) ? InFlight.empty()
                     : SlotsInFlight + P.Slots <= StreamSlots;
}

/// Decides how a launch whose code is loaded will run. Returns whether it has
/// been taken over, with others or by itself.
bool Lane::tryToBatch(Pending &P) {
  bool Batches = overlapSettings().Enabled && !P.Command->Timed;
  if (!Batches) {
    Chain.close();
  } else if (Chain.follow(P)) {
    Run.flush();
    if (Chain.hold(P))
      return true;
  }
  if (!P.AlsoLoads)
    P.AlsoLoads = P.kernel().consultTuner(*P.launch(), *P.Cache, P.Trial);
  if (P.AlsoLoads)
    P.Slots = SIZE_MAX;
  if (!Batches || P.Trial || P.AlsoLoads)
    return false;
  Run.add(P);
  return true;
}

Pending *Lane::feed() noexcept {
  if (Backlog.empty())
    return nullptr;
  // If the context is lost, each call below fails by itself.
  ContextScope Scope(Backlog.front().device().Primary, std::nothrow);
  for (; !Backlog.empty(); pass()) {
    Pending &P = Backlog.front();
    if (!mayBlock(P) && !hasRoomFor(P)) {
      // What is held leaves room for a launch, but perhaps not for more.
      if (!P.launch())
        flush();
      return nullptr;
    }
    bool IsTaken = false;
    if (!Scope) {
      // That reports why.
      P.Slots = SIZE_MAX;
      flush();
    } else if (!std::exchange(P.IsPlanned, true)) {
      try {
        if (P.launch() && !mayBlock(P))
          IsTaken = tryToBatch(P);
        else
          Chain.close();
      } catch (const std::bad_alloc &) {
        Chain.close();
      }
    }
    if (!IsTaken)
      Run.flush();
    if (mayBlock(P))
      return InFlight.empty() ? &P : nullptr;
    if (!IsTaken)
      start(P);
    SlotsInFlight += P.Slots;
  }
  return nullptr;
}

void Lane::flush() noexcept {
  if (!countHeld())
    return;
  ContextScope Scope(InFlight.back().device().Primary, std::nothrow);
  if (!Scope) {
    // Every handle dangles, and the next poll fails all that is in flight.
    Chain = {};
    Run = {};
    return;
  }
  Chain.close();
  Run.flush();
}

void Lane::endBurst() noexcept {
  LastAppended = 0;
  if (Backlog.empty())
    flush();
}

void Lane::noticePause() noexcept {
  if (weft_time_ns() - LastAppended >= PauseNanoseconds)
    endBurst();
}

void Lane::markProgress() noexcept {
  if (InFlight.size() == countHeld())
    return;
  Pending &Last = *std::prev(InFlight.end(), countHeld() + 1);
  if (Last.End)
    return;
  try {
    ContextScope Scope(Last.device().Primary);
    Last.End = record(Last, /*Timed=*/false);
  } catch (...) {
    // Whatever is wrong with the context, the next poll reports it.
    return;
  }
}

static bool isDone(Result Status) {
  if (Status != Result::NotReady)
    check(Status, "the GPU's work");
  return Status == Result::Success;
}

size_t Lane::countEnded() const {
  if (isDone(driver().cuStreamQuery(InFlight.front().In)))
    return InFlight.size() - countHeld();
  size_t Seen = 0, Ended = 0;
  for (const Pending &P : InFlight) {
    ++Seen;
    if (P.End && !isDone(driver().cuEventQuery(P.End.get())))
      break;
    if (P.End || mayBlock(P))
      Ended = Seen;
  }
  return Ended;
}

/// The device measures how long the work took. It began no sooner than it was
/// submitted, or than the timed work before it ended.
void Lane::readTimes(Pending &P) {
  float Milliseconds = 0;
  WEFT_CUDA(cuEventElapsedTime, &Milliseconds, P.Start.get(), P.End.get());
  auto Nanoseconds = uint64_t(Milliseconds * 1e6);
  if (P.Trial)
    P.kernel().report(std::exchange(P.Trial, 0), std::max(Nanoseconds, 1ul));
  Work &W = *P.Command;
  if (!W.Timed)
    return;
  W.Started = std::max(W.Started, LastEnded);
  W.Ended = LastEnded = W.Started + Nanoseconds;
}

void Lane::poll() noexcept {
  if (InFlight.size() == countHeld() || InFlight.front().HasEnded)
    return;
  try {
    ContextScope Scope(InFlight.front().device().Primary);
    auto P = InFlight.begin();
    for (size_t Count = countEnded(); Count > 0; --Count, ++P) {
      if (!P->HasEnded && P->Start && P->End)
        readTimes(*P);
      P->HasEnded = true;
    }
  } catch (...) {
    // A fault loses the context, and with it all that is in flight.
    Chain = {};
    Run = {};
    for (Pending &P : InFlight)
      if (!std::exchange(P.HasEnded, true))
        P.noteFailure();
  }
}

void Lane::takeEnded(std::list<Pending> &Into) noexcept {
  while (!InFlight.empty() && InFlight.front().HasEnded) {
    Pending &P = InFlight.front();
    SlotsInFlight -= countTaken(P);
    if (P.Trial)
      P.kernel().report(P.Trial, 0);
    Into.splice(Into.end(), InFlight, InFlight.begin());
  }
}

} // namespace weft::rt::cuda
