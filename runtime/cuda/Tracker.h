// Finds out when the work in a stream has ended.

#ifndef WEFT_RUNTIME_CUDA_TRACKER_H
#define WEFT_RUNTIME_CUDA_TRACKER_H

#include "Device.h"
#include "Gpu.h"

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

namespace weft::rt::cuda {

/// An event after every launch would cost a short kernel much of its time. So a
/// thread that waits polls the stream itself, and for work that nobody waits
/// for, a watcher thread drops an event in now and then.
class Tracker {
public:
  explicit Tracker(const Gpu &Device);

  /// Calls \p Enqueue, with the context current, to put \p W in the stream.
  /// Finishes \p W later, with whatever that threw or the device reports.
  void submit(Work &W, const std::function<void()> &Enqueue) noexcept;
  /// Finishes work until \p Status falls to 0, or there is none left.
  void assist(const std::atomic<int32_t> &Status) noexcept;

private:
  struct DestroyEvent {
    void operator()(Event E) const { ignore(driver().cuEventDestroy(E)); }
  };
  using OwnedEvent = std::unique_ptr<CUevent_st, DestroyEvent>;

  struct Pending {
    Work *Command;
    /// Either may be null, unless the work is timed.
    OwnedEvent Start, End;
    std::unique_ptr<Error> Failure;
  };

  OwnedEvent record(bool Timed) const;
  size_t countEnded() const;
  void readTimes(Pending &P);
  void collect(std::unique_lock<std::mutex> &Held) noexcept;
  [[noreturn]] void watch() noexcept;

  const Gpu &Device;
  /// Guards all that follows, and keeps InFlight in the stream's order.
  std::mutex Lock;
  std::condition_variable Submitted;
  std::deque<Pending> InFlight;
  uint64_t Submissions = 0, LastEnded = 0;
  unsigned Assistants = 0;
  /// One thread at a time finishes work, so that it ends in order.
  bool Finishing = false;
};

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_TRACKER_H
