// Events, and the dependencies between them.

#ifndef WEFT_RUNTIME_EVENT_H
#define WEFT_RUNTIME_EVENT_H

#include "Device.h"
#include "Preparation.h"
#include "Sync.h"

namespace weft::rt {

/// Guards the dependencies and callbacks of every event, and every queue. It is
/// never held while a device or a callback runs.
extern Mutex EventLock;

// EventLock guards these two.
/// The serial number of the next command, of whatever queue.
extern uint64_t NextSerial;
/// How many calls of fork() lie between the first process and this one.
extern uint32_t ForkCount;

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
  bool isFrom(const void *Queue) const { return Origin == Queue; }
  /// The error of an event that has failed.
  weft::rt::Error error() const;

  void onStatus(weft_status Wanted, weft_event_callback Function, void *Data);
  /// Moves on to WEFT_SUBMITTED or WEFT_RUNNING.
  void advance(weft_status Next) noexcept;
  /// Sets the last status, runs the callbacks, wakes the threads that wait and
  /// dispatches the events that did. Returns false if it had ended already.
  bool end(int32_t Last, const weft::rt::Error *Cause) noexcept;
  /// Returns once the event has ended and its callbacks have run. \p ForQueue
  /// says that the caller will wait for all older commands of its queue too.
  void wait(bool ForQueue = false) noexcept;

  /// Once it has ended: the command whose failure its results may show. That is
  /// itself, or one that it came after and that no call had reported when it
  /// was enqueued. Being cancelled through a wait list is no fault.
  weft_event *fault() { return IsFault ? this : Upstream.get(); }

  // These need EventLock.

  /// Holds back this event's dispatch until \p Other has ended.
  void waitFor(weft_event &Other, weft::rt::Edge &E, bool PassesFailure);
  void block() { ++Blockers; }
  /// Leaves the event for dispatchReady() if nothing else holds it back. A new
  /// event is blocked once.
  void unblock();
  /// Says that the program has been told of this fault, which commands that are
  /// enqueued from now on therefore do not inherit.
  void markReported() {
    ReportedAt = std::min(ReportedAt, weft::rt::NextSerial);
  }
  /// Makes \p Kept hold \p Fault, unless it has one that matters for longer.
  static void keepFault(weft::rt::Ref<weft_event> &Kept, weft_event *Fault);
  /// Fails the event and tells nobody, in the child of a fork.
  void abandon();

  /// The device that a waiting thread can help. Null for a user event.
  weft_device *Device = nullptr;
  /// A command's own, or those that a carrier has for one.
  std::unique_ptr<weft::rt::Preparation> Steps;

protected:
  /// Called once nothing blocks the event.
  virtual void dispatch() noexcept {}
  /// Called with EventLock held: just before the event takes its last status,
  /// and after its callbacks.
  virtual void ending(int32_t Last) {}
  virtual void retired() {}
  void inherit(weft_event *Fault) {
    if (Fault && !IsFault && Serial < Fault->ReportedAt)
      keepFault(Upstream, Fault);
  }

  bool DependencyFailed = false;
  /// A command's place in the order of enqueueing.
  const void *Origin = nullptr;
  uint64_t Serial = 0;
  /// Whether it waits for all the older commands of its queue.
  bool FollowsAll = false;

private:
  friend void weft::rt::dispatchReady() noexcept;

  void runDueCallbacks() noexcept;
  /// Releases \p Guard, which holds EventLock, and wakes those who wait.
  void retire(std::unique_lock<weft::rt::Mutex> &Guard) noexcept;

  struct Callback {
    weft_status Wanted;
    weft_event_callback Function;
    void *Data;
  };
  enum : int32_t { Retired, Live, LiveWithSleepers };

  std::atomic<int32_t> Status;
  std::atomic<int32_t> Life{Live};
  std::unique_ptr<weft::rt::Error> Failure;
  bool IsFault = false;
  uint32_t EndedAtFork = 0;
  uint64_t ReportedAt = UINT64_MAX;
  weft::rt::Ref<weft_event> Upstream;
  std::atomic<bool> HasCallbacks{false};
  std::vector<Callback> Callbacks;
  weft::rt::Edge *FirstWaiter = nullptr, **WaitersEnd = &FirstWaiter;
  size_t Blockers = 1;
  weft_event *NextReady = nullptr;
};

#endif // WEFT_RUNTIME_EVENT_H
