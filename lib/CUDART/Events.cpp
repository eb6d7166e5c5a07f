//===- Events.cpp - CUDA's events as markers in a queue -------------------===//

#include "Captures.h"
#include "IPC/SharedEvent.h"
#include "Shared.h"
#include <cstdint>
#include <cstring>
#include <map>
#include <optional>

using namespace weft::cuda;

namespace {

struct Event {
  unsigned Flags = 0;
  /// Where it was last recorded: in a queue, in a capture, or nowhere yet.
  Marker Queued;
  CapturePoint Captured;
  /// Stands for Queued, if other processes may have the event too.
  std::shared_ptr<SharedEvent> Interprocess;

  weft_result record(weft_queue *Queue) {
    return Interprocess ? Interprocess->record(Queue) : mark(Queue, Queued);
  }
  /// Brings Queued up to date with what other processes have recorded.
  weft_result refresh() {
    return Interprocess ? Interprocess->getLatest(Queued) : WEFT_SUCCESS;
  }
};

struct EventTable {
  std::map<cudaEvent_t, Event> Events;
  uintptr_t NextHandle = 16;
};

} // namespace

/// A copy, which stays valid whatever other threads do with the handle.
static std::optional<Event> findEvent(cudaEvent_t Handle) {
  Shared<EventTable> Table;
  auto Found = Table->Events.find(Handle);
  if (Found == Table->Events.end())
    return std::nullopt;
  return Found->second;
}

static cudaError_t addEvent(cudaEvent_t *Handle, Event New) {
  if (!Handle)
    return cudaErrorInvalidValue;
  Shared<EventTable> Table;
  *Handle = reinterpret_cast<cudaEvent_t>(Table->NextHandle++);
  Table->Events[*Handle] = std::move(New);
  return cudaSuccess;
}

/// An event that processes share cannot be timed.
static constexpr unsigned SharedFlags =
    cudaEventInterprocess | cudaEventDisableTiming;

cudaError_t api::cudaEventCreateWithFlags(cudaEvent_t *Handle, unsigned Flags) {
  if (Flags > (cudaEventBlockingSync | SharedFlags) ||
      (Flags & SharedFlags) == cudaEventInterprocess)
    return cudaErrorInvalidValue;
  Event New = {Flags};
  if (Flags & cudaEventInterprocess) {
    New.Interprocess = SharedEvent::create();
    if (!New.Interprocess)
      return cudaErrorMemoryAllocation;
  }
  return addEvent(Handle, std::move(New));
}

cudaError_t api::cudaIpcGetEventHandle(cudaIpcEventHandle_t *Exported,
                                       cudaEvent_t Handle) {
  std::optional<Event> Found = findEvent(Handle);
  if (!Found || !Found->Interprocess)
    return cudaErrorInvalidResourceHandle;
  if (cudaError_t Error = answer(Exported, cudaIpcEventHandle_t()))
    return Error;
  std::memcpy(Exported, &Found->Interprocess->getLocator(),
              sizeof(SharedFile::Locator));
  return cudaSuccess;
}

cudaError_t api::cudaIpcOpenEventHandle(cudaEvent_t *Handle,
                                        cudaIpcEventHandle_t Exported) {
  SharedFile::Locator Wanted;
  std::memcpy(&Wanted, &Exported, sizeof(Wanted));
  Event New = {SharedFlags};
  New.Interprocess = SharedEvent::open(Wanted);
  return New.Interprocess ? addEvent(Handle, std::move(New))
                          : cudaErrorInvalidResourceHandle;
}

cudaError_t api::cudaEventCreate(cudaEvent_t *Handle) {
  return api::cudaEventCreateWithFlags(Handle, cudaEventDefault);
}

