#include "cpu/Threads.h"
#include "weft/Process/Fork.h"
#include "weft/Process/Headroom.h"

#include <cerrno>
#include <csignal>
#include <memory>
#include <unistd.h>
#include <utility>

using namespace weft;
using namespace weft::rt;

constexpr size_t StackBytes = 16 << 20;
/// For the variables of this thread, and of those that have just been started.
constexpr size_t StartupBytes = 1 << 20;

CoreSet weft::rt::processCores() {
  static ForkSafeMutex Lock;
  static CoreSet *Known;
  static pid_t KnownIn;
  std::lock_guard Guard(Lock);
  // A child of fork() often confines itself to a part of its parent's cores.
  if (pid_t Process = getpid(); KnownIn != Process) {
    CoreSet Cores = CoreSet::of(Process);
    Cores.add(CoreSet::of(0));
    delete std::exchange(Known, new CoreSet(std::move(Cores)));
    KnownIn = Process;
  }
  return *Known;
}

static void *runThread(void *Data) {
  prepareThreadForFailure();
  pthread_setname_np(pthread_self(), "weft");
  using Body = std::function<void()>;
  (*std::unique_ptr<Body>(static_cast<Body *>(Data)))();
  return nullptr;
}

/// Without \p Cores, the thread inherits the caller's, and its policy.
static int create(void *Body, const CoreSet *Cores) {
  pthread_attr_t Attributes;
  pthread_attr_init(&Attributes);
  pthread_attr_setstacksize(&Attributes, StackBytes);
  pthread_attr_setdetachstate(&Attributes, PTHREAD_CREATE_DETACHED);
  if (Cores) {
    pthread_attr_setaffinity_np(&Attributes, Cores->bytes(), Cores->data());
    // Spinning at the priority of a real-time caller would starve the program.
    int Policy = sched_getscheduler(0) & ~SCHED_RESET_ON_FORK;
    if (Policy != (sched_getscheduler(getpid()) & ~SCHED_RESET_ON_FORK)) {
      pthread_attr_setinheritsched(&Attributes, PTHREAD_EXPLICIT_SCHED);
      pthread_attr_setschedpolicy(&Attributes, SCHED_OTHER);
    }
  }
  pthread_t Thread;
  int Result = pthread_create(&Thread, &Attributes, runThread, Body);
  pthread_attr_destroy(&Attributes);
  return Result;
}

int weft::rt::startThread(std::function<void()> Body) {
  auto Owned = std::make_unique<std::function<void()>>(std::move(Body));
  CoreSet Cores = processCores();
  if (!hasHeadroom(StackBytes + StartupBytes))
    return ENOMEM;

  // The program's signals are for its own threads, but a fault must still
  // reach its handlers and a profiler its samples.
  sigset_t Blocked, Before;
  sigfillset(&Blocked);
  for (int Signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGPROF})
    sigdelset(&Blocked, Signal);
  pthread_sigmask(SIG_BLOCK, &Blocked, &Before);
  int Result = create(Owned.get(), &Cores);
  // The process may have lost those cores since, or the right to that policy.
  if (Result == EINVAL || Result == EPERM)
    Result = create(Owned.get(), nullptr);
  pthread_sigmask(SIG_SETMASK, &Before, nullptr);
  if (!Result)
    (void)Owned.release();
  return Result;
}
