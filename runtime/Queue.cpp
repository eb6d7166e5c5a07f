#include "Queue.h"
#include "overlap/Pipeline.h"

#include <algorithm>
#include <cassert>
#include <pthread.h>

using namespace weft::rt;

/// Every queue, as a list. EventLock guards it.
static weft_queue *FirstQueue;

[[gnu::constructor(101)]] static void prepareQueuesForFork() {
  holdAcrossFork<EventLock>();
  pthread_atfork(nullptr, nullptr, weft_queue::abandonAll);
}

weft_queue::weft_queue(weft_device &Device, uint32_t Flags)
    : Device(Device), Flags(Flags) {
  std::lock_guard Guard(EventLock);
  if ((Next = std::exchange(FirstQueue, this)))
    Next->Previous = this;
}

weft_queue::~weft_queue() {
  std::lock_guard Guard(EventLock);
  (Previous ? Previous->Next : FirstQueue) = Next;
  if (Next)
    Next->Previous = Previous;
}

void weft_queue::abandonAll() {
  ++ForkCount;
  for (weft_queue *Queue = FirstQueue; Queue; Queue = Queue->Next) {
    for (Command *C = Queue->Newest; C; C = C->Older) {
      C->abandon();
      if (C->fault() == C)
        Queue->FirstFailed = Queue->AnyFault = Queue->FenceFault =
            Ref<weft_event>(C);
    }
    Queue->Newest = Queue->Fence = nullptr;
    // A thread of the parent may have been changing it.
    std::ignore = Queue->Windows.release();
  }
}

void weft_queue::finish() {
  std::unique_lock Guard(EventLock);
  for (uint64_t Below = NextSerial;;) {
    Command *C = Newest;
    while (C && C->Serial >= Below)
      C = C->Older;
    if (!C)
      break;
    Below = C->Serial;
    {
      Ref Held(C);
      Guard.unlock();
      C->wait(/*ForQueue=*/true);
    }
    Guard.lock();
  }
  Ref<weft_event> Failed = std::move(FirstFailed);
  // One error stands for all that has gone wrong in the queue.
  for (weft_event *Fault : {Failed.get(), AnyFault.get(), FenceFault.get()})
    if (Fault && Failed)
      Fault->markReported();
  Guard.unlock();
  if (Failed)
    throw Failed->error();
}

bool weft_queue::isIdle() {
  std::lock_guard Guard(EventLock);
  for (Command *C = Newest; C; C = C->Older)
    if (!C->hasEnded())
      return false;
  return true;
}

Command::Command(weft_queue &Queue) : weft_event(WEFT_QUEUED), Queue(&Queue) {
  Device = &Queue.Device;
  Origin = &Queue;
  Timed = Queue.Flags & WEFT_QUEUE_PROFILING;
}

void Command::addDependencies(std::span<weft_event *const> WaitList) {
  bool InOrder = !(Queue->Flags & WEFT_QUEUE_OUT_OF_ORDER);
  std::vector<weft_event *> Earlier;
  FollowsAll = InOrder || (Kind != Ordinary && WaitList.empty());
  if (FollowsAll && !InOrder)
    for (Command *C = Queue->Newest; C; C = C->FollowsAll ? nullptr : C->Older)
      Earlier.push_back(C);
  Edges.resize(WaitList.size() + Earlier.size());

  // Nothing fails from here on.
  Serial = NextSerial++;
  Id = {Origin, Serial};
  Edge *Free = Edges.data();
  for (weft_event *Other : WaitList) {
    WaitsOutside |= !Other->hasEnded() && !Other->isFrom(Origin);
    waitFor(*Other, *Free++, /*PassesFailure=*/true);
  }
  for (weft_event *Other : Earlier)
    waitFor(*Other, *Free++, /*PassesFailure=*/false);

  // A command with a wait list could fail, and so end before its fence has.
  Command *Fence = Queue->Fence;
  if (Fence && InDeviceOrder && Fence->InDeviceOrder && WaitList.empty()) {
    if (!Fence->HandedOver) {
      Fence->Follower = this;
      block();
    }
  } else if (Fence) {
    waitFor(*Fence, QueueEdge, /*PassesFailure=*/false);
  }
  if (InOrder || Kind == Barrier)
    Queue->Fence = this;
}

