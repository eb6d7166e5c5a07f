#include "Event.h"
#include "cpu/Pools.h"
#include "weft/Process/Nesting.h"

#include <algorithm>
#include <cstdio>
#include <optional>

using namespace weft;
using namespace weft::rt;

Mutex weft::rt::EventLock;
uint64_t weft::rt::NextSerial;
uint32_t weft::rt::ForkCount;

/// A chain in which each callback enqueues a short command and sets the next
/// callback need never end. After this many links, it leaves the thread that
/// began it, which may be the one that would stop it.
constexpr unsigned LinksPerThread = 64;

namespace {
struct ThreadState {
  weft_event *FirstReady = nullptr, *LastReady = nullptr;
  bool Dispatching = false;
  bool InCallback = false;
  /// How many callbacks have been set from within callbacks.
  unsigned Links = 0;
};
} // namespace

static thread_local ThreadState Thread;

/// Runs \p Callbacks here, unless they would continue a long chain.
template <typename Fn> static void runOrPassOn(Fn Callbacks) {
  if (!Nesting::isDeep() || !runInBackground(Callbacks))
    Nesting::call(Callbacks);
}

/// Moves the thread's ready events to another thread, if it can.
[[gnu::noinline]] static void passOnReady(ThreadState &T) {
  if (runInBackground([First = T.FirstReady, Last = T.LastReady] {
        Thread.FirstReady = First;
        Thread.LastReady = Last;
        dispatchReady();
      }))
    T.FirstReady = nullptr;
}

void weft::rt::dispatchReady() noexcept {
  ThreadState &T = Thread;
  if (std::exchange(T.Dispatching, true))
    return;
  unsigned LinksBefore = T.Links;
  while (weft_event *Event = T.FirstReady) {
    T.FirstReady = std::exchange(Event->NextReady, nullptr);
    Event->dispatch();
    if (T.FirstReady && T.Links - LinksBefore > LinksPerThread)
      passOnReady(T);
  }
  T.Dispatching = false;
}

weft_event *weft::rt::makeCarrier(std::unique_ptr<Preparation> Steps) {
  auto *Carrier = new weft_event(WEFT_COMPLETE);
  Carrier->Steps = std::move(Steps);
  return Carrier;
}

void weft_event::keepFault(Ref<weft_event> &Kept, weft_event *Fault) {
  if (Fault && (!Kept || Kept->ReportedAt <= Fault->ReportedAt))
    Kept = Ref(Fault);
}

void weft_event::waitFor(weft_event &Other, Edge &E, bool PassesFailure) {
  if (Other.hasEnded()) {
    DependencyFailed |= PassesFailure && Other.Status < 0;
    inherit(Other.fault());
    return;
  }
  E = {this, PassesFailure};
  *std::exchange(Other.WaitersEnd, &E.Next) = &E;
  block();
}

void weft_event::unblock() {
  assert(Blockers && "unblocked more often than blocked");
  if (--Blockers || hasEnded())
    return;
  ThreadState &T = Thread;
  (T.FirstReady ? T.LastReady->NextReady : T.FirstReady) = this;
  T.LastReady = this;
}

void weft_event::abandon() {
  if (!hasEnded()) {
    Status = WEFT_ERROR_ABORTED;
    IsFault = true;
  }
  Life = Retired;
  Callbacks.clear();
}

Error weft_event::error() const {
  if (Failure)
    return *Failure;
  // A command lacks a message after a fork, or if there was no room for one.
  Error E{Device ? weft_result(status()) : WEFT_ERROR_ABORTED};
  if (Device)
    snprintf(E.Message, sizeof(E.Message), "the command failed with %s",
             weft_result_name(E.Code));
  else
    snprintf(E.Message, sizeof(E.Message), "a user event failed with status %d",
             status());
  return E;
}

void weft_event::runDueCallbacks() noexcept {
  for (;;) {
    std::unique_lock Guard(EventLock);
    int32_t Now = Status;
    auto Earliest = std::ranges::max_element(Callbacks, {}, &Callback::Wanted);
    if (Earliest == Callbacks.end() || Earliest->Wanted < Now)
      return;
    Callback Due = *Earliest;
    Callbacks.erase(Earliest);
    Guard.unlock();

    bool Outer = std::exchange(Thread.InCallback, true);
    Due.Function(this, Now < 0 ? Now : int32_t(Due.Wanted), Due.Data);
    Thread.InCallback = Outer;
  }
}

void weft_event::onStatus(weft_status Wanted, weft_event_callback Function,
                          void *Data) {
  {
    std::lock_guard Guard(EventLock);
    Callbacks.push_back({Wanted, Function, Data});
    HasCallbacks = true;
  }
  Thread.Links += Thread.InCallback;
  // The callback may release the caller's reference.
  if (Status <= Wanted)
    runOrPassOn([Self = Ref(this)] { Self->runDueCallbacks(); });
}

void weft_event::advance(weft_status Next) noexcept {
  Status = Next;
  if (HasCallbacks)
    runDueCallbacks();
}

