#include "cpu/Pool.h"
#include "Error.h"
#include "cpu/Host.h"
#include "cpu/Threads.h"

#include <cstring>
#include <sched.h>

using namespace weft::rt;

constexpr uint64_t Microsecond = 1000, Millisecond = 1000 * Microsecond;
/// How long an idle thread looks for work before it sleeps. Waking one costs
/// tens of microseconds, which is all that a short launch takes.
constexpr uint64_t WorkerSpinTime = 500 * Microsecond;
constexpr uint64_t WaiterSpinTime = 1 * Millisecond;
constexpr uint64_t StandbyPeriod = 1 * Millisecond;
constexpr uint64_t PauseTimeout = 1000 * Millisecond;
/// An exit that lasts this long is most likely waiting for the paused work, by
/// means that the runtime cannot see: a callback, or a flag in shared memory.
constexpr uint64_t LongestPause = 1000 * Millisecond;

/// A kernel keeps at most 256 KiB of private arrays on the stack.
constexpr size_t KernelStackBytes = 1 << 20;

namespace {
struct SlotOfThread {
  Pool *In = nullptr;
  unsigned Number = 0;
};
} // namespace

static thread_local SlotOfThread Current;

/// Returns whether \p Done came true within \p SpinTime.
template <typename Fn> static bool spinUntil(uint64_t SpinTime, Fn Done) {
  for (uint64_t Start = 0;;) {
    for (int I = 0; I != 32; ++I) {
      if (Done())
        return true;
      relax();
    }
    uint64_t Now = weft_time_ns();
    if (!Start)
      Start = Now;
    if (Now - Start > SpinTime)
      return false;
    // The thread that we wait for may need this very core.
    if (Now - Start > 20 * Microsecond)
      sched_yield();
  }
}

void Pool::start() {
  if (Started)
    return;
  std::lock_guard Guard(StartLock);
  for (unsigned Slot = Started; Slot != Slots; Started = ++Slot) {
    int Result = startThread([this, Slot] {
      ReservesSlot && !Slot ? runStandby() : runWorker(Slot);
    });
    if (Result && !Slot)
      fail(WEFT_ERROR_OUT_OF_RESOURCES, "cannot start a thread: %s",
           strerror(Result));
    // The others steal the share of a worker that could not start.
    if (Result)
      break;
  }
}

uint32_t Pool::offer(Job &J, unsigned Threads) noexcept {
  assert(Started && "no thread would take the job");
  if (!Current.In)
    Where.note(0);
  std::unique_lock Guard(Lock);
  uint32_t Offers = ++J.Offers;
  if (!J.Link) {
    J.retain();
    J.Next = nullptr;
    J.Link = std::exchange(End, &J.Next);
    *J.Link = &J;
    HasJobs = true;
  }
  Guard.unlock();
  if (Sleepers) {
    ++WakeEpoch;
    wakeSleepers(WakeEpoch, Threads);
  }
  alertStandby();
  return Offers;
}

void Pool::alertStandby() {
  if (StandbyAsleep && !SlotTaken && HasJobs && StandbyAsleep.exchange(0))
    wakeSleepers(StandbyAsleep);
}

void Pool::requireStandby() {
  StandbyRequired = true;
  StandbyAsleep = 0;
  wakeSleepers(StandbyAsleep);
}

Ref<Job> Pool::take(uint32_t &Offers, const Waiter *Only) {
  std::lock_guard Guard(Lock);
  Job *J = First;
  while (J && Only && !Only->needs(J->For))
    J = J->Next;
  if (First)
    Offers = (J ? J : First)->Offers;
  return Ref(J);
}

void Pool::withdraw(Job &J, uint32_t Offers) {
  std::lock_guard Guard(Lock);
  if (!J.Link || J.Offers != Offers)
    return;
  assert(*J.Link == &J && "the list of jobs is broken");
  *J.Link = J.Next;
  (J.Next ? J.Next->Link : End) = J.Link;
  J.Link = nullptr;
  if (!First)
    HasJobs = false;
  J.release(); // The caller holds another reference.
}