void Command::enqueue(const weft_wait_list *Wait, weft_event **Event) {
  std::span<weft_event *const> WaitList;
  if (Wait && Wait->count)
    WaitList = {&required(Wait->events, "wait->events"), Wait->count};
  for (weft_event *Other : WaitList)
    required(Other, "wait->events[i]");
  if (!WaitList.empty() && !WaitList.back()->Device && WaitList.back()->Steps) {
    Steps = std::move(WaitList.back()->Steps);
    WaitList = WaitList.first(WaitList.size() - 1);
  }
  if (Timed)
    Queued = weft_time_ns();
  InDeviceOrder = Device->KeepsOrder && executor() == Device;
  // Times that nobody can ask for, as of a CUDA stream's launches, may be off.
  if (!(Queue->Flags & WEFT_QUEUE_OUT_OF_ORDER) && !(Timed && Event) &&
      Device->Info.kind == WEFT_DEVICE_CPU)
    QueuePipeline = &Queue->Windows;
  {
    std::lock_guard Guard(EventLock);
    addDependencies(WaitList);
    if (auto *L = std::get_if<Launch>(&Op))
      L->accept();
    if ((Older = std::exchange(Queue->Newest, this)))
      Older->Newer = this;
    retain(); // until it finishes
    unblock();
  }
  if (Event)
    *Event = Ref(this).leak();
  dispatchReady();
}

weft_device *Command::executor() const {
  if (auto *L = std::get_if<Launch>(&Op); L && L->empty())
    return nullptr;
  if (std::holds_alternative<std::monostate>(Op))
    return nullptr;
  return std::holds_alternative<HostTask>(Op) ? weft_cpu_device() : Device;
}

bool Command::prepare() noexcept {
  Pending.clear();
  try {
    Refusal = Steps->advance(Pending);
    Edges.resize(Pending.size());
  } catch (...) {
    Refusal = currentError().Code;
  }
  if (!Refusal && Pending.empty())
    return true;

  std::lock_guard Guard(EventLock);
  block();
  for (size_t I = 0; I != Pending.size() && !Refusal; ++I)
    waitFor(*Pending[I], Edges[I], /*PassesFailure=*/true);
  // It may now fail, and must not end before a command that it only followed.
  if (Older && !(Queue->Flags & WEFT_QUEUE_OUT_OF_ORDER))
    waitFor(*Older, QueueEdge, /*PassesFailure=*/false);
  unblock();
  return false;
}

void Command::dispatch() noexcept {
  if (Refusal) {
    Error Cause{Refusal, "the command's buffers could not be brought to it"};
    return finish(&Cause);
  }
  if (DependencyFailed) {
    static const Error Cause{WEFT_ERROR_DEPENDENCY,
                             "an event in the command's wait list failed"};
    return finish(&Cause);
  }
  if (Steps && !prepare())
    return;
  if (Timed)
    Submitted = weft_time_ns();
  advance(WEFT_SUBMITTED);
  weft_device *Executor = executor();
  if (!Executor)
    return finish(nullptr);
  if (!InDeviceOrder)
    return Executor->submit(*this);

  Ref Self(this); // The device may finish it at any moment.
  Executor->submit(*this);
  std::lock_guard Guard(EventLock);
  releaseFollower();
}

Work::Successors
Command::successors(std::span<const Operation *> Into) noexcept {
  assert(QueuePipeline && "the command must run by itself");
  std::lock_guard Guard(EventLock);
  size_t Count = 0;
  // All older commands have ended, so the rest of a wait list is in the window.
  for (Command *C = Newer; C; C = C->Newer) {
    if (Count == Into.size() || !C->QueuePipeline || C->WaitsOutside ||
        C->DependencyFailed || C->Steps)
      return {Count};
    if (C->executor())
      Into[Count++] = &C->Op;
  }
  return {Count, /*MayGrow=*/Count != Into.size()};
}

void Command::releaseFollower() {
  HandedOver = true;
  if (Follower)
    std::exchange(Follower, nullptr)->unblock();
}

void Command::start() noexcept {
  if (Timed && !Started)
    Started = weft_time_ns();
  advance(WEFT_RUNNING);
}

void Command::finish(const Error *Failure) noexcept {
  if (Timed && !Ended)
    Ended = weft_time_ns();
  // Whoever sees the command end may count on its buffers being released.
  Op.emplace<std::monostate>();
  Buffers[0] = Buffers[1] = {};
  if (Steps) {
    Steps.reset();
    Pending.clear();
  }
  Ref<weft_queue> Owner = Queue; // so that it is not destroyed under the lock
  end(Failure ? int32_t(Failure->Code) : int32_t(WEFT_COMPLETE), Failure);
  release();
}

