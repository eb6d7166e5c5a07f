// Puts work in a GPU's stream, and finds out when it has ended.

#ifndef WEFT_RUNTIME_CUDA_TRACKER_H
#define WEFT_RUNTIME_CUDA_TRACKER_H

#include "Device.h"
#include "Gpu.h"

#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

namespace weft::rt::cuda {

/// An event after every launch would cost a short kernel much of its time. So a
/// thread that waits polls the stream itself, and for work that nobody waits
/// for, a watcher thread drops an event in now and then.
///
/// Submitting never waits for the device. Work that the driver would block on
/// stays in a backlog, with all that follows it, until the stream is empty. One
/// of the same threads then runs it.
class Tracker {
public:
  /// Finishes \p W later, with whatever the driver reports, unless this throws.
  /// \p Slots is what countSlots says of it.
  void submit(Work &W, std::shared_ptr<Gpu> Device, size_t Slots);
  bool hasWork();
  /// Finishes work until \p Status falls to 0, or there is none left.
  void assist(const std::atomic<int32_t> &Status) noexcept;

private:
  using Locked = std::unique_lock<std::mutex>;

  struct Pending {
    Work *Command;
    /// The same for all that are pending.
    std::shared_ptr<Gpu> Device;
    bool MayBlock;
    /// Work that may block takes none, since it is run to its end.
    size_t Slots;
    bool HasEnded = false;
    /// Either may be null, unless the work is timed.
    Owned<CUevent_st> Start, End;
    std::unique_ptr<Error> Failure;
  };

  static void start(Pending &P) noexcept;
  bool isIdle() const { return InFlight.empty() && Backlog.empty(); }
  bool hasRoomFor(const Pending &P) const;
  bool feed(Locked &Held) noexcept;
  size_t countEnded() const;
  void readTimes(Pending &P);
  void poll() noexcept;
  void collect(Locked &Held) noexcept;
  void markProgress() noexcept;
  [[noreturn]] void watch() noexcept;

  /// Guards all that follows, and keeps InFlight in the stream's order.
  std::mutex Lock;
  std::condition_variable Submitted;
  std::list<Pending> InFlight, Backlog;
  uint64_t Submissions = 0, LastEnded = 0;
  size_t SlotsInFlight = 0;
  unsigned Assistants = 0;
  /// Whether a thread is running the first of the backlog.
  bool Feeding = false;
  /// One thread at a time finishes work, so that it ends in order.
  std::thread::id Finisher;
};

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_TRACKER_H
