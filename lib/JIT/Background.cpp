//===- Background.cpp - Work that no launch waits for ---------------------===//

#include "Background.h"
#include "weft/JIT/Isolation.h"
#include "weft/Process/Fork.h"
#include "weft/Process/Headroom.h"
#include <csignal>
#include <cstdlib>

using namespace weft;

static constexpr size_t StackBytes = 1 << 20;

static std::atomic<bool> IsBusy, IsExiting, WatchesExit;
/// Hands the task to its thread. It belongs to whoever set IsBusy, and is never
/// destroyed.
static union Handover {
  constexpr Handover() : Task() {}
  ~Handover() {}
  std::shared_ptr<BackgroundTask> Task;
} Next;

[[gnu::constructor]] static void prepareBackgroundForFork() {
  pthread_atfork(nullptr, nullptr, [] {
    // The parent may have been half way through starting a task.
    std::construct_at(&Next.Task);
    IsBusy = false;
  });
}

static void finish() {
  Next.Task.reset();
  IsBusy = false;
  IsBusy.notify_all();
}

static void *runTask(void *) {
  prepareThreadForFailure();
  pthread_setname_np(pthread_self(), "weft-tuner");
  ForkDelay Delay;
  if (!IsExiting)
    runWithinMemory([] { Next.Task->runInBackground(); });
  finish();
  return nullptr;
}

static bool startThread() {
  pthread_attr_t Attributes;
  pthread_attr_init(&Attributes);
  pthread_attr_setstacksize(&Attributes, StackBytes);
  pthread_attr_setdetachstate(&Attributes, PTHREAD_CREATE_DETACHED);
  // It must not inherit a real-time caller's priority, nor take its signals.
  pthread_attr_setinheritsched(&Attributes, PTHREAD_EXPLICIT_SCHED);
  pthread_attr_setschedpolicy(&Attributes, SCHED_OTHER);
  sigset_t Blocked;
  sigfillset(&Blocked);
  for (int Signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGPROF})
    sigdelset(&Blocked, Signal);
  pthread_t Thread;
  bool Started = !pthread_attr_setsigmask_np(&Attributes, &Blocked) &&
                 !pthread_create(&Thread, &Attributes, runTask, nullptr);
  pthread_attr_destroy(&Attributes);
  return Started;
}

/// The statics of a shared LLVM must outlast the task.
static void awaitTask(int, void *) {
  IsExiting = true;
  IsBusy.wait(true);
}

void weft::tryInBackground(std::shared_ptr<BackgroundTask> Task) {
  if (IsExiting || IsBusy || IsBusy.exchange(true))
    return;
  // atexit() does nothing in this library: see StaticObjects.cpp.
  if (!WatchesExit.exchange(true))
    on_exit(awaitTask, nullptr);
  Next.Task = std::move(Task);
  if (!hasHeadroom(2 * StackBytes) || !startThread())
    finish();
}
