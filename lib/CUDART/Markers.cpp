//===- Markers.cpp - Points in a queue, and what happens at them ----------===//

#include "Markers.h"
#include "Errors.h"

using namespace weft::cuda;

weft_result weft::cuda::mark(weft_queue *Queue, Marker &Placed) {
  weft_event *Event = nullptr;
  weft_result Result = weft_enqueue_marker(Queue, nullptr, &Event);
  Placed.reset(Event, weft_event_release);
  return Result;
}

bool weft::cuda::isPending(const Marker &M) {
  return M && weft_event_status(M.get()) > WEFT_COMPLETE;
}

weft_result weft::cuda::waitFor(const Marker &M) {
  weft_event *Event = M.get();
  return Event ? weft_wait(&Event, 1) : WEFT_SUCCESS;
}

weft_result weft::cuda::follow(weft_queue *Queue, const Marker &M) {
  weft_event *Event = M.get();
  weft_wait_list Wait = {&Event, 1};
  return isPending(M) ? weft_enqueue_barrier(Queue, &Wait, nullptr)
                      : WEFT_SUCCESS;
}

weft_result weft::cuda::whenReached(const Marker &M,
                                    std::function<void()> Action) {
  using Closure = std::function<void()>;
  auto Run = [](weft_event *, int32_t, void *Data) {
    (*std::unique_ptr<Closure>(static_cast<Closure *>(Data)))();
  };
  // If this fails, what the closure holds may still be in use, and must leak.
  return weft_event_on_status(M.get(), WEFT_COMPLETE, Run,
                              new Closure(std::move(Action)));
}

weft_result weft::cuda::enqueueUnlessFailed(
    weft_queue *Queue,
    const std::function<weft_result(const weft_wait_list *)> &Enqueue) {
  if (weft_queue_is_idle(Queue))
    return getDeviceError() ? WEFT_SUCCESS : Enqueue(nullptr);
  Marker Turn;
  weft_event *Permit = nullptr;
  if (weft_result Result = mark(Queue, Turn))
    return Result;
  if (weft_result Result = weft_user_event_create(&Permit))
    return Result;
  Marker Owned(Permit, weft_event_release);
  if (weft_result Result = whenReached(Turn, [Owned] {
        weft_user_event_resolve(Owned.get(), getDeviceError()
                                                 ? int32_t(WEFT_ERROR_ABORTED)
                                                 : int32_t(WEFT_COMPLETE));
      }))
    return Result;
  weft_wait_list Wait = {&Permit, 1};
  return Enqueue(&Wait);
}
