//===- Isolation.cpp - Keeps LLVM's failures from the host ----------------===//
//
// LLVM's CrashRecoveryContext does a similar job, but by installing signal
// handlers, which a library must not do to its host.
//
//===----------------------------------------------------------------------===//

#include "weft/JIT/Isolation.h"
#include "weft/Frontend/Limits.h"
#include "weft/Process/Fork.h"
#include "weft/Process/Headroom.h"
#include "llvm/Support/ErrorHandling.h"
#include <cfenv>
#include <csetjmp>
#include <cstdio>
#include <pthread.h>

using namespace llvm;
using namespace weft;

/// Clang and LLVM recurse on expressions and on chains of values. The larger
/// size serves any source within Limits.h, and costs only address space.
static constexpr size_t FullStack = 512 << 20, LeastStack = 8 << 20;
/// LLVM must not run out of memory while it sets up its own tables, which it
/// would then never finish. They and an ordinary program fit in this.
static constexpr size_t LeastHeap = 64 << 20;

namespace {

struct Job {
  function_ref<Error()> Work;
  std::optional<Error> Result;
  size_t StackBytes = FullStack;
  /// A fixed buffer, because there may be no memory left.
  char FatalMessage[512] = "";
  std::jmp_buf Escape;
};

} // namespace

static thread_local Job *CurrentJob;

bool weft::isIsolated() { return CurrentJob; }

static void onFatalError(void *, const char *Reason, bool) {
  if (CurrentJob) {
    std::snprintf(CurrentJob->FatalMessage, sizeof(Job::FatalMessage),
                  "internal error: %s", Reason);
    std::longjmp(CurrentJob->Escape, 1);
  }
  // Another user of LLVM failed. LLVM ends the process when this returns.
  std::fprintf(stderr, "LLVM ERROR: %s\n", Reason);
}

static void onBadAlloc(void *, const char *, bool) {
  if (!CurrentJob)
    throw std::bad_alloc();
  std::longjmp(CurrentJob->Escape, 1);
}

static void *runJob(void *Data) {
  prepareThreadForFailure();
  ForkDelay::inherit();
  CurrentJob = static_cast<Job *>(Data);
  setStackShortage(FullStack / CurrentJob->StackBytes);
  // Constants are folded with the host's libm, which obeys the rounding mode.
  std::fesetenv(FE_DFL_ENV);
  try {
    if (!setjmp(CurrentJob->Escape))
      CurrentJob->Result = CurrentJob->Work();
  } catch (const std::bad_alloc &) {
    // The missing result tells the caller.
  }
  return nullptr;
}

static int start(pthread_t &Thread, Job &Job) {
  while (!hasHeadroom(Job.StackBytes + std::max(LeastHeap, Job.StackBytes / 2)))
    if ((Job.StackBytes /= 2) < LeastStack)
      return ENOMEM;
  pthread_attr_t Attributes;
  pthread_attr_init(&Attributes);
  pthread_attr_setstacksize(&Attributes, Job.StackBytes);
  int Failure = pthread_create(&Thread, &Attributes, runJob, &Job);
  pthread_attr_destroy(&Attributes);
  return Failure;
}

static Error makeOutOfMemory() {
  return createStringError(std::errc::not_enough_memory, "out of memory");
}

bool weft::isOutOfMemory(Error &Err) {
  bool Found = false;
  Err = handleErrors(std::move(Err), [&](std::unique_ptr<StringError> Info) {
    Found |= Info->convertToErrorCode() == std::errc::not_enough_memory;
    return Error(std::move(Info));
  });
  return Found;
}

bool weft::runWithinMemory(function_ref<void()> Work) {
  try {
    Work();
    return true;
  } catch (const std::bad_alloc &) {
    return false;
  }
}

Error weft::runIsolated(function_ref<Error()> Work) {
  ForkDelay Delay;
  static pthread_once_t Installed = PTHREAD_ONCE_INIT;
  pthread_once(&Installed, [] {
    install_fatal_error_handler(onFatalError);
    install_bad_alloc_error_handler(onBadAlloc);
  });

  Job Job{Work};
  pthread_t Thread;
  int Failure = start(Thread, Job);
  if (Failure == ENOMEM)
    return makeOutOfMemory();
  if (Failure)
    return createStringError("cannot start the compiler's thread: " +
                             std::generic_category().message(Failure));
  pthread_join(Thread, nullptr);
  if (!Job.Result && !*Job.FatalMessage)
    return makeOutOfMemory();
  if (!Job.Result)
    return createStringError(Twine(Job.FatalMessage));
  return std::move(*Job.Result);
}
