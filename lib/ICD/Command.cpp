#include "Command.h"
#include "Memory.h"

namespace weft::icd {

Command::Command(cl_command_queue Handle, cl_uint WaitCount,
                 const cl_event *WaitList, cl_event *Result)
    : Target(Queue::from(Handle)), Result(Result) {
  require(!WaitCount == !WaitList, CL_INVALID_EVENT_WAIT_LIST);
  if (WaitCount)
    Waits = unwrapEvents(context(), WaitCount, WaitList,
                         CL_INVALID_EVENT_WAIT_LIST);
}

Memory &Command::memory(cl_mem Handle) const {
  Memory &M = Memory::from(Handle);
  require(M.Ctx.get() == &context(), CL_INVALID_CONTEXT);
  return M;
}

Memory &Command::buffer(cl_mem Handle) const {
  Memory &M = memory(Handle);
  require(!M.Image, CL_INVALID_MEM_OBJECT);
  return M;
}

Memory &Command::image(cl_mem Handle) const {
  Memory &M = memory(Handle);
  require(M.Image.has_value(), CL_INVALID_MEM_OBJECT);
  return M;
}

Demands &Command::demands() {
  if (!Needed)
    Needed = std::make_unique<Demands>();
  return *Needed;
}

EventPtr Command::carryDemands() {
  EventPtr Carrier(rt::makeCarrier(std::move(Needed)));
  Waits.push_back(Carrier.get());
  return Carrier;
}

/// Enqueues a command that does nothing. A marker would not do: with an empty
/// wait list, it waits for all earlier commands of an out-of-order queue.
static weft_result enqueueNothing(weft_queue *Queue, const weft_wait_list *Wait,
                                  weft_event **Done) {
  return weft_enqueue_copy(Queue, {}, {}, 0, Wait, Done);
}

void Command::submitEmpty(cl_command_type Type) {
  submit(Type, enqueueNothing);
}

void Command::submitTask(cl_command_type Type, std::function<void()> Task) {
  using Function = std::function<void()>;
  auto Run = [](void *Erased) {
    (*static_cast<Function *>(Erased))();
    return 0;
  };
  // The task does not run if its wait list fails, so it cannot free itself.
  auto Free = [](weft_event *, int32_t, void *Erased) {
    delete static_cast<Function *>(Erased);
  };
  auto Owned = std::make_unique<Function>(std::move(Task));
  submit(Type, [&](weft_queue *Queue, auto *Wait, weft_event **Done) {
    weft_event *Made;
    if (weft_result Failed =
            weft_enqueue_host_task(Queue, Run, Owned.get(), Wait, &Made))
      return Failed;
    weft_event_on_status(Made, WEFT_COMPLETE, Free, Owned.release());
    if (Done)
      *Done = Made;
    else
      weft_event_release(Made);
    return WEFT_SUCCESS;
  });
}

void Command::conclude(Ref<Event> Made, EventPtr Done) {
  if (weft_event *Awaited = Done.get(); Blocking)
    context().check(weft_wait(&Awaited, 1));
  if (Made) {
    Made->Runtime = std::move(Done);
    *Result = Made.take();
  }
}

} // namespace weft::icd
