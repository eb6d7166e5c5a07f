//===- Blocks.cpp - What running kernels call, and how they fail ----------===//

#include "Blocks.h"
#include "Cooperation.h"
#include "Device.h"
#include "Errors.h"
#include <algorithm>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <pthread.h>

using namespace weft::cuda;

namespace {
struct Running {
  const weft_geometry *Geometry;
  /// Kernel code has nothing to unwind, so a jump can leave it from any depth.
  std::jmp_buf Abandon;
  volatile bool HasFaulted = false;
  void *volatile BadAddress = nullptr;
};
} // namespace

/// A thread's Running. A library's thread_local may allocate at its first use,
/// which a signal handler must not.
static pthread_key_t RunningKey;

static Running *getRunning() {
  return static_cast<Running *>(pthread_getspecific(RunningKey));
}

static void handleFault(int Signal, siginfo_t *Info, void *) {
  bool WasSent = Info->si_code <= 0;
  if (Running *Own = getRunning(); Own && !WasSent) {
    Own->HasFaulted = true;
    Own->BadAddress = Info->si_addr;
    std::longjmp(Own->Abandon, 1);
  }
  // The host's own fault comes again, and ends the process as it would have.
  std::signal(Signal, SIG_DFL);
  if (WasSent)
    std::raise(Signal);
}

/// A signal that the program, a sanitizer or an interpreter handles is theirs,
/// and they get a kernel's faults too.
static bool prepareForFaults() {
  pthread_key_create(&RunningKey, nullptr);
  for (int Signal : {SIGSEGV, SIGBUS}) {
    struct sigaction Action = {};
    if (sigaction(Signal, nullptr, &Action) || Action.sa_handler != SIG_DFL)
      continue;
    Action.sa_sigaction = handleFault;
    // The jump out of the handler restores no mask.
    Action.sa_flags = SA_SIGINFO | SA_NODEFER;
    sigemptyset(&Action.sa_mask);
    sigaction(Signal, &Action, nullptr);
  }
  return true;
}

void api::weft_cuda_run_blocks(weft_entry Entry, const void *Args,
                               const weft_geometry *Geometry,
                               const weft_group_range *Blocks, void *Arena) {
  if (getDeviceError())
    return;
  [[maybe_unused]] static const bool IsPrepared = prepareForFaults();
  Running Own;
  Own.Geometry = Geometry;
  pthread_setspecific(RunningKey, &Own);
  if (!setjmp(Own.Abandon))
    Entry(Args, Geometry, Blocks, Arena);
  pthread_setspecific(RunningKey, nullptr);
  // Most programs ignore errors, and would end as if all were well.
  if (Own.HasFaulted && failDevice(cudaErrorIllegalAddress))
    std::fprintf(stderr,
                 "weft: a kernel used the illegal address %#zx; "
                 "weft-nvcc --check finds the line\n",
                 size_t(Own.BadAddress));
}

void api::weft_cuda_fail(cudaError_t Error, const char *Condition,
                         const char *File, unsigned Line,
                         const char *Function) {
  if (Condition)
    std::fprintf(stderr, "%s:%u: %s: Assertion `%s` failed.\n", File, Line,
                 Function, Condition);
  failDevice(Error);
  std::longjmp(getRunning()->Abandon, 1);
}

uint64_t weft::cuda::getResidentBlocks(uint64_t Threads) {
  const cudaDeviceProp &Device = getProperties();
  return std::min<uint64_t>(Device.maxBlocksPerMultiProcessor,
                            Device.maxThreadsPerMultiProcessor / Threads);
}

static uint64_t getVolume(const uint64_t (&Size)[3]) {
  return Size[0] * Size[1] * Size[2];
}

void api::weft_cuda_poll() {
  Running &Own = *getRunning();
  // What the block waits for will never come.
  if (getDeviceError())
    std::longjmp(Own.Abandon, 1);
  uint64_t Resident = getResidentBlocks(getVolume(Own.Geometry->local_size)) *
                      getProperties().multiProcessorCount;
  // A cooperative grid was bounded at its launch, and needs all its blocks.
  weft_give_way(isCooperative(*Own.Geometry) ? UINT64_MAX : Resident);
}
