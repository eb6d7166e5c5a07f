#include "cpu/SpareThreads.h"
#include "Error.h"
#include "cpu/Memory.h"
#include "cpu/Pools.h"
#include "cpu/Threads.h"

#include <chrono>
#include <pthread.h>
#include <sched.h>
#include <thread>

using namespace weft::rt;

/// In nanoseconds. Most waits are for a group that is running, and end sooner.
constexpr uint64_t FirstSpareDelay = 1'000'000;
/// Once one spare is needed, many usually are.
constexpr uint64_t NextSpareDelay = 50'000;
/// How long a group that may be waiting keeps a core that others need.
constexpr uint64_t TimeSlice = 10'000;

namespace {
struct SpareArena {
  std::optional<Arenas> Memory;
  uint64_t Bytes = 0;
};

struct ThreadState {
  /// Null unless the thread is a spare.
  SpareArena *Own = nullptr;
  /// When its groups first gave way, or last called a spare. 0 before that.
  uint64_t WaitingSince = 0;
  uint64_t SliceBegan = 0;
};
} // namespace

static thread_local ThreadState Thread;
static std::atomic<uint64_t> Spares;

[[gnu::constructor(101)]] static void prepareSparesForFork() {
  pthread_atfork(nullptr, nullptr, [] { Spares = 0; });
}

void *weft::rt::beginGroups(uint64_t ArenaBytes) noexcept {
  ThreadState &T = Thread;
  T.WaitingSince = 0;
  if (!T.Own)
    return nullptr;
  while (T.Own->Bytes < ArenaBytes) {
    // The groups are claimed, so they can only wait for the memory.
    if (guarded([&] { T.Own->Memory.emplace(ArenaBytes, 1); }) == WEFT_SUCCESS)
      T.Own->Bytes = ArenaBytes;
    else
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return T.Own->Memory->of(0);
}

/// If no thread can be had, the caller soon asks again.
static void startSpare(Pool &Workers, uint64_t MostThreads) {
  uint64_t Number = Spares++;
  auto Body = [&Workers, Number] {
    SpareArena Own;
    Thread.Own = &Own;
    Workers.serveAsSpare(Number % Workers.slots());
    --Spares;
  };
  int Failure = 1;
  if (Workers.slots() + Number < MostThreads)
    guarded([&] { Failure = startThread(Body); });
  if (Failure)
    --Spares;
}

void weft_give_way(uint64_t ResidentGroups) {
  ThreadState &T = Thread;
  uint64_t Now = weft_time_ns();
  if (!T.WaitingSince)
    T.WaitingSince = Now;
  if (Now - T.WaitingSince > (Spares ? NextSpareDelay : FirstSpareDelay)) {
    T.WaitingSince = Now;
    if (Pool &Workers = workerPool(); Workers.hasWorkToClaim())
      startSpare(Workers, ResidentGroups);
  }
  if (Spares && Now - T.SliceBegan > TimeSlice) {
    sched_yield();
    T.SliceBegan = weft_time_ns();
  }
}