cudaError_t api::cudaEventDestroy(cudaEvent_t Handle) {
  bool Existed = Shared<EventTable>()->Events.erase(Handle);
  return Existed ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

cudaError_t weft::cuda::describeRecord(cudaEvent_t Handle, Operation &Work) {
  if (!findEvent(Handle))
    return cudaErrorInvalidValue;
  auto Record = [Handle](weft_queue *Queue) {
    Event Recorded = findEvent(Handle).value_or(Event());
    Recorded.Captured = {};
    weft_result Result = Recorded.record(Queue);
    Shared<EventTable> Table;
    if (auto Found = Table->Events.find(Handle); Found != Table->Events.end())
      Found->second = std::move(Recorded);
    return Result;
  };
  Work = {cudaGraphNodeTypeEventRecord, Record, Handle};
  return cudaSuccess;
}

cudaError_t weft::cuda::describeWait(cudaEvent_t Handle, Operation &Work) {
  if (!findEvent(Handle))
    return cudaErrorInvalidValue;
  auto Wait = [Handle](weft_queue *Queue) {
    Event Awaited = findEvent(Handle).value_or(Event());
    weft_result Result = Awaited.refresh();
    return Result ? Result : follow(Queue, Awaited.Queued);
  };
  Work = {cudaGraphNodeTypeWaitEvent, Wait, Handle};
  return cudaSuccess;
}

/// An external event is a node of the graph, and no part of the capture.
static cudaError_t captureExternal(cudaStream_t Stream, cudaEvent_t Handle,
                                   cudaError_t (*Describe)(cudaEvent_t,
                                                           Operation &)) {
  Operation Work;
  if (Describe(Handle, Work))
    return cudaErrorInvalidResourceHandle;
  return isCapturing(Stream) ? submit(Stream, Work) : cudaErrorIllegalState;
}

cudaError_t api::cudaEventRecordWithFlags(cudaEvent_t Handle,
                                          cudaStream_t Stream, unsigned Flags) {
  if (Flags == cudaEventRecordExternal)
    return captureExternal(Stream, Handle, describeRecord);
  return Flags ? cudaErrorInvalidValue : api::cudaEventRecord(Handle, Stream);
}

cudaError_t api::cudaEventRecord(cudaEvent_t Handle, cudaStream_t Stream) {
  std::optional<Event> Recorded = findEvent(Handle);
  if (!Recorded)
    return cudaErrorInvalidResourceHandle;
  Recorded->Queued = nullptr;
  if (cudaError_t Error = getCapturePoint(Stream, Recorded->Captured))
    return Error;
  if (!Recorded->Captured)
    if (cudaError_t Error = submit(
            Stream, [&](weft_queue *Queue) { return Recorded->record(Queue); }))
      return Error;
  Shared<EventTable>()->Events[Handle] = *Recorded;
  return cudaSuccess;
}

static cudaError_t await(cudaEvent_t Handle, bool MayBlock) {
  std::optional<Event> Awaited = findEvent(Handle);
  if (!Awaited)
    return cudaErrorInvalidResourceHandle;
  if (cudaError_t Error = refuseEventWait(Awaited->Captured))
    return Error;
  if (weft_result Result = Awaited->refresh())
    return translate(Result);
  if (!MayBlock && isPending(Awaited->Queued))
    return cudaErrorNotReady;
  return noticeErrors(waitFor(Awaited->Queued));
}

cudaError_t api::cudaEventSynchronize(cudaEvent_t Handle) {
  return await(Handle, /*MayBlock=*/true);
}

cudaError_t api::cudaEventQuery(cudaEvent_t Handle) {
  return await(Handle, /*MayBlock=*/false);
}

static cudaError_t getTime(cudaEvent_t Handle, uint64_t &Nanoseconds) {
  std::optional<Event> Timed = findEvent(Handle);
  if (Timed && Timed->Captured)
    return cudaErrorCapturedEvent;
  if (!Timed || !Timed->Queued || (Timed->Flags & cudaEventDisableTiming))
    return cudaErrorInvalidResourceHandle;
  if (isPending(Timed->Queued))
    return cudaErrorNotReady;
  weft_event_times Times = {};
  weft_result Result = weft_event_get_times(Timed->Queued.get(), &Times);
  Nanoseconds = Times.ended;
  return translate(Result);
}

cudaError_t api::cudaEventElapsedTime(float *Milliseconds, cudaEvent_t Start,
                                      cudaEvent_t End) {
  uint64_t From = 0, To = 0;
  if (cudaError_t Error = getTime(Start, From))
    return Error;
  if (cudaError_t Error = getTime(End, To))
    return Error;
  return answer(Milliseconds, float(double(int64_t(To - From)) / 1e6));
}

cudaError_t api::cudaStreamWaitEvent(cudaStream_t Stream, cudaEvent_t Handle,
                                     unsigned Flags) {
  if (Flags == cudaEventWaitExternal && isCapturing(Stream))
    return captureExternal(Stream, Handle, describeWait);
  std::optional<Event> Awaited = findEvent(Handle);
  if (!Awaited)
    return cudaErrorInvalidResourceHandle;
  if (Awaited->Captured)
    return joinCapture(Stream, Awaited->Captured);
  if (weft_result Result = Awaited->refresh())
    return translate(Result);
  CapturePoint Own;
  if (cudaError_t Error = getCapturePoint(Stream, Own);
      Error || !Awaited->Queued)
    return Error;
  if (Own)
    return refuseCaptured(Stream, cudaErrorStreamCaptureIsolation);
  return submit(Stream, [&](weft_queue *Queue) {
    return follow(Queue, Awaited->Queued);
  });
}
