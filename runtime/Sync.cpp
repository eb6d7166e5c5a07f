#include "Sync.h"

#include <ctime>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace weft::rt;

// std::atomic::wait has no timeout, and shares state that fork() can tear.
void weft::rt::sleepWhile(const std::atomic<int32_t> &Word, int32_t Value,
                          uint64_t Nanoseconds) {
  timespec Timeout{time_t(Nanoseconds / 1'000'000'000),
                   long(Nanoseconds % 1'000'000'000)};
  syscall(SYS_futex, &Word, FUTEX_WAIT_PRIVATE, Value,
          Nanoseconds ? &Timeout : nullptr);
}

void weft::rt::wakeSleepers(const std::atomic<int32_t> &Word, int Count) {
  syscall(SYS_futex, &Word, FUTEX_WAKE_PRIVATE, Count);
}

void Mutex::lockSlowly() {
  for (int Spin = 0; Spin != 500; ++Spin) {
    relax();
    int32_t Expected = Free;
    if (State.load(std::memory_order_relaxed) == Free &&
        State.compare_exchange_weak(Expected, Held))
      return;
  }
  while (State.exchange(Contended) != Free)
    sleepWhile(State, Contended);
}

void weft::rt::holdAcrossFork(void (*Lock)(), void (*Unlock)()) {
  pthread_atfork(Lock, Unlock, Unlock);
}