bool weft_event::end(int32_t Last, const Error *Cause) noexcept {
  std::unique_lock Guard(EventLock);
  if (hasEnded())
    return false;
  if (Cause)
    Failure.reset(new (std::nothrow) Error(*Cause));
  IsFault = Device && Last < 0 && Last != WEFT_ERROR_DEPENDENCY;
  if (IsFault)
    Upstream = {};
  EndedAtFork = ForkCount;
  ending(Last);
  Status = Last;
  for (Edge *E = FirstWaiter; E; E = E->Next) {
    E->Waiter->DependencyFailed |= E->PassesFailure && Last < 0;
    if (!E->Waiter->hasEnded())
      E->Waiter->inherit(fault());
    E->Waiter->unblock();
  }
  if (Callbacks.empty()) {
    retire(Guard);
  } else {
    Guard.unlock();
    auto Conclude = [Self = Ref(this)] {
      Self->runDueCallbacks();
      std::unique_lock Again(EventLock);
      Self->retire(Again);
    };
    // Commands cannot nest like this: they end one by one in dispatchReady().
    if (Device)
      Conclude();
    else
      runOrPassOn(Conclude);
  }
  dispatchReady();
  return true;
}

void weft_event::retire(std::unique_lock<Mutex> &Guard) noexcept {
  retired();
  Guard.unlock();
  if (Life.exchange(Retired) == LiveWithSleepers)
    wakeSleepers(Life);
}

void weft_event::wait(bool ForQueue) noexcept {
  // A callback should not wait. If one does, it must not wait for itself, nor
  // for commands that this thread has yet to dispatch.
  ThreadState &T = Thread;
  bool Outer = std::exchange(T.Dispatching, false);
  dispatchReady();
  // Nor can a child wait for callbacks that its parent was running.
  if (!(hasEnded() && (T.InCallback || EndedAtFork != ForkCount)) &&
      Life != Retired) {
    resumeWorkers(/*IsAwaited=*/true);
    if (Device)
      Device->lend({Life, {Origin, Serial}, ForQueue || FollowsAll});
    for (int32_t Seen = Life; Seen != Retired; Seen = Life)
      if (Life.compare_exchange_weak(Seen, LiveWithSleepers))
        sleepWhile(Life, LiveWithSleepers);
  }
  T.Dispatching = Outer;
}

weft_result weft_user_event_create(weft_event **Event) {
  return guarded([&] {
    required(Event, "event");
    *Event = new weft_event(WEFT_SUBMITTED);
  });
}

weft_result weft_user_event_resolve(weft_event *Event, int32_t Status) {
  return guarded([&] {
    if (required(Event, "event").Device)
      fail(WEFT_ERROR_INVALID_VALUE, "only a user event can be resolved");
    if (Status > WEFT_COMPLETE)
      fail(WEFT_ERROR_INVALID_VALUE,
           "a user event ends as complete or negative, not as %d", Status);
    if (!Ref(Event)->end(Status, nullptr))
      fail(WEFT_ERROR_INVALID_VALUE, "the user event is already resolved");
  });
}

/// The error of the first of \p Ended that failed, or else that came after a
/// fault.
static std::optional<Error> reportFailure(std::span<weft_event *const> Ended) {
  weft_event *Cause = nullptr;
  for (weft_event *Event : Ended)
    if (!Cause && Event->status() < 0)
      Cause = Event;
  for (weft_event *Event : Ended)
    if (weft_event *Fault = Event->fault()) {
      std::lock_guard Guard(EventLock);
      Fault->markReported();
      Cause = Cause ? Cause : Fault;
    }
  if (!Cause)
    return std::nullopt;
  return Cause->error();
}

weft_result weft_wait(weft_event *const *Events, size_t Count) {
  return guarded([&] {
    if (Count)
      required(Events, "events");
    std::span All(Events, Count);
    for (weft_event *Event : All)
      required(Event, "events[i]");
    // A callback may release the caller's references meanwhile.
    std::ranges::for_each(All, weft_event_retain);
    std::ranges::for_each(All, [](weft_event *Event) { Event->wait(); });
    std::optional<Error> Failure = reportFailure(All);
    std::ranges::for_each(All, weft_event_release);
    if (Failure)
      throw *Failure;
  });
}

weft_result weft_event_on_status(weft_event *Event, weft_status Status,
                                 weft_event_callback Callback, void *Data) {
  return guarded([&] {
    required(Callback, "callback");
    if (uint32_t(Status) > WEFT_QUEUED)
      fail(WEFT_ERROR_INVALID_VALUE, "unknown status %d", int(Status));
    required(Event, "event").onStatus(Status, Callback, Data);
  });
}

void weft_event_retain(weft_event *Event) { retain(Event); }
void weft_event_release(weft_event *Event) { release(Event); }

int32_t weft_event_status(weft_event *Event) {
  if (Event->Device && !Event->hasEnded())
    resumeWorkers(/*IsAwaited=*/true);
  return Event->status();
}
