/// \file
/// Command queues, and the commands that only order other commands.

#include "Queue.h"
#include "Command.h"

#include <optional>

namespace weft::icd {

Queue::Queue(Context &Ctx, Device &Dev, cl_command_queue_properties Flags,
             const cl_queue_properties *Properties)
    : Ctx(&Ctx), Dev(Dev), Flags(Flags),
      Properties(copyProperties(Properties)) {
  uint32_t RuntimeFlags = 0;
  if (Flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
    RuntimeFlags |= WEFT_QUEUE_OUT_OF_ORDER;
  if (Flags & CL_QUEUE_PROFILING_ENABLE)
    RuntimeFlags |= WEFT_QUEUE_PROFILING;
  weft_queue *Made;
  Ctx.check(weft_queue_create(Dev.Runtime, RuntimeFlags, &Made));
  Runtime.reset(Made);
  Ctx.Unfinished.add(Made);
}

/// Unfinished commands keep the context, and with it its shared memory and
/// whatever the program frees in its destructor callbacks.
Queue::~Queue() {
  if (weft_queue_is_idle(runtime())) {
    Ctx->Unfinished.remove(runtime());
    return;
  }
  // If there is no memory for this, the context stays for good.
  using Remains = std::pair<Context *, weft_queue *>;
  Context *Kept = Ref(Ctx).take();
  auto *Held = new (std::nothrow) Remains(Kept, runtime());
  weft_event *Drained;
  if (!Held ||
      weft_enqueue_marker(runtime(), nullptr, &Drained) != WEFT_SUCCESS)
    return;
  auto Release = [](weft_event *, int32_t, void *Erased) {
    auto [Owner, Drained] =
        *std::unique_ptr<Remains>(static_cast<Remains *>(Erased));
    Owner->Unfinished.remove(Drained);
    Owner->release();
  };
  weft_event_on_status(EventPtr(Drained).get(), WEFT_COMPLETE, Release, Held);
}

static cl_command_queue createQueue(cl_context Handle, cl_device_id Dev,
                                    cl_command_queue_properties Flags) {
  Context &Ctx = Context::from(Handle);
  require(!(Flags & ~Queue::SupportedFlags), CL_INVALID_VALUE);
  return new Queue(Ctx, Ctx.device(Dev), Flags, nullptr);
}

static cl_command_queue
createQueueWithProperties(cl_context Handle, cl_device_id Dev,
                          const cl_queue_properties *Properties) {
  Context &Ctx = Context::from(Handle);
  Device &On = Ctx.device(Dev);
  std::optional<cl_queue_properties> Given, Size;
  for (const cl_queue_properties *P = Properties; P && *P; P += 2) {
    require(P[0] == CL_QUEUE_PROPERTIES || P[0] == CL_QUEUE_SIZE,
            CL_INVALID_VALUE);
    require(!std::exchange(P[0] == CL_QUEUE_SIZE ? Size : Given, P[1]),
            CL_INVALID_VALUE);
  }

  // A queue on the device is a valid request that we cannot meet.
  cl_command_queue_properties Flags = Given.value_or(0);
  constexpr cl_command_queue_properties OnDevice =
      CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  require((Flags & ~(CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE_DEFAULT)) !=
              OnDevice,
          CL_INVALID_QUEUE_PROPERTIES);
  require(!Size && !(Flags & ~Queue::SupportedFlags), CL_INVALID_VALUE);
  return new Queue(Ctx, On, Flags, Properties);
}

static void getQueueInfo(Answer Out, cl_command_queue Handle,
                         cl_command_queue_info Name) {
  const Queue &Q = Queue::from(Handle);
  switch (Name) {
  case CL_QUEUE_CONTEXT:
    return Out.value<cl_context>(Q.Ctx.get());
  case CL_QUEUE_DEVICE:
    return Out.value<cl_device_id>(&Q.Dev);
  case CL_QUEUE_REFERENCE_COUNT:
    return Out.value<cl_uint>(Q.references());
  case CL_QUEUE_PROPERTIES:
    return Out.value<cl_command_queue_properties>(Q.Flags);
  case CL_QUEUE_PROPERTIES_ARRAY:
    return Out.list(Q.Properties);
  case CL_QUEUE_DEVICE_DEFAULT:
    return Out.value<cl_command_queue>(nullptr);
  case CL_QUEUE_SIZE:
    fail(CL_INVALID_COMMAND_QUEUE); // It is not a queue on the device.
  default:
    fail(CL_INVALID_VALUE);
  }
}

/// Commands start by themselves.
static void flush(cl_command_queue Handle) { Queue::from(Handle); }

static void finish(cl_command_queue Handle) {
  const Queue &Q = Queue::from(Handle);
  weft_result Result = weft_queue_finish(Q.runtime());
  // A command that was cancelled through its wait list has still finished.
  if (Result != WEFT_ERROR_DEPENDENCY)
    Q.Ctx->check(Result);
}

static void enqueueMarkerWithWaitList(Command &Cmd) {
  Cmd.submit(CL_COMMAND_MARKER, weft_enqueue_marker);
}

static void enqueueBarrierWithWaitList(Command &Cmd) {
  Cmd.submit(CL_COMMAND_BARRIER, weft_enqueue_barrier);
}

static void enqueueMarker(cl_command_queue Handle, cl_event *Result) {
  Command Cmd(Handle, 0, nullptr, Result);
  require(Result, CL_INVALID_VALUE);
  enqueueMarkerWithWaitList(Cmd);
}

static void enqueueBarrier(cl_command_queue Handle) {
  Command Cmd(Handle, 0, nullptr, nullptr);
  enqueueBarrierWithWaitList(Cmd);
}

static void enqueueWaitForEvents(cl_command_queue Handle, cl_uint Count,
                                 const cl_event *Events) {
  Queue::from(Handle);
  require(Count && Events, CL_INVALID_VALUE);
  for (cl_uint I = 0; I < Count; ++I)
    Event::from(Events[I]);
  Command Cmd(Handle, Count, Events, nullptr);
  enqueueBarrierWithWaitList(Cmd);
}

void addQueueEntries(cl_icd_dispatch &Table) {
  Table.clCreateCommandQueue = entry<createQueue>;
  Table.clCreateCommandQueueWithProperties = entry<createQueueWithProperties>;
  Table.clRetainCommandQueue = entry<Queue::retainHandle>;
  Table.clReleaseCommandQueue = entry<Queue::releaseHandle>;
  Table.clGetCommandQueueInfo = entry<getQueueInfo>;
  Table.clFlush = entry<flush>;
  Table.clFinish = entry<finish>;
  Table.clEnqueueMarkerWithWaitList = entry<enqueueMarkerWithWaitList>;
  Table.clEnqueueBarrierWithWaitList = entry<enqueueBarrierWithWaitList>;
  Table.clEnqueueMarker = entry<enqueueMarker>;
  Table.clEnqueueBarrier = entry<enqueueBarrier>;
  Table.clEnqueueWaitForEvents = entry<enqueueWaitForEvents>;
}

} // namespace weft::icd
