//===- Nesting.h - Chains of callbacks in a bounded stack -------*- C++ -*-===//

#ifndef WEFT_PROCESS_NESTING_H
#define WEFT_PROCESS_NESTING_H

#include <new>
#include <utility>

namespace weft {

/// A program's callback may make the call that leads to its next callback, any
/// number of times. Whatever runs callbacks goes through here.
class Nesting {
public:
  /// Whether the calling thread is so deep in call() that the next must wait.
  static bool isDeep() { return Depth >= MaxDepth; }

  /// Calls \p Step, which must not throw: at once, or if isDeep(), as soon as
  /// the step that the thread is in has returned.
  template <typename Fn> static void call(Fn Step) {
    if (isDeep())
      if (Waiting *Later = new (std::nothrow) WaitingFor<Fn>(Step)) {
        (First ? Last->Next : First) = Later;
        Last = Later;
        return;
      }
    ++Depth;
    Step();
    while (Waiting *Due = First) {
      First = Due->Next;
      Due->run();
      delete Due;
    }
    --Depth;
  }

private:
  struct Waiting {
    virtual ~Waiting() = default;
    virtual void run() = 0;
    Waiting *Next = nullptr;
  };
  template <typename Fn> struct WaitingFor final : Waiting {
    explicit WaitingFor(const Fn &Step) : Step(Step) {}
    void run() override { Step(); }
    Fn Step;
  };

  static constexpr unsigned MaxDepth = 16;
  static inline thread_local unsigned Depth = 0;
  static inline thread_local Waiting *First = nullptr, *Last = nullptr;
};

} // namespace weft

#endif // WEFT_PROCESS_NESTING_H
