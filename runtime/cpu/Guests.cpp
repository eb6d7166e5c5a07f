#include "cpu/Guests.h"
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
constexpr uint64_t FirstPatience = 1'000'000;
/// Once one guest is needed, many usually are.
constexpr uint64_t LaterPatience = 50'000;
/// How long a group that may be waiting keeps a core that others need.
constexpr uint64_t Turn = 10'000;

namespace {
struct GuestArena {
  std::optional<Arenas> Memory;
  uint64_t Bytes = 0;
};

struct ThreadState {
  /// Null unless the thread is a guest.
  GuestArena *Own = nullptr;
  /// When its groups first gave way, or last called a guest. 0 before that.
  uint64_t WaitingSince = 0;
  uint64_t TurnBegan = 0;
};
} // namespace

static thread_local ThreadState Thread;
static std::atomic<uint64_t> Guests;

[[gnu::constructor(101)]] static void prepareGuestsForFork() {
  pthread_atfork(nullptr, nullptr, [] { Guests = 0; });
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
static void invite(Pool &Workers, uint64_t MostThreads) {
  uint64_t Number = Guests++;
  auto Visit = [&Workers, Number] {
    GuestArena Own;
    Thread.Own = &Own;
    Workers.serveAsGuest(Number % Workers.seats());
    --Guests;
  };
  int Failure = 1;
  if (Workers.seats() + Number < MostThreads)
    guarded([&] { Failure = startThread(Visit); });
  if (Failure)
    --Guests;
}

void weft_give_way(uint64_t ResidentGroups) {
  ThreadState &T = Thread;
  uint64_t Now = weft_time_ns();
  if (!T.WaitingSince)
    T.WaitingSince = Now;
  if (Now - T.WaitingSince > (Guests ? LaterPatience : FirstPatience)) {
    T.WaitingSince = Now;
    if (Pool &Workers = workerPool(); Workers.hasWorkToClaim())
      invite(Workers, ResidentGroups);
  }
  if (Guests && Now - T.TurnBegan > Turn) {
    sched_yield();
    T.TurnBegan = weft_time_ns();
  }
}
