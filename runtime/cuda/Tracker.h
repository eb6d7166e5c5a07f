// Puts work in a GPU's streams, and finds out when it has ended.

#ifndef WEFT_RUNTIME_CUDA_TRACKER_H
#define WEFT_RUNTIME_CUDA_TRACKER_H

#include "Lane.h"
#include "Sync.h"

#include <thread>

namespace weft::rt::cuda {

/// An event after every launch would cost a short kernel much of its time. So a
/// thread that waits polls the streams itself, and for work that nobody waits
/// for, a watcher thread drops an event in now and then.
///
/// Submitting never waits for the device. Work that the driver would block on
/// stays in a backlog, with all that follows it in its queue, until its stream
/// is empty. One of the same threads then runs it.
class Tracker {
public:
  /// Finishes \p W later, with whatever the driver reports, unless this throws.
  /// \p Slots is what countSlots says of it.
  void submit(Work &W, std::shared_ptr<KernelCache> Cache, size_t Slots);
  bool hasWork();
  /// Finishes work until \p Status falls to 0, or there is none left.
  void assist(const std::atomic<int32_t> &Status) noexcept;

private:
  using Locked = std::unique_lock<Mutex>;

  bool isIdle() const;
  size_t findLane(const void *Queue);
  bool feed(Lane &L, Locked &Held) noexcept;
  void collect(Lane &L, Locked &Held) noexcept;
  [[noreturn]] void watch() noexcept;

  /// Guards all that follows, and keeps each lane in its stream's order.
  Mutex Lock;
  /// 1 while the watcher sleeps until there is work.
  std::atomic<int32_t> IsDormant = 0;
  /// A queue has one to itself for as long as it has work.
  std::vector<std::unique_ptr<Lane>> Lanes;
  uint64_t Submissions = 0;
  unsigned Assistants = 0;
  /// The lane whose first work a thread is running. There is one at a time,
  /// since kernels share a buffer for what they print.
  const Lane *Feeding = nullptr;
  /// One thread at a time finishes work, so that it ends in order.
  std::thread::id Finisher;
  /// What that thread has yet to finish. It needs no lock for this.
  std::list<Pending> Ended;
};

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_TRACKER_H