void Pool::serve(unsigned Slot, const RunFlag &While, uint64_t SpinTime,
                 const Waiter *Only) {
  assert(Current.In == this && Current.Number == Slot &&
         "only the holder of a slot may use its arena");
  while (spinUntil(SpinTime, [&] { return HasJobs || While <= 0; }) &&
         While > 0) {
    Where.spread(Slot);
    uint32_t Offers = 0;
    if (Ref<Job> J = take(Offers, Only)) {
      if (J->work(Slot, While))
        withdraw(*J, Offers);
      else
        offer(*J, 1);
    } else if (Only && Offers) {
      return;
    }
  }
}

void Pool::serveAsSpare(unsigned Slot) noexcept {
  uint32_t Offers = 0;
  while (Ref<Job> J = take(Offers, nullptr)) {
    if (!J->work(Slot, WorkersRun))
      return void(offer(*J, 1));
    withdraw(*J, Offers);
  }
}

void Pool::runWorker(unsigned Slot) {
  Current = {this, Slot};
  for (;;) {
    serve(Slot, WorkersRun, WorkerSpinTime);
    Where.forget(Slot);
    int32_t Epoch = WakeEpoch;
    ++Sleepers;
    if (!HasJobs || WorkersRun <= 0)
      sleepWhile(WakeEpoch, Epoch, isPaused() ? LongestPause : 0);
    --Sleepers;
    resumeIfDue();
  }
}

void Pool::runStandby() {
  for (;;) {
    uint32_t RequestsBefore = SlotRequests;
    if (!StandbyRequired)
      sleepWhile(StandbyAsleep, 0, StandbyPeriod);
    StandbyRuns = 1;
    bool IsWanted = StandbyRequired.exchange(false);
    if (ResumeAt && isPaused()) {
      resumeIfDue();
      continue;
    }
    // While the program keeps coming back, a timer is cheaper than an alert.
    if (SlotRequests != RequestsBefore && !IsWanted)
      continue;
    if (WorkersRun > 0 && HasJobs && !SlotTaken.exchange(true)) {
      Current = {this, 0};
      serve(0, StandbyRuns, WorkerSpinTime);
      Current = {};
      SlotTaken = false;
      continue;
    }
    StandbyAsleep = 1;
    if (WorkersRun > 0)
      alertStandby();
    while (StandbyAsleep && !StandbyRequired)
      sleepWhile(StandbyAsleep, 1);
    StandbyAsleep = 0;
  }
}

Pool::SlotLease::SlotLease(Pool &P) {
  SlotOfThread &Mine = Current;
  if (Mine.In == &P) {
    Slot = Mine.Number;
  } else if (!Mine.In && freeStackBytes() >= KernelStackBytes &&
             !P.SlotTaken.exchange(true)) {
    Mine = {Lessor = &P, 0};
    Slot = 0;
  }
}

Pool::SlotLease::~SlotLease() {
  if (!Lessor)
    return;
  assert(Current.In == Lessor && Lessor->SlotTaken &&
         "a lease must end on the thread that took it");
  Current = {};
  Lessor->SlotTaken = false;
  Lessor->alertStandby();
}

void Pool::assist(const Waiter &Caller) noexcept {
  const RunFlag &While = Caller.Status;
  // A callback that waits has its slot already, which nobody else can fill.
  if (Current.In == this)
    return serve(Current.Number, While, WaiterSpinTime);
  if (!Current.In && freeStackBytes() >= KernelStackBytes) {
    ++SlotRequests;
    StandbyRuns = 0;
    spinUntil(WaiterSpinTime, [&] { return !SlotTaken || While <= 0; });
  }
  if (SlotLease S(*this); S.Slot)
    serve(*S.Slot, While, WaiterSpinTime, &Caller);
  if (While > 0 && HasJobs)
    requireStandby();
}

void Pool::pause() noexcept {
  if (!Started)
    return;
  ResumeAt = 0;
  WorkersRun = 0;
  StandbyRuns = 0;
  // The caller may itself hold a slot, if a kernel or a callback calls exit().
  if (Current.In != this)
    spinUntil(PauseTimeout, [&] {
      return !isPaused() ||
             (Sleepers == int32_t(Started - ReservesSlot) && !SlotTaken);
    });
  ResumeAt = weft_time_ns() + LongestPause;
  requireStandby();
}

void Pool::resumeIfDue() {
  if (uint64_t End = ResumeAt; End && isPaused() && weft_time_ns() > End)
    resume();
}

void Pool::resume() noexcept {
  WorkersRun = 1;
  ++WakeEpoch;
  wakeSleepers(WakeEpoch);
  requireStandby();
}