void Command::ending(int32_t Last) {
  releaseFollower();
  weft_queue &Q = *Queue;
  inherit(FollowsAll ? Q.AnyFault.get() : Q.FenceFault.get());
  if (weft_event *Fault = fault()) {
    keepFault(Q.AnyFault, Fault);
    if (Kind == Barrier || !(Q.Flags & WEFT_QUEUE_OUT_OF_ORDER))
      keepFault(Q.FenceFault, Fault);
    if (!Q.FirstFailed || !Q.FirstFailed->fault())
      Q.FirstFailed = Ref(Fault);
  } else if (Last < 0 && !Q.FirstFailed) {
    Q.FirstFailed = Ref<weft_event>(this);
  }
}

void Command::retired() {
  (Newer ? Newer->Older : Queue->Newest) = Older;
  if (Older)
    Older->Newer = Newer;
  if (Queue->Fence == this)
    Queue->Fence = nullptr;
  Queue = {};
}

weft_event_times Command::times() const {
  // A device's clock may be a little off the host's.
  uint64_t From = std::max(Submitted, Started);
  return {Queued, Submitted, From, std::max(From, Ended)};
}

weft_result weft_event_get_times(weft_event *Event, weft_event_times *Times) {
  return guarded([&] {
    auto *C = required(Event, "event").Device ? static_cast<Command *>(Event)
                                              : nullptr;
    if (!C || !C->Timed)
      fail(WEFT_ERROR_INVALID_VALUE, "the event is not from a profiling queue");
    if (C->status() != WEFT_COMPLETE)
      fail(WEFT_ERROR_INVALID_VALUE, "the event has not completed");
    required(Times, "times") = C->times();
  });
}

weft_result weft_queue_create(weft_device *Device, uint32_t Flags,
                              weft_queue **Queue) {
  return guarded([&] {
    required(Queue, "queue");
    if (Flags & ~uint32_t(WEFT_QUEUE_OUT_OF_ORDER | WEFT_QUEUE_PROFILING))
      fail(WEFT_ERROR_INVALID_VALUE, "unknown queue flags 0x%x", Flags);
    *Queue = new weft_queue(required(Device, "device"), Flags);
    Device->attach();
  });
}

void weft_queue_retain(weft_queue *Queue) {
  if (!Queue)
    return;
  Queue->retain();
  Queue->Device.attach();
}

void weft_queue_release(weft_queue *Queue) {
  if (!Queue)
    return;
  weft_device &Device = Queue->Device;
  Queue->release();
  Device.detach();
}

int weft_queue_is_idle(weft_queue *Queue) { return Queue->isIdle(); }

weft_device *weft_queue_device(const weft_queue *Queue) {
  return &Queue->Device;
}

weft_result weft_queue_finish(weft_queue *Queue) {
  return guarded([&] { required(Queue, "queue").finish(); });
}

weft_result weft_enqueue_marker(weft_queue *Queue, const weft_wait_list *Wait,
                                weft_event **Event) {
  return enqueue(Queue, Wait, Event,
                 [](Command &C) { C.Kind = Command::Marker; });
}

weft_result weft_enqueue_barrier(weft_queue *Queue, const weft_wait_list *Wait,
                                 weft_event **Event) {
  return enqueue(Queue, Wait, Event,
                 [](Command &C) { C.Kind = Command::Barrier; });
}

weft_result weft_enqueue_host_task(weft_queue *Queue, int (*Task)(void *),
                                   void *Data, const weft_wait_list *Wait,
                                   weft_event **Event) {
  return enqueue(Queue, Wait, Event, [&](Command &C) {
    C.Op.emplace<HostTask>(HostTask{required(Task, "task"), Data});
  });
}

weft_result weft_enqueue_launch(weft_queue *Queue, const weft_launch *Request,
                                const weft_wait_list *Wait,
                                weft_event **Event) {
  return enqueue(Queue, Wait, Event, [&](Command &C) {
    C.Op.emplace<Launch>(Queue->Device, required(Request, "launch"));
  });
}

weft_result weft_enqueue_graph(weft_queue *Queue, weft_graph *Graph,
                               const weft_wait_list *Wait, weft_event **Event) {
  return enqueue(Queue, Wait, Event, [&](Command &C) {
    if (required(Graph, "graph").Device != &Queue->Device)
      fail(WEFT_ERROR_INVALID_VALUE, "the graph is for another device");
    if (!Graph->Subgrids.empty())
      C.Op.emplace<Ref<weft_graph>>(Graph);
  });
}
