// The interface between the queues and a back end.
//
// The common layer checks every request, keeps buffers alive and resolves
// dependencies. A device sees only work that is valid and ready to run. Its
// functions are called from any thread, and throw an Error unless `noexcept`.

#ifndef WEFT_RUNTIME_DEVICE_H
#define WEFT_RUNTIME_DEVICE_H

#include "Error.h"
#include "Graph.h"
#include "Waiter.h"

#include <variant>

namespace weft::rt {

/// A copy of `Extent[2]` slices of `Extent[1]` rows of `Extent[0]` bytes, none
/// of them 0. Each side is on the host or on the device.
struct Copy {
  struct Side {
    std::byte *Address;
    size_t RowPitch, SlicePitch;
  };
  Side To, From;
  size_t Extent[3];
};

/// `PatternSize` is a power of two that divides `Size`, which is not 0.
struct Fill {
  std::byte *To;
  size_t Size, PatternSize;
  std::byte Pattern[128];
};

/// Goes only to the CPU, whatever the queue's device.
struct HostTask {
  int (*Function)(void *);
  void *Data;
};

/// A launch or graph here is never empty. A marker is `monostate`, and goes to
/// no device.
using Operation =
    std::variant<std::monostate, Launch, Ref<weft_graph>, Copy, Fill, HostTask>;

struct Pipeline;

/// A command, as its device sees it. It lives until it is finished.
class Work {
public:
  /// Tells the event that the work has begun. Calling it is optional.
  virtual void start() noexcept = 0;
  /// Ends the work, with \p Failure or null. This runs the user's callbacks and
  /// submits what waited, so the caller must hold no lock.
  virtual void finish(const Error *Failure) noexcept = 0;

  struct Successors {
    size_t Count = 0;
    /// Whether commands that are enqueued later could be among them.
    bool MayGrow = false;
  };
  /// Fills \p Into with the operations of the next commands of the queue, for
  /// as long as nothing but the queue's order holds them back and nothing can
  /// tell when they run. They last until this is finished. Needs
  /// `QueuePipeline`.
  virtual Successors successors(std::span<const Operation *> Into) noexcept {
    return {};
  }

  Operation Op;
  /// Where its queue keeps its Pipeline, if the work may be part of a window.
  std::unique_ptr<Pipeline> *QueuePipeline = nullptr;
  CommandId Id;
  /// Whether the queue is profiling. If so, start() and finish() read the
  /// clock, unless the device has set these (see weft_time_ns) beforehand.
  bool Timed = false;
  uint64_t Started = 0, Ended = 0;

protected:
  ~Work() = default;
};

} // namespace weft::rt

/// Never destroyed, so that work may still be in flight at exit.
struct weft_device {
  /// Memory aligned to WEFT_BUFFER_ALIGNMENT. \p Size is not 0.
  virtual void *allocate(size_t Size) = 0;
  virtual void deallocate(void *Address, size_t Size) noexcept = 0;
  /// Copies from the host to fresh memory of the device, and waits for it.
  virtual void upload(void *To, const void *From, size_t Size) = 0;

  /// Refuses a specialized kernel that cannot run here with this geometry.
  /// Returns the bytes of scratch memory that precede the `local` arguments.
  virtual uint64_t reservedScratch(const weft_kernel &Kernel,
                                   const weft_geometry &Geometry) = 0;
  /// Does what could fail for a launch, so that the enqueue call reports it.
  virtual void prepare(weft::rt::Launch &) {}
  /// Makes `weft_graph::Code`, if the device needs any.
  virtual std::unique_ptr<weft::rt::DeviceCode>
  instantiate(const weft_graph &) = 0;

  /// Starts the work, and sees to it that finish() is called, now or later,
  /// even if nobody waits.
  virtual void submit(weft::rt::Work &) noexcept = 0;
  /// Lends the device a thread that waits for \p Status to fall to 0 or below.
  /// It may return sooner, and the thread then sleeps.
  virtual void assist(const std::atomic<int32_t> &Status) noexcept {}
  /// The same, for a device on which the thread itself runs the work.
  virtual void lend(const weft::rt::Waiter &Thread) noexcept {
    assist(Thread.Status);
  }
  /// Count the program's references to the device's queues. While there is one,
  /// the device keeps whatever is costly to set up again.
  virtual void attach() noexcept {}
  virtual void detach() noexcept {}

  weft_device_info Info{};
  /// Whether work runs in the order in which submit() calls return, as on one
  /// CUDA stream. Work is then submitted as soon as all that it waits for has
  /// been submitted here, and should be finished in that order.
  bool KeepsOrder = false;

protected:
  ~weft_device() = default;
};

namespace weft::rt {

/// Every usable GPU. If there is none, throws an Error that says why.
std::vector<weft_device *> findGpus();

} // namespace weft::rt

#endif // WEFT_RUNTIME_DEVICE_H
