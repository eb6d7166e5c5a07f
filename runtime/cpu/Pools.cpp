#include "cpu/Pools.h"
#include "weft/weft.h"

#include <cstdlib>
#include <memory>
#include <pthread.h>

using namespace weft::rt;

static std::atomic<Pool *> Workers, HostTasks, Background;
static std::atomic<bool> WillPause;
static thread_local bool IsExiting;

[[gnu::constructor(101)]] static void preparePoolsForFork() {
  pthread_atfork(nullptr, nullptr,
                 [] { Workers = HostTasks = Background = nullptr; });
}

static Pool &make(std::atomic<Pool *> &Shared, unsigned Slots,
                  bool ReservesSlot) {
  auto Fresh = std::make_unique<Pool>(Slots, ReservesSlot);
  Pool *Other = nullptr;
  return Shared.compare_exchange_strong(Other, Fresh.get()) ? *Fresh.release()
                                                            : *Other;
}

Pool &weft::rt::workerPool() {
  if (Pool *Known = Workers)
    return *Known;
  return make(Workers, weft_device_get_info(weft_cpu_device())->compute_units,
              /*ReservesSlot=*/true);
}

Pool &weft::rt::hostTaskPool() {
  return HostTasks ? *HostTasks : make(HostTasks, 1, /*ReservesSlot=*/false);
}

Pool &weft::rt::backgroundPool() {
  return Background ? *Background : make(Background, 1, /*ReservesSlot=*/false);
}

void weft::rt::assistWorkers(const Waiter &Caller) noexcept {
  if (Pool *Known = Workers)
    Known->assist(Caller);
}

void weft::rt::pauseWorkersAtExit() noexcept {
  if (WillPause || WillPause.exchange(true))
    return;
  atexit([] {
    IsExiting = true;
    if (Pool *Known = Workers)
      Known->pause();
  });
}

void weft::rt::resumeWorkers(bool IsAwaited) noexcept {
  Pool *Known = Workers;
  if (!Known || !Known->isPaused() || !(IsAwaited || IsExiting))
    return;
  Known->resume();
  // A handler that is registered during exit() runs after the current one.
  if (IsExiting) {
    WillPause = false;
    pauseWorkersAtExit();
  }
}

namespace {
class TaskJob final : public Job {
public:
  explicit TaskJob(std::function<void()> Task) : Task(std::move(Task)) {}

  bool work(unsigned, const RunFlag &) noexcept override {
    if (Task)
      std::exchange(Task, nullptr)();
    return true;
  }

private:
  std::function<void()> Task;
};
} // namespace

void weft::rt::submitToBackground(std::function<void()> Task) {
  Pool &Thread = backgroundPool();
  Thread.start();
  Thread.offer(*makeRef<TaskJob>(std::move(Task)), 1);
}
