// Locks and sleeps that suit waits of a microsecond, and that survive fork().

#ifndef WEFT_RUNTIME_SYNC_H
#define WEFT_RUNTIME_SYNC_H

#include <atomic>
#include <climits>
#include <cstdint>
#include <mutex>

namespace weft::rt {

constexpr size_t CacheLineBytes = 64;

/// One step of a busy wait.
inline void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("isb");
#endif
}

/// Sleeps while \p Word is \p Value, for \p Nanoseconds at most unless that is
/// 0. It may return for no reason.
void sleepWhile(const std::atomic<int32_t> &Word, int32_t Value,
                uint64_t Nanoseconds = 0);
void wakeSleepers(const std::atomic<int32_t> &Word, int Count = INT_MAX);

/// Spins before it sleeps: the sections that it guards are far shorter than a
/// trip through the kernel.
class Mutex {
public:
  void lock() {
    int32_t Expected = Free;
    if (!State.compare_exchange_strong(Expected, Held))
      lockSlowly();
  }
  void unlock() {
    if (State.exchange(Free) == Contended)
      wakeSleepers(State, 1);
  }

private:
  void lockSlowly();

  enum : int32_t { Free, Held, Contended };
  std::atomic<int32_t> State{Free};
};

/// Makes fork() wait for \p Lock, so that a child finds it free and what it
/// guards whole. No other such lock may be taken while it is held.
void holdAcrossFork(void (*Lock)(), void (*Unlock)());

template <Mutex &Lock> void holdAcrossFork() {
  holdAcrossFork([] { Lock.lock(); }, [] { Lock.unlock(); });
}

} // namespace weft::rt

#endif // WEFT_RUNTIME_SYNC_H
