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
constexpr uint64_t WorkerPatience = 500 * Microsecond;
constexpr uint64_t WaiterPatience = 1 * Millisecond;
constexpr uint64_t DeputyPeriod = 1 * Millisecond;
constexpr uint64_t PausePatience = 1000 * Millisecond;
/// An exit that lasts this long is most likely waiting for the paused work, by
/// means that the runtime cannot see: a callback, or a flag in shared memory.
constexpr uint64_t LongestPause = 1000 * Millisecond;

/// A kernel keeps at most 256 KiB of private arrays on the stack.
constexpr size_t KernelStackBytes = 1 << 20;

namespace {
struct SeatOfThread {
  Pool *In = nullptr;
  unsigned Number = 0;
};
} // namespace

static thread_local SeatOfThread Current;

/// Returns whether \p Done came true within \p Patience.
template <typename Fn> static bool spinUntil(uint64_t Patience, Fn Done) {
  for (uint64_t Start = 0;;) {
    for (int I = 0; I != 32; ++I) {
      if (Done())
        return true;
      relax();
    }
    uint64_t Now = weft_time_ns();
    if (!Start)
      Start = Now;
    if (Now - Start > Patience)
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
  for (unsigned Seat = Started; Seat != Seats; Started = ++Seat) {
    int Result = startThread(
        [this, Seat] { KeepSeat && !Seat ? runDeputy() : runWorker(Seat); });
    if (Result && !Seat)
      fail(WEFT_ERROR_OUT_OF_RESOURCES, "cannot start a thread: %s",
           strerror(Result));
    // The others steal the share of a worker that could not start.
    if (Result)
      break;
  }
}

uint32_t Pool::offer(Job &J, unsigned Threads) noexcept {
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
    ++Bell;
    wakeSleepers(Bell, Threads);
  }
  alertDeputy();
  return Offers;
}

void Pool::alertDeputy() {
  if (DeputyAsleep && !SeatTaken && HasJobs && DeputyAsleep.exchange(0))
    wakeSleepers(DeputyAsleep);
}

void Pool::summonDeputy() {
  Summoned = true;
  DeputyAsleep = 0;
  wakeSleepers(DeputyAsleep);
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
  *J.Link = J.Next;
  (J.Next ? J.Next->Link : End) = J.Link;
  J.Link = nullptr;
  if (!First)
    HasJobs = false;
  J.release(); // The caller holds another reference.
}

void Pool::serve(unsigned Seat, const Shift &While, uint64_t Patience,
                 const Waiter *Only) {
  while (spinUntil(Patience, [&] { return HasJobs || While <= 0; }) &&
         While > 0) {
    Where.spread(Seat);
    uint32_t Offers = 0;
    if (Ref<Job> J = take(Offers, Only)) {
      if (J->work(Seat, While))
        withdraw(*J, Offers);
      else
        offer(*J, 1);
    } else if (Only && Offers) {
      return;
    }
  }
}

void Pool::serveAsGuest(unsigned Seat) noexcept {
  uint32_t Offers = 0;
  while (Ref<Job> J = take(Offers, nullptr)) {
    if (!J->work(Seat, WorkerShift))
      return void(offer(*J, 1));
    withdraw(*J, Offers);
  }
}

void Pool::runWorker(unsigned Seat) {
  Current = {this, Seat};
  for (;;) {
    serve(Seat, WorkerShift, WorkerPatience);
    Where.forget(Seat);
    int32_t Heard = Bell;
    ++Sleepers;
    if (!HasJobs || WorkerShift <= 0)
      sleepWhile(Bell, Heard, isPaused() ? LongestPause : 0);
    --Sleepers;
    resumeIfDue();
  }
}

void Pool::runDeputy() {
  for (;;) {
    uint32_t VisitsBefore = Visits;
    if (!Summoned)
      sleepWhile(DeputyAsleep, 0, DeputyPeriod);
    DeputyShift = 1;
    bool IsWanted = Summoned.exchange(false);
    if (ResumeAt && isPaused()) {
      resumeIfDue();
      continue;
    }
    // While the program keeps coming back, a timer is cheaper than an alert.
    if (Visits != VisitsBefore && !IsWanted)
      continue;
    if (WorkerShift > 0 && HasJobs && !SeatTaken.exchange(true)) {
      Current = {this, 0};
      serve(0, DeputyShift, WorkerPatience);
      Current = {};
      SeatTaken = false;
      continue;
    }
    DeputyAsleep = 1;
    if (WorkerShift > 0)
      alertDeputy();
    while (DeputyAsleep && !Summoned)
      sleepWhile(DeputyAsleep, 1);
    DeputyAsleep = 0;
  }
}

Pool::Sitting::Sitting(Pool &P) {
  SeatOfThread &Mine = Current;
  if (Mine.In == &P) {
    Seat = Mine.Number;
  } else if (!Mine.In && freeStackBytes() >= KernelStackBytes &&
             !P.SeatTaken.exchange(true)) {
    Mine = {Lender = &P, 0};
    Seat = 0;
  }
}

Pool::Sitting::~Sitting() {
  if (!Lender)
    return;
  Current = {};
  Lender->SeatTaken = false;
  Lender->alertDeputy();
}

void Pool::assist(const Waiter &Caller) noexcept {
  const Shift &While = Caller.Status;
  // A callback that waits has its seat already, which nobody else can fill.
  if (Current.In == this)
    return serve(Current.Number, While, WaiterPatience);
  if (!Current.In && freeStackBytes() >= KernelStackBytes) {
    ++Visits;
    DeputyShift = 0;
    spinUntil(WaiterPatience, [&] { return !SeatTaken || While <= 0; });
  }
  if (Sitting S(*this); S.Seat)
    serve(*S.Seat, While, WaiterPatience, &Caller);
  if (While > 0 && HasJobs)
    summonDeputy();
}

void Pool::pause() noexcept {
  if (!Started)
    return;
  ResumeAt = 0;
  WorkerShift = 0;
  DeputyShift = 0;
  // The caller may itself be seated, if a kernel or a callback calls exit().
  if (Current.In != this)
    spinUntil(PausePatience, [&] {
      return !isPaused() ||
             (Sleepers == int32_t(Started - KeepSeat) && !SeatTaken);
    });
  ResumeAt = weft_time_ns() + LongestPause;
  summonDeputy();
}

void Pool::resumeIfDue() {
  if (uint64_t End = ResumeAt; End && isPaused() && weft_time_ns() > End)
    resume();
}

void Pool::resume() noexcept {
  WorkerShift = 1;
  ++Bell;
  wakeSleepers(Bell);
  summonDeputy();
}
