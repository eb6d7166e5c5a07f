// Events, and the dependencies between them.

#ifndef WEFT_RUNTIME_EVENT_H
#define WEFT_RUNTIME_EVENT_H

#include "Device.h"
#include "Sync.h"

namespace weft::rt {

/// Guards the dependencies and callbacks of every event, and every queue. It is
/// never held while a device or a callback runs.
extern Mutex EventLock;

/// Says that `Waiter` waits for an event. The waiter owns it, so that adding a
/// dependency cannot fail half way.
struct Edge {
  weft_event *Waiter = nullptr;
  bool PassesFailure = false;
  Edge *Next = nullptr;
};

/// Dispatches the events that the calling thread has unblocked. Called from
/// within a dispatch it leaves them to the outer call, so that a long chain of
/// commands does not become a deep recursion.
void dispatchReady() noexcept;

} // namespace weft::rt

/// A user event, or the base of a command.
struct weft_event : weft::rt::Counted {
  explicit weft_event(weft_status Initial) : Status(Initial) {}

  int32_t status() const { return Status; }
  bool hasEnded() const { return Status <= WEFT_COMPLETE; }
  /// The error of an event that has failed.
  weft::rt::Error error() const;

  void onStatus(weft_status Wanted, weft_event_callback Function, void *Data);
  /// Moves on to WEFT_SUBMITTED or WEFT_RUNNING.
  void advance(weft_status Next) noexcept;
  /// Sets the last status, runs the callbacks, wakes the threads that wait and
  /// dispatches the events that did. Returns false if it had ended already.
  bool end(int32_t Last, const weft::rt::Error *Cause) noexcept;
  /// Returns once the event has ended and its callbacks have run.
  void wait() noexcept;

  // These need EventLock.

  /// Holds back this event's dispatch until \p Other has ended.
  void waitFor(weft_event &Other, weft::rt::Edge &E, bool PassesFailure);
  void block() { ++Blockers; }
  /// Leaves the event for dispatchReady() if nothing else holds it back. A new
  /// event is blocked once.
  void unblock();
  /// Fails the event and tells nobody, in the child of a fork.
  void abandon();

  /// The device that a waiting thread can help. Null for a user event.
  weft_device *Device = nullptr;

protected:
  /// Called once nothing blocks the event.
  virtual void dispatch() noexcept {}
  /// Called with EventLock held, as the event ends, and after its callbacks.
  virtual void ended() {}
  virtual void retired() {}

  bool DependencyFailed = false;

private:
  friend void weft::rt::dispatchReady() noexcept;

  void runDueCallbacks() noexcept;

  struct Callback {
    weft_status Wanted;
    weft_event_callback Function;
    void *Data;
  };
  enum : int32_t { Retired, Live, LiveWithSleepers };

  std::atomic<int32_t> Status;
  std::atomic<int32_t> Life{Live};
  std::unique_ptr<weft::rt::Error> Failure;
  std::atomic<bool> HasCallbacks{false};
  std::vector<Callback> Callbacks;
  weft::rt::Edge *FirstWaiter = nullptr, **WaitersEnd = &FirstWaiter;
  size_t Blockers = 1;
  weft_event *NextReady = nullptr;
};

#endif // WEFT_RUNTIME_EVENT_H
