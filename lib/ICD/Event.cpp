#include "Event.h"
#include "Entry.h"

namespace weft::icd {

static_assert(CL_COMPLETE == WEFT_COMPLETE && CL_RUNNING == WEFT_RUNNING &&
              CL_SUBMITTED == WEFT_SUBMITTED && CL_QUEUED == WEFT_QUEUED);

/// Nobody can set a user event that has been released, so what waits for it
/// would hang, and keep its buffers.
Event::~Event() {
  if (!Origin && Runtime && weft_event_status(Runtime.get()) > WEFT_COMPLETE)
    weft_user_event_resolve(Runtime.get(), WEFT_ERROR_ABORTED);
}

cl_int Event::translate(int32_t Status) const {
  // The error of a user event is the program's own number.
  return Status >= 0 || !Origin ? Status : toErrorCode(weft_result(Status));
}

std::vector<weft_event *> unwrapEvents(const Context &Ctx, cl_uint Count,
                                       const cl_event *Handles,
                                       cl_int InvalidHandle) {
  std::vector<weft_event *> Events(Count);
  for (cl_uint I = 0; I < Count; ++I) {
    const Event &E = Event::from(Handles[I], InvalidHandle);
    require(E.Ctx.get() == &Ctx, CL_INVALID_CONTEXT);
    Events[I] = E.Runtime.get();
  }
  return Events;
}

static cl_event createUserEvent(cl_context Handle) {
  Context &Ctx = Context::from(Handle);
  auto Made = Ref<Event>::make(Ctx, nullptr, CL_COMMAND_USER);
  weft_event *Runtime;
  Ctx.check(weft_user_event_create(&Runtime));
  Made->Runtime.reset(Runtime);
  return Made.take();
}

static void setUserEventStatus(cl_event Handle, cl_int Status) {
  // A callback may release the program's last reference meanwhile.
  Ref<Event> E = &Event::from(Handle);
  require(!E->Origin, CL_INVALID_EVENT);
  require(Status <= CL_COMPLETE, CL_INVALID_VALUE);
  require(weft_user_event_resolve(E->Runtime.get(), Status) == WEFT_SUCCESS,
          CL_INVALID_OPERATION);
}

static void waitForEvents(cl_uint Count, const cl_event *Handles) {
  require(Count && Handles, CL_INVALID_VALUE);
  std::vector<weft_event *> Events = unwrapEvents(
      *Event::from(Handles[0]).Ctx, Count, Handles, CL_INVALID_EVENT);
  require(weft_wait(Events.data(), Count) == WEFT_SUCCESS,
          CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

static void getEventInfo(Answer Out, cl_event Handle, cl_event_info Name) {
  const Event &E = Event::from(Handle);
  switch (Name) {
  case CL_EVENT_COMMAND_QUEUE:
    return Out.value<cl_command_queue>(E.Origin.get());
  case CL_EVENT_CONTEXT:
    return Out.value<cl_context>(E.Ctx.get());
  case CL_EVENT_COMMAND_TYPE:
    return Out.value<cl_command_type>(E.Type);
  case CL_EVENT_COMMAND_EXECUTION_STATUS:
    return Out.value<cl_int>(E.translate(weft_event_status(E.Runtime.get())));
  case CL_EVENT_REFERENCE_COUNT:
    return Out.value<cl_uint>(E.references());
  default:
    fail(CL_INVALID_VALUE);
  }
}

static void getProfilingInfo(Answer Out, cl_event Handle,
                             cl_profiling_info Name) {
  weft_event_times Times;
  require(weft_event_get_times(Event::from(Handle).Runtime.get(), &Times) ==
              WEFT_SUCCESS,
          CL_PROFILING_INFO_NOT_AVAILABLE);
  switch (Name) {
  case CL_PROFILING_COMMAND_QUEUED:
    return Out.value<cl_ulong>(Times.queued);
  case CL_PROFILING_COMMAND_SUBMIT:
    return Out.value<cl_ulong>(Times.submitted);
  case CL_PROFILING_COMMAND_START:
    return Out.value<cl_ulong>(Times.started);
  case CL_PROFILING_COMMAND_END:
  case CL_PROFILING_COMMAND_COMPLETE:
    return Out.value<cl_ulong>(Times.ended);
  default:
    fail(CL_INVALID_VALUE);
  }
}

using EventCallback = void(CL_CALLBACK *)(cl_event, cl_int, void *);

static void setEventCallback(cl_event Handle, cl_int When, EventCallback Notify,
                             void *Data) {
  struct Subscription {
    Ref<Event> Source;
    EventCallback Notify;
    void *Data;
  };
  auto Deliver = [](weft_event *, int32_t Status, void *Erased) {
    std::unique_ptr<Subscription> S(static_cast<Subscription *>(Erased));
    S->Notify(S->Source.get(), S->Source->translate(Status), S->Data);
  };

  Ref<Event> E = &Event::from(Handle);
  require(Notify && When >= CL_COMPLETE && When <= CL_SUBMITTED,
          CL_INVALID_VALUE);
  std::unique_ptr<Subscription> S(new Subscription{E, Notify, Data});
  E->Ctx->check(weft_event_on_status(E->Runtime.get(), weft_status(When),
                                     Deliver, S.get()));
  (void)S.release();
}

void addEventEntries(cl_icd_dispatch &Table) {
  Table.clCreateUserEvent = entry<createUserEvent>;
  Table.clSetUserEventStatus = entry<setUserEventStatus>;
  Table.clRetainEvent = entry<Event::retainHandle>;
  Table.clReleaseEvent = entry<Event::releaseHandle>;
  Table.clWaitForEvents = entry<waitForEvents>;
  Table.clGetEventInfo = entry<getEventInfo>;
  Table.clGetEventProfilingInfo = entry<getProfilingInfo>;
  Table.clSetEventCallback = entry<setEventCallback>;
}

} // namespace weft::icd
