//===- Fork.h - Work that fork() must not cut in half -----------*- C++ -*-===//
//
// A child has only the thread that forked. A lock that another thread held, or
// a static that it was initializing, would stop the child for good.
//
// The headers of this folder need neither LLVM nor the runtime. Each library
// that uses them has its own copy of their state.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_PROCESS_FORK_H
#define WEFT_PROCESS_FORK_H

#include <atomic>
#include <mutex>
#include <pthread.h>
#include <type_traits>

namespace weft {

/// While one of these lives, fork() on another thread waits. They may nest, and
/// do not exclude each other. Do not call into another library that has its
/// own meanwhile: fork() may have shut that one's gate already.
class ForkDelay {
public:
  ForkDelay() { enter(); }
  ForkDelay(const ForkDelay &) = delete;
  ~ForkDelay() { leave(); }

  /// Says that all the calling thread's work is under another thread's delay.
  static void inherit() { ++Depth; }

private:
  friend class ForkSafeMutex;

  static void enter() {
    if (Depth++)
      return;
    static pthread_once_t Registered = PTHREAD_ONCE_INIT;
    pthread_once(&Registered, [] { pthread_atfork(shut, leave, reopen); });
    pthread_rwlock_rdlock(&Gate);
  }
  static void shut() {
    if (!Depth++)
      pthread_rwlock_wrlock(&Gate);
  }
  static void leave() {
    if (!--Depth)
      pthread_rwlock_unlock(&Gate);
  }
  /// The child's thread has a new id, and so cannot unlock the gate.
  static void reopen() {
    if (!--Depth)
      Gate = Open;
  }

  /// Otherwise threads that take turns inside could keep fork() out for ever.
  static constexpr pthread_rwlock_t Open =
      PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
  static inline pthread_rwlock_t Gate = Open;
  static inline thread_local unsigned Depth = 0;
};

/// A mutex that a child of fork() finds free, with what it guards whole.
class ForkSafeMutex {
public:
  void lock() {
    ForkDelay::enter();
    Inner.lock();
  }
  void unlock() {
    Inner.unlock();
    ForkDelay::leave();
  }

private:
  std::mutex Inner;
};

/// What \p Make points to. It is called as the initializer of a static would
/// be, but never across a fork. Pass a lambda, whose type tells the uses apart.
template <typename Fn> auto &makeOnce(Fn Make) {
  static std::atomic<std::invoke_result_t<Fn>> Ready;
  if (auto *Known = Ready.load(std::memory_order_acquire)) [[likely]]
    return *Known;
  ForkDelay Delay;
  static auto *Made = Make();
  Ready.store(Made, std::memory_order_release);
  return *Made;
}

} // namespace weft

#endif // WEFT_PROCESS_FORK_H
