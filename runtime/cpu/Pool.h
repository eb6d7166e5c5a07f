// The threads that run the CPU's work.
//
// A pool of N has N worker slots, and a thread works only while it holds one.
// Slots 1 to N - 1 belong to workers. Slot 0 is for the program's own thread,
// which takes it to run a tiny launch or while it waits. If work lingers and
// nobody comes, a standby thread holds that slot until somebody does. So N
// cores run N threads, and a launch followed by a wait wakes nobody and puts
// nobody to sleep. A waiting thread takes only jobs that it waits for, and
// leaves the others to the standby thread.

#ifndef WEFT_RUNTIME_CPU_POOL_H
#define WEFT_RUNTIME_CPU_POOL_H

#include "Ref.h"
#include "Sync.h"
#include "Waiter.h"
#include "cpu/Cores.h"

#include <cassert>
#include <optional>

namespace weft::rt {

/// A thread goes on working while this is positive.
using RunFlag = std::atomic<int32_t>;

/// Work that any number of threads may join. It sees to its own completion.
class Job : public Counted {
public:
  /// Works until nothing is left to claim, and returns true, or until \p While
  /// falls to 0. May be called after the job has completed.
  virtual bool work(unsigned Slot, const RunFlag &While) noexcept = 0;

  /// The command whose waiters may join it. Set it before the first offer.
  CommandId For;

private:
  friend class Pool;
  // The pool's lock guards these.
  Job *Next = nullptr;
  /// What points to it, while it is listed.
  Job **Link = nullptr;
  uint32_t Offers = 0;
};

/// Never destroyed once it has started: its threads last as long as the
/// process.
class Pool {
public:
  /// Without \p ReservesSlot, slot 0 is an ordinary worker's.
  Pool(unsigned Slots, bool ReservesSlot)
      : Slots(Slots), ReservesSlot(ReservesSlot), Where(Slots) {
    assert(Slots && "a pool needs a worker slot");
  }

  unsigned slots() const { return Slots; }
  /// Makes the threads, the first time. Needed before offer().
  void start();
  /// Says that \p J has work to claim, for about \p Threads threads. Jobs are
  /// served in the order of their offers.
  /// Returns a count of the job's offers, for withdraw().
  uint32_t offer(Job &J, unsigned Threads) noexcept;
  /// Unlists a job that has no work left, unless it has been offered again. The
  /// pool does so itself for a job that it has had a thread work on.
  void withdraw(Job &J, uint32_t Offers);
  /// Works in the caller's slot until its wait ends or its work runs out.
  void assist(const Waiter &Caller) noexcept;
  /// Works beside the thread in \p Slot, until no job is left.
  void serveAsSpare(unsigned Slot) noexcept;
  bool hasWorkToClaim() const { return HasJobs && !isPaused(); }
  /// Whether the thread that a job was given these for is one of the program's,
  /// and waits.
  bool isWaiter(unsigned Slot, const RunFlag &While) const {
    return Slot == 0 && &While != &StandbyRuns && &While != &WorkersRun;
  }
  /// Has the threads put down their work, and gives them a moment to do so.
  /// They take it up again at resume(), or by themselves after a while.
  void pause() noexcept;
  void resume() noexcept;
  bool isPaused() const { return WorkersRun <= 0; }

  /// The calling thread's slot, or else slot 0 for as long as this lives, if
  /// that is free and the thread has the stack that a kernel may need.
  class SlotLease {
  public:
    explicit SlotLease(Pool &P);
    SlotLease(const SlotLease &) = delete;
    ~SlotLease();

    std::optional<unsigned> Slot;

  private:
    Pool *Lessor = nullptr;
  };

private:
  void runWorker(unsigned Slot);
  void runStandby();
  /// With \p Only, returns as soon as all the jobs are other people's.
  void serve(unsigned Slot, const RunFlag &While, uint64_t SpinTime,
             const Waiter *Only = nullptr);
  /// Leaves \p Offers alone only if there is no job at all.
  Ref<Job> take(uint32_t &Offers, const Waiter *Only);
  void alertStandby();
  void requireStandby();
  void resumeIfDue();

  const unsigned Slots;
  const bool ReservesSlot;
  Cores Where;
  std::mutex StartLock;
  std::atomic<unsigned> Started{0};

  /// Guards the list of jobs, which holds a reference to each.
  alignas(CacheLineBytes) Mutex Lock;
  Job *First = nullptr, **End = &First;
  /// Idle threads spin on this.
  alignas(CacheLineBytes) std::atomic<bool> HasJobs{false};

  /// Workers sleep until it changes.
  alignas(CacheLineBytes) std::atomic<int32_t> WakeEpoch{0};
  std::atomic<int32_t> Sleepers{0};
  RunFlag WorkersRun{1}, StandbyRuns{0};
  std::atomic<int32_t> StandbyAsleep{0};
  /// Tells the standby thread that slot 0 will stay empty.
  std::atomic<bool> StandbyRequired{false};
  /// When a pause ends, or 0.
  std::atomic<uint64_t> ResumeAt{0};

  alignas(CacheLineBytes) std::atomic<bool> SlotTaken{false};
  /// How often the program's threads have asked for slot 0.
  std::atomic<uint32_t> SlotRequests{0};
};

} // namespace weft::rt

#endif // WEFT_RUNTIME_CPU_POOL_H
