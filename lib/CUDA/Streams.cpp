//===- Streams.cpp - CUDA's streams as in-order queues --------------------===//
//
// The default stream is CUDA's legacy one: its work waits for that of all
// blocking streams, and theirs for its.
//
//===----------------------------------------------------------------------===//

#include "Streams.h"
#include "Shared.h"
#include <cstdint>
#include <map>

using namespace weft::cuda;

namespace {

using Queue = std::shared_ptr<weft_queue>;

struct Stream {
  Queue Commands;
  unsigned Flags = 0;
  /// Its handle is gone, but its work may not be.
  bool Destroyed = false;
  Capture Captured;
};

/// A handle is a number that is never used again, so a stale one is refused.
struct StreamTable {
  StreamTable();
  Stream *find(cudaStream_t Handle);
  /// The queues with unfinished work that new work in \p Own must follow.
  std::vector<Queue> findPredecessors(const Stream &Own);

  std::map<cudaStream_t, Stream> Streams;
  uintptr_t NextHandle = 16;
};

} // namespace

static Queue createQueue() {
  weft_queue *New = nullptr;
  if (weft_queue_create(weft_cpu_device(), WEFT_QUEUE_PROFILING, &New))
    return nullptr;
  return {New, weft_queue_release};
}

static bool isDefault(cudaStream_t Handle) {
  return !Handle || Handle == cudaStreamLegacy || Handle == cudaStreamPerThread;
}

StreamTable::StreamTable() { Streams[nullptr].Commands = createQueue(); }

Stream *StreamTable::find(cudaStream_t Handle) {
  auto Found = Streams.find(isDefault(Handle) ? nullptr : Handle);
  bool IsLive = Found != Streams.end() && !Found->second.Destroyed;
  return IsLive ? &Found->second : nullptr;
}

std::vector<Queue> StreamTable::findPredecessors(const Stream &Own) {
  std::vector<Queue> Busy;
  auto Consider = [&](const Stream &Other) {
    if (&Other != &Own &&
        !((Own.Flags | Other.Flags) & cudaStreamNonBlocking) &&
        !weft_queue_is_idle(Other.Commands.get()))
      Busy.push_back(Other.Commands);
  };
  if (const Stream &Default = Streams[nullptr]; &Own != &Default)
    Consider(Default);
  else
    for (const auto &Entry : Streams)
      Consider(Entry.second);
  return Busy;
}

static weft_result follow(const Queue &Later, const Queue &Earlier) {
  weft_event *Done = nullptr;
  if (weft_result Result = weft_enqueue_marker(Earlier.get(), nullptr, &Done))
    return Result;
  weft_wait_list Wait = {&Done, 1};
  weft_result Result = weft_enqueue_barrier(Later.get(), &Wait, nullptr);
  weft_event_release(Done);
  return Result;
}

/// Sets \p Used to the queue that took \p Work, unless it was captured.
static cudaError_t submitTo(cudaStream_t Handle, const Command &Work,
                            Queue &Used) {
  std::vector<Queue> Predecessors;
  {
    Shared<StreamTable> Table;
    Stream *Own = Table->find(Handle);
    if (!Own)
      return report(cudaErrorInvalidResourceHandle);
    if (Own->Captured) {
      Own->Captured->push_back(Work);
      return cudaSuccess;
    }
    Used = Own->Commands;
    Predecessors = Table->findPredecessors(*Own);
  }
  // Without the lock, since a short command runs at once.
  for (const Queue &Earlier : Predecessors)
    if (weft_result Result = follow(Used, Earlier))
      return report(Result);
  return report(Work(Used.get()));
}

cudaError_t weft::cuda::submit(cudaStream_t Handle, const Command &Work) {
  Queue Used;
  return submitTo(Handle, Work, Used);
}

cudaError_t weft::cuda::submitAndWait(cudaStream_t Handle,
                                      const Command &Work) {
  Queue Used;
  if (cudaError_t Error = submitTo(Handle, Work, Used); Error || !Used)
    return Error;
  return reportWait(weft_queue_finish(Used.get()));
}

Capture weft::cuda::getCapture(cudaStream_t Handle) {
  Shared<StreamTable> Table;
  Stream *Own = Table->find(Handle);
  return Own ? Own->Captured : nullptr;
}

cudaError_t weft::cuda::joinCapture(cudaStream_t Handle,
                                    const Capture &Joined) {
  Shared<StreamTable> Table;
  Stream *Own = Table->find(Handle);
  if (!Own)
    return report(cudaErrorInvalidResourceHandle);
  if (isDefault(Handle))
    return report(cudaErrorStreamCaptureUnsupported);
  if (Own->Captured && Own->Captured != Joined)
    return report(cudaErrorIllegalState);
  Own->Captured = Joined;
  return cudaSuccess;
}

