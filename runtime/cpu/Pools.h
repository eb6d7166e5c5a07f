// The process's pools of threads, and what fork() and exit() do to them. Each
// is made at its first use, and again in a child, which has none of the
// threads.

#ifndef WEFT_RUNTIME_CPU_POOLS_H
#define WEFT_RUNTIME_CPU_POOLS_H

#include "cpu/Pool.h"

#include <functional>

namespace weft::rt {

/// Runs kernels and transfers, with a slot for each compute unit.
Pool &workerPool();
/// One thread for host tasks, which may block.
Pool &hostTaskPool();
/// One thread for work that must go on while kernels hold every slot.
Pool &backgroundPool();

/// Lends the calling thread to the workers' pool, if there is one.
void assistWorkers(const Waiter &Caller) noexcept;

/// Kernels must not run on while exit() frees the memory that they use. The
/// later this is first called, the more destructors the pause precedes.
void pauseWorkersAtExit() noexcept;
/// Ends that pause, if the caller is an exit handler, or if the work
/// \p IsAwaited by it.
void resumeWorkers(bool IsAwaited) noexcept;

void submitToBackground(std::function<void()> Task);

/// Returns false, and does not call \p Task, if that takes memory or a thread
/// that cannot be had.
template <typename Fn> bool runInBackground(const Fn &Task) noexcept {
  try {
    submitToBackground(Task);
    return true;
  } catch (...) {
    return false;
  }
}

} // namespace weft::rt

#endif // WEFT_RUNTIME_CPU_POOLS_H
