// A command that a GPU has been given, and that has not been finished.

#ifndef WEFT_RUNTIME_CUDA_PENDING_H
#define WEFT_RUNTIME_CUDA_PENDING_H

#include "BoundKernel.h"
#include "Device.h"

namespace weft::rt::cuda {

struct Pending {
  const Gpu &device() const { return *Cache->Device; }
  /// Null for a command that is no launch.
  Launch *launch() const { return std::get_if<Launch>(&Command->Op); }
  /// Needs a launch.
  BoundKernel &kernel() const {
    return static_cast<BoundKernel &>(*launch()->Code);
  }
  /// Keeps the exception being handled, unless there was an earlier one.
  void noteFailure() noexcept {
    if (!Failure)
      Failure = std::make_unique<Error>(currentError());
  }

  Work *Command;
  /// Its GPU is the same for all that are pending.
  std::shared_ptr<KernelCache> Cache;
  Stream In;
  /// What countSlots says of it.
  size_t Slots;
  /// Whether the program sent it right after the one before, without waiting.
  bool IsInBurst;

  /// Whether it has been decided how to run it.
  bool IsPlanned = false;
  bool HasEnded = false;
  /// What the kernel's tuner calls this launch, if it wants its time.
  uint64_t Trial = 0;
  /// Code that later launches want, and that is loaded in this one's turn.
  const weft_gpu_code *AlsoLoads = nullptr;
  /// Either may be null, unless the work is timed.
  Owned<CUevent_st> Start, End;
  std::unique_ptr<Error> Failure;
};

/// Puts a launch whose code is loaded in its stream.
inline void enqueueAlone(Pending &P) noexcept {
  try {
    P.kernel().enqueue(P.launch()->allGroups(), P.In);
  } catch (...) {
    P.noteFailure();
  }
}

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_PENDING_H