void weft::cuda::endCapture(const Capture &Ended) {
  Shared<StreamTable> Table;
  for (auto &Entry : Table->Streams)
    if (Entry.second.Captured == Ended)
      Entry.second.Captured = nullptr;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *Handle, unsigned Flags) {
  if (!Handle || Flags > cudaStreamNonBlocking)
    return report(cudaErrorInvalidValue);
  Queue Commands = createQueue();
  if (!Commands)
    return report(cudaErrorMemoryAllocation);
  Shared<StreamTable> Table;
  *Handle = reinterpret_cast<cudaStream_t>(Table->NextHandle++);
  Table->Streams[*Handle] = {Commands, Flags};
  return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t *Handle) {
  return cudaStreamCreateWithFlags(Handle, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *Handle, unsigned Flags,
                                         int /*Priority*/) {
  return cudaStreamCreateWithFlags(Handle, Flags);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *Least, int *Greatest) {
  for (int *Priority : {Least, Greatest})
    if (Priority)
      *Priority = 0;
  return cudaSuccess;
}

cudaError_t cudaStreamGetFlags(cudaStream_t Handle, unsigned *Flags) {
  Shared<StreamTable> Table;
  Stream *Own = Table->find(Handle);
  return Own ? answer(Flags, Own->Flags)
             : report(cudaErrorInvalidResourceHandle);
}

cudaError_t cudaStreamGetPriority(cudaStream_t Handle, int *Priority) {
  return Shared<StreamTable>()->find(Handle)
             ? answer(Priority, 0)
             : report(cudaErrorInvalidResourceHandle);
}

cudaError_t cudaStreamDestroy(cudaStream_t Handle) {
  Shared<StreamTable> Table;
  Stream *Own = Table->find(Handle);
  if (!Own || isDefault(Handle))
    return report(cudaErrorInvalidResourceHandle);
  Own->Destroyed = true;
  std::erase_if(Table->Streams, [](const auto &Entry) {
    weft_queue *Commands = Entry.second.Commands.get();
    if (!Entry.second.Destroyed || !weft_queue_is_idle(Commands))
      return false;
    reportWait(weft_queue_finish(Commands));
    return true;
  });
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t Handle) {
  if (getCapture(Handle))
    return report(cudaErrorStreamCaptureUnsupported);
  return submitAndWait(Handle, [](weft_queue *) { return WEFT_SUCCESS; });
}

cudaError_t cudaStreamQuery(cudaStream_t Handle) {
  Shared<StreamTable> Table;
  Stream *Own = Table->find(Handle);
  if (!Own)
    return report(cudaErrorInvalidResourceHandle);
  if (!weft_queue_is_idle(Own->Commands.get()) ||
      (isDefault(Handle) && !Table->findPredecessors(*Own).empty()))
    return cudaErrorNotReady;
  return reportWait(WEFT_SUCCESS);
}

cudaError_t cudaDeviceSynchronize() {
  std::vector<Queue> Queues;
  {
    Shared<StreamTable> Table;
    for (const auto &Entry : Table->Streams)
      Queues.push_back(Entry.second.Commands);
  }
  cudaError_t Error = cudaSuccess;
  for (const Queue &Commands : Queues)
    Error = reportWait(weft_queue_finish(Commands.get()));
  return Error;
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }

static cudaError_t submitHostTask(cudaStream_t Handle,
                                  const std::function<void()> &Task) {
  return submit(Handle, [Task](weft_queue *Commands) {
    using Closure = std::function<void()>;
    auto *Copy = new Closure(Task);
    auto Run = [](void *Data) {
      std::unique_ptr<Closure> Owned(static_cast<Closure *>(Data));
      (*Owned)();
      return 0;
    };
    weft_result Result =
        weft_enqueue_host_task(Commands, Run, Copy, nullptr, nullptr);
    if (Result != WEFT_SUCCESS)
      delete Copy;
    return Result;
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t Handle, cudaHostFn_t Function,
                               void *Data) {
  if (!Function)
    return report(cudaErrorInvalidValue);
  return submitHostTask(Handle, [=] { Function(Data); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t Handle,
                                  cudaStreamCallback_t Callback, void *Data,
                                  unsigned Flags) {
  if (!Callback || Flags)
    return report(cudaErrorInvalidValue);
  return submitHostTask(
      Handle, [=] { Callback(Handle, reportWait(WEFT_SUCCESS), Data); });
}
