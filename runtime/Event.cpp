#include "Event.h"

#include <algorithm>
#include <cstdio>

using namespace weft::rt;

Mutex weft::rt::EventLock;

namespace {
struct ThreadState {
  weft_event *FirstReady = nullptr, *LastReady = nullptr;
  bool Dispatching = false;
  bool InCallback = false;
};
} // namespace

static thread_local ThreadState Thread;

void weft::rt::dispatchReady() noexcept {
  ThreadState &T = Thread;
  if (std::exchange(T.Dispatching, true))
    return;
  while (weft_event *Event = T.FirstReady) {
    T.FirstReady = Event->NextReady;
    Event->dispatch();
  }
  T.Dispatching = false;
}

void weft_event::waitFor(weft_event &Other, Edge &E, bool PassesFailure) {
  if (Other.hasEnded()) {
    DependencyFailed |= PassesFailure && Other.Status < 0;
    return;
  }
  E = {this, PassesFailure};
  *std::exchange(Other.WaitersEnd, &E.Next) = &E;
  block();
}

void weft_event::unblock() {
  if (--Blockers || hasEnded())
    return;
  ThreadState &T = Thread;
  (T.FirstReady ? T.LastReady->NextReady : T.FirstReady) = this;
  T.LastReady = this;
}

void weft_event::abandon() {
  if (!hasEnded())
    Status = WEFT_ERROR_ABORTED;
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
  Ref Self(this); // The callback may release the caller's reference.
  runDueCallbacks();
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
  Status = Last;
  for (Edge *E = FirstWaiter; E; E = E->Next) {
    E->Waiter->DependencyFailed |= E->PassesFailure && Last < 0;
    E->Waiter->unblock();
  }
  ended();
  if (!Callbacks.empty()) {
    Guard.unlock();
    runDueCallbacks();
    Guard.lock();
  }
  retired();
  Guard.unlock();

  if (Life.exchange(Retired) == LiveWithSleepers)
    wakeSleepers(Life);
  dispatchReady();
  return true;
}

void weft_event::wait() noexcept {
  // A callback should not wait. If one does, it must not wait for itself, nor
  // for commands that this thread has yet to dispatch.
  ThreadState &T = Thread;
  bool Outer = std::exchange(T.Dispatching, false);
  dispatchReady();
  if (!(T.InCallback && hasEnded())) {
    if (Device && Life != Retired)
      Device->assist(Life);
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

weft_result weft_wait(weft_event *const *Events, size_t Count) {
  return guarded([&] {
    if (Count)
      required(Events, "events");
    std::span All(Events, Count);
    for (weft_event *Event : All)
      required(Event, "events[i]");
    for (weft_event *Event : All)
      Event->wait();
    for (weft_event *Event : All)
      if (Event->status() < 0)
        throw Event->error();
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
int32_t weft_event_status(weft_event *Event) { return Event->status(); }
