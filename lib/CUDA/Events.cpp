//===- Events.cpp - CUDA's events as markers in a queue -------------------===//

#include "Shared.h"
#include "Streams.h"
#include <cstdint>
#include <map>
#include <optional>

using namespace weft::cuda;

namespace {

struct Event {
  unsigned Flags = 0;
  /// Where it was last recorded: in a queue, in a capture, or nowhere yet.
  std::shared_ptr<weft_event> Marker;
  Capture Captured;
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

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *Handle, unsigned Flags) {
  if (!Handle || Flags > (cudaEventBlockingSync | cudaEventDisableTiming))
    return report(cudaErrorInvalidValue);
  Shared<EventTable> Table;
  *Handle = reinterpret_cast<cudaEvent_t>(Table->NextHandle++);
  Table->Events[*Handle].Flags = Flags;
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *Handle) {
  return cudaEventCreateWithFlags(Handle, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t Handle) {
  bool Existed = Shared<EventTable>()->Events.erase(Handle);
  return report(Existed ? cudaSuccess : cudaErrorInvalidResourceHandle);
}

cudaError_t cudaEventRecord(cudaEvent_t Handle, cudaStream_t Stream) {
  std::optional<Event> Recorded = findEvent(Handle);
  if (!Recorded)
    return report(cudaErrorInvalidResourceHandle);
  Recorded->Marker = nullptr;
  Recorded->Captured = getCapture(Stream);
  if (!Recorded->Captured) {
    weft_event *Marker = nullptr;
    if (cudaError_t Error = submit(Stream, [&](weft_queue *Queue) {
          return weft_enqueue_marker(Queue, nullptr, &Marker);
        }))
      return Error;
    Recorded->Marker.reset(Marker, weft_event_release);
  }
  Shared<EventTable>()->Events[Handle] = *Recorded;
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t Handle) {
  std::optional<Event> Awaited = findEvent(Handle);
  if (!Awaited)
    return report(cudaErrorInvalidResourceHandle);
  weft_event *Marker = Awaited->Marker.get();
  return reportWait(Marker ? weft_wait(&Marker, 1) : WEFT_SUCCESS);
}

static bool isPending(const Event &E) {
  return E.Marker && weft_event_status(E.Marker.get()) > WEFT_COMPLETE;
}

cudaError_t cudaEventQuery(cudaEvent_t Handle) {
  std::optional<Event> Queried = findEvent(Handle);
  if (Queried && isPending(*Queried))
    return cudaErrorNotReady;
  return cudaEventSynchronize(Handle);
}

static cudaError_t getTime(cudaEvent_t Handle, uint64_t &Nanoseconds) {
  std::optional<Event> Timed = findEvent(Handle);
  if (!Timed || !Timed->Marker || (Timed->Flags & cudaEventDisableTiming))
    return report(cudaErrorInvalidResourceHandle);
  if (isPending(*Timed))
    return cudaErrorNotReady;
  weft_event_times Times = {};
  weft_result Result = weft_event_get_times(Timed->Marker.get(), &Times);
  Nanoseconds = Times.ended;
  return report(Result);
}

cudaError_t cudaEventElapsedTime(float *Milliseconds, cudaEvent_t Start,
                                 cudaEvent_t End) {
  uint64_t From = 0, To = 0;
  if (cudaError_t Error = getTime(Start, From))
    return Error;
  if (cudaError_t Error = getTime(End, To))
    return Error;
  return answer(Milliseconds, float(double(int64_t(To - From)) / 1e6));
}

cudaError_t cudaStreamWaitEvent(cudaStream_t Stream, cudaEvent_t Handle,
                                unsigned /*Flags*/) {
  std::optional<Event> Awaited = findEvent(Handle);
  if (!Awaited)
    return report(cudaErrorInvalidResourceHandle);
  if (Awaited->Captured)
    return joinCapture(Stream, Awaited->Captured);
  return submit(Stream, [Marker = Awaited->Marker](weft_queue *Queue) {
    weft_event *Raw = Marker.get();
    weft_wait_list Wait = {&Raw, 1};
    return Raw ? weft_enqueue_barrier(Queue, &Wait, nullptr) : WEFT_SUCCESS;
  });
}
