#ifndef WEFT_ICD_COMMAND_H
#define WEFT_ICD_COMMAND_H

#include "Coherence.h"
#include "Entry.h"
#include "Event.h"

#include <functional>

namespace weft::icd {

/// What all clEnqueue calls share: a queue, a wait list and a place for an
/// event. It lives for the one call.
class Command {
public:
  Command(cl_command_queue Handle, cl_uint WaitCount, const cl_event *WaitList,
          cl_event *Result);

  Queue &queue() const { return Target; }
  Context &context() const { return *Target.Ctx; }
  Device &device() const { return Target.Dev; }
  /// Each fails unless \p Handle is such an object of the queue's context.
  Memory &memory(cl_mem Handle) const;
  Memory &buffer(cl_mem Handle) const;
  Memory &image(cl_mem Handle) const;

  /// Adds to the wait list. \p Earlier must live until submit() returns.
  void waitFor(weft_event *Earlier) { Waits.push_back(Earlier); }
  /// Makes submit() wait for the command's end.
  void setBlocking(cl_bool Value) { Blocking = Value; }
  /// What must be moved between devices before the command starts.
  Demands &demands();

  /// Calls `Enqueue(queue, wait list, event)` in the manner of the runtime's
  /// weft_enqueue functions.
  template <typename F> void submit(cl_command_type Type, F Enqueue) {
    // Made first, so that a call that fails has not enqueued anything.
    Ref<Event> Made;
    if (Result)
      Made = Ref<Event>::make(context(), &Target, Type);
    EventPtr Carrier = Needed ? carryDemands() : nullptr;
    weft_wait_list Wait{Waits.data(), Waits.size()};
    weft_event *Done = nullptr;
    context().check(
        Enqueue(Target.runtime(), &Wait, Result || Blocking ? &Done : nullptr));
    if (Done)
      conclude(std::move(Made), EventPtr(Done));
  }

  /// Submits a command that has no work of its own.
  void submitEmpty(cl_command_type Type);
  /// Submits a call of \p Task on the host.
  void submitTask(cl_command_type Type, std::function<void()> Task);

private:
  /// Puts them at the end of the wait list, which does not own the result.
  EventPtr carryDemands();
  void conclude(Ref<Event> Made, EventPtr Done);

  Queue &Target;
  cl_event *Result;
  bool Blocking = false;
  std::vector<weft_event *> Waits;
  std::unique_ptr<Demands> Needed;
};

template <typename... A, void (*F)(Command &, A...)> struct Entry<F> {
  static cl_int call(cl_command_queue Queue, A... Args, cl_uint WaitCount,
                     const cl_event *WaitList, cl_event *Result) {
    return statusOf([&] {
      Command Cmd(Queue, WaitCount, WaitList, Result);
      F(Cmd, Args...);
    });
  }
};

template <typename R, typename... A, R *(*F)(Command &, A...)> struct Entry<F> {
  static R *call(cl_command_queue Queue, A... Args, cl_uint WaitCount,
                 const cl_event *WaitList, cl_event *Result, cl_int *Error) {
    return resultOf(Error, [&] {
      Command Cmd(Queue, WaitCount, WaitList, Result);
      return F(Cmd, Args...);
    });
  }
};

} // namespace weft::icd

#endif // WEFT_ICD_COMMAND_H
