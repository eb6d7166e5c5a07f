//===- Isolation.cpp - Keeps LLVM's failures from the host ----------------===//
//
// LLVM's CrashRecoveryContext does a similar job, but by installing signal
// handlers, which a library must not do to its host.
//
//===----------------------------------------------------------------------===//

#include "weft/Driver/Isolation.h"
#include "llvm/Support/ErrorHandling.h"
#include <cfenv>
#include <csetjmp>
#include <cstdio>
#include <mutex>
#include <pthread.h>

using namespace llvm;
using namespace weft;

/// Clang and LLVM recurse on expressions and on chains of values. The larger
/// size serves any source within Limits.h, and costs only address space.
static constexpr size_t StackSizes[] = {512 << 20, 8 << 20};

namespace {

struct Job {
  function_ref<Error()> Work;
  std::optional<Error> Result;
  /// A fixed buffer, because there may be no memory left.
  char FatalMessage[512] = "out of memory";
  std::jmp_buf Escape;
};

} // namespace

static thread_local Job *CurrentJob;

bool weft::isIsolated() { return CurrentJob; }

void weft::abandonIsolatedWork(const Twine &Message) {
  if (!CurrentJob)
    reportFatalUsageError(Message);
  std::snprintf(CurrentJob->FatalMessage, sizeof(Job::FatalMessage), "%s",
                Message.str().c_str());
  std::longjmp(CurrentJob->Escape, 1);
}

static void onFatalError(void *, const char *Reason, bool) {
  if (CurrentJob)
    abandonIsolatedWork(Twine("internal error: ") + Reason);
  // Another user of LLVM failed. LLVM ends the process when this returns.
  std::fprintf(stderr, "LLVM ERROR: %s\n", Reason);
}

static void onBadAlloc(void *, const char *, bool) {
  if (!CurrentJob)
    throw std::bad_alloc();
  std::longjmp(CurrentJob->Escape, 1);
}

static void *runJob(void *Data) {
  CurrentJob = static_cast<Job *>(Data);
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
  pthread_attr_t Attributes;
  pthread_attr_init(&Attributes);
  int Failure = 0;
  for (size_t Bytes : StackSizes) {
    pthread_attr_setstacksize(&Attributes, Bytes);
    Failure = pthread_create(&Thread, &Attributes, runJob, &Job);
    if (!Failure)
      break;
  }
  pthread_attr_destroy(&Attributes);
  return Failure;
}

Error weft::runIsolated(function_ref<Error()> Work) {
  static std::once_flag Installed;
  std::call_once(Installed, [] {
    install_fatal_error_handler(onFatalError);
    install_bad_alloc_error_handler(onBadAlloc);
  });

  Job Job{Work};
  pthread_t Thread;
  int Failure = start(Thread, Job);
  if (Failure)
    return createStringError("cannot start the compiler's thread: " +
                             std::generic_category().message(Failure));
  pthread_join(Thread, nullptr);
  if (!Job.Result)
    return createStringError(Twine(Job.FatalMessage));
  return std::move(*Job.Result);
}
