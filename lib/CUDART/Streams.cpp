//===- Streams.cpp - CUDA's streams as in-order queues --------------------===//
//
// The legacy stream's work waits for that of all blocking streams, and theirs
// for its. A thread's own stream is a blocking one like any other.
//
//===----------------------------------------------------------------------===//

#include "Modules.h"
#include "Shared.h"
#include "StreamTable.h"
#include <pthread.h>

using namespace weft::cuda;

/// Twice what a GPU's queue holds, so that no program waits only here.
static constexpr size_t CommandsPerCheckpoint = 2048;
static constexpr size_t MaxDestroyed = 1024;

static thread_local bool IsOwnDefault = false;
static thread_local cudaStream_t OwnHandle = nullptr;

PerThreadDefault::PerThreadDefault() { IsOwnDefault = true; }
PerThreadDefault::~PerThreadDefault() { IsOwnDefault = false; }

static Queue createQueue() {
  weft_queue *New = nullptr;
  if (weft_queue_create(weft_cpu_device(), WEFT_QUEUE_PROFILING, &New))
    return nullptr;
  return {New, weft_queue_release};
}

static bool isIdle(const Stream &S) {
  return weft_queue_is_idle(S.Commands.get());
}

StreamTable::StreamTable() : Legacy{createQueue()} {
  if (!Legacy.Commands)
    throw std::bad_alloc();
}

cudaStream_t StreamTable::create(unsigned Flags) {
  Queue Commands = createQueue();
  if (!Commands)
    return nullptr;
  auto Handle = reinterpret_cast<cudaStream_t>(NextHandle++);
  Others[Handle] = {Commands, Flags};
  return Handle;
}

void StreamTable::destroy(cudaStream_t Handle) {
  if (auto Node = Others.extract(Handle))
    Destroyed.push_back(std::move(Node.mapped()));
}

/// Forgets the destroyed streams that are idle, and bounds the rest.
static void dropDestroyed() {
  std::list<Stream> Dropped;
  Queue Oldest;
  {
    Shared<StreamTable> Table;
    std::list<Stream> &All = Table->Destroyed;
    for (auto Next = All.begin(); Next != All.end();)
      if (auto This = Next++; isIdle(*This))
        Dropped.splice(Dropped.end(), All, This);
    if (All.size() > MaxDestroyed)
      Oldest = All.front().Commands;
  }
  for (const Stream &Idle : Dropped)
    noticeErrors(weft_queue_finish(Idle.Commands.get()));
  if (Oldest)
    noticeErrors(weft_queue_finish(Oldest.get()));
}

/// Unlike a thread_local object, a key leaves the main thread its stream for
/// the program's static destructors.
static void destroyWithThread(cudaStream_t Handle) {
  static const pthread_key_t Key = [] {
    pthread_key_t Made = 0;
    pthread_key_create(&Made, [](void *Own) {
      Shared<StreamTable>()->destroy(static_cast<cudaStream_t>(Own));
      dropDestroyed();
    });
    return Made;
  }();
  pthread_setspecific(Key, Handle);
}

Stream *StreamTable::find(cudaStream_t Handle) {
  if (!Handle)
    Handle = IsOwnDefault ? cudaStreamPerThread : cudaStreamLegacy;
  if (Handle == cudaStreamLegacy)
    return &Legacy;
  if (Handle == cudaStreamPerThread) {
    if (!Others.contains(OwnHandle)) {
      OwnHandle = create(cudaStreamDefault);
      destroyWithThread(OwnHandle);
    }
    Handle = OwnHandle;
  }
  auto Found = Others.find(Handle);
  return Found == Others.end() ? nullptr : &Found->second;
}

/// The queues with unfinished work that new work in \p Own must follow.
static std::vector<Queue> findPredecessors(const StreamTable &Table,
                                           const Stream &Own) {
  std::vector<Queue> Busy;
  auto Consider = [&](const Stream &Other) {
    if (!((Own.Flags | Other.Flags) & cudaStreamNonBlocking) && !isIdle(Other))
      Busy.push_back(Other.Commands);
  };
  if (&Own != &Table.Legacy) {
    Consider(Table.Legacy);
    return Busy;
  }
  for (const auto &Entry : Table.Others)
    Consider(Entry.second);
  for (const Stream &Other : Table.Destroyed)
    Consider(Other);
  return Busy;
}

/// Sets \p Used to the queue that took \p Work, unless it was captured.
static cudaError_t submitTo(cudaStream_t Handle, const Operation &Work,
                            size_t Count, Queue &Used) {
  std::vector<Queue> Predecessors;
  Marker Overdue;
  {
    Shared<StreamTable> Table;
    Stream *Own = Table->find(Handle);
    if (!Own)
      return cudaErrorInvalidResourceHandle;
    if (Own->Point)
      return addNode(Own->Point, [&](Graph &G, NodeList After) {
        G.add(After, Work);
        return cudaSuccess;
      });
    if (Own == &Table->Legacy)
      if (cudaError_t Error = refuseImplicitWait(*Table))
        return Error;
    Used = Own->Commands;
    Predecessors = findPredecessors(*Table, *Own);
    if (Own->SinceCheckpoint >= CommandsPerCheckpoint) {
      Overdue = std::move(Own->Checkpoint);
      Own->SinceCheckpoint = 0;
      if (weft_result Result = mark(Used.get(), Own->Checkpoint))
        return translate(Result);
    }
    Own->SinceCheckpoint += Count;
  }
  watchForExit();
  if (isPending(Overdue))
    noticeErrors(waitFor(Overdue));
  // Without the lock, since a short command runs at once.
  for (const Queue &Earlier : Predecessors) {
    Marker Done;
    if (weft_result Result = mark(Earlier.get(), Done))
      return translate(Result);
    if (weft_result Result = follow(Used.get(), Done))
      return translate(Result);
  }
  return Work.Run ? translate(Work.Run(Used.get())) : cudaSuccess;
}

cudaError_t weft::cuda::submit(cudaStream_t Handle, const Operation &Work,
                               size_t Count) {
  Queue Used;
  return submitTo(Handle, Work, Count, Used);
}

cudaError_t weft::cuda::submitAndWait(cudaStream_t Handle,
                                      const Operation &Work) {
  Queue Used;
  if (cudaError_t Error = submitTo(Handle, Work, 0, Used); Error || !Used)
    return Error;
  return noticeErrors(weft_queue_finish(Used.get()));
}

bool weft::cuda::isBehind(cudaStream_t Handle) {
  Shared<StreamTable> Table;
  Stream *Own = Table->find(Handle);
  return Own && !Own->Point &&
         (!isIdle(*Own) || !findPredecessors(*Table, *Own).empty());
}

cudaError_t weft::cuda::finishStreams() {
  std::vector<Queue> Queues;
  {
    Shared<StreamTable> Table;
    Queues.push_back(Table->Legacy.Commands);
    for (const auto &Entry : Table->Others)
      Queues.push_back(Entry.second.Commands);
    for (const Stream &Other : Table->Destroyed)
      Queues.push_back(Other.Commands);
  }
  cudaError_t Error = cudaSuccess;
  for (const Queue &Commands : Queues)
    Error = noticeErrors(weft_queue_finish(Commands.get()));
  return Error;
}

void weft::cuda::resetStreams() {
  Shared<StreamTable> Table;
  Table->Others.clear();
  Table->Destroyed.clear();
  Table->Captures.clear();
}

cudaError_t api::cudaStreamCreateWithFlags(cudaStream_t *Handle,
                                           unsigned Flags) {
  if (!Handle || Flags > cudaStreamNonBlocking)
    return cudaErrorInvalidValue;
  *Handle = Shared<StreamTable>()->create(Flags);
  return *Handle ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t api::cudaStreamCreate(cudaStream_t *Handle) {
  return api::cudaStreamCreateWithFlags(Handle, cudaStreamDefault);
}

cudaError_t api::cudaStreamCreateWithPriority(cudaStream_t *Handle,
                                              unsigned Flags,
                                              int /*Priority*/) {
  return api::cudaStreamCreateWithFlags(Handle, Flags);
}

cudaError_t api::cudaDeviceGetStreamPriorityRange(int *Least, int *Greatest) {
  for (int *Priority : {Least, Greatest})
    if (Priority)
      *Priority = 0;
  return cudaSuccess;
}

cudaError_t api::cudaStreamGetFlags(cudaStream_t Handle, unsigned *Flags) {
  Shared<StreamTable> Table;
  Stream *Own = Table->find(Handle);
  return Own ? answer(Flags, Own->Flags) : cudaErrorInvalidResourceHandle;
}

cudaError_t api::cudaStreamGetPriority(cudaStream_t Handle, int *Priority) {
  return Shared<StreamTable>()->find(Handle) ? answer(Priority, 0)
                                             : cudaErrorInvalidResourceHandle;
}

static bool suitsStream(cudaStreamAttrID Which) {
  return Which == cudaStreamAttributeAccessPolicyWindow ||
         Which == cudaStreamAttributeSynchronizationPolicy ||
         Which == cudaStreamAttributePriority;
}

cudaError_t api::cudaStreamSetAttribute(cudaStream_t Handle,
                                        cudaStreamAttrID Which,
                                        const cudaStreamAttrValue *Value) {
  Shared<StreamTable> Table;
  Stream *Own = Table->find(Handle);
  if (!Own || !Value || !suitsStream(Which))
    return Own ? cudaErrorInvalidValue : cudaErrorInvalidResourceHandle;
  // The only priority is 0.
  if (Which != cudaStreamAttributePriority)
    Own->Hints[Which] = *Value;
  return cudaSuccess;
}

cudaError_t api::cudaStreamGetAttribute(cudaStream_t Handle,
                                        cudaStreamAttrID Which,
                                        cudaStreamAttrValue *Value) {
  Shared<StreamTable> Table;
  Stream *Own = Table->find(Handle);
  if (!Own || !suitsStream(Which))
    return Own ? cudaErrorInvalidValue : cudaErrorInvalidResourceHandle;
  cudaStreamAttrValue Initial = {};
  if (Which == cudaStreamAttributeSynchronizationPolicy)
    Initial.syncPolicy = cudaSyncPolicyAuto;
  return answer(Value, Own->Hints.try_emplace(Which, Initial).first->second);
}

cudaError_t api::cudaStreamDestroy(cudaStream_t Handle) {
  {
    Shared<StreamTable> Table;
    auto Found = Table->Others.find(Handle);
    if (Found == Table->Others.end())
      return cudaErrorInvalidResourceHandle;
    // Nothing could end the capture any more.
    if (auto Begun = Found->second.Point.Of;
        Begun && Begun->Origin == &Found->second)
      endCapture(*Table, *Begun);
    Table->destroy(Handle);
  }
  dropDestroyed();
  return cudaSuccess;
}

cudaError_t api::cudaStreamSynchronize(cudaStream_t Handle) {
  if (cudaError_t Error = refuseStreamWait(Handle))
    return Error;
  return submitAndWait(Handle, {});
}

cudaError_t api::cudaStreamQuery(cudaStream_t Handle) {
  if (cudaError_t Error = refuseStreamWait(Handle))
    return Error;
  Shared<StreamTable> Table;
  Stream *Own = Table->find(Handle);
  if (!Own)
    return cudaErrorInvalidResourceHandle;
  if (!isIdle(*Own) ||
      (Own == &Table->Legacy && !findPredecessors(*Table, *Own).empty()))
    return cudaErrorNotReady;
  return noticeErrors();
}

cudaError_t api::cudaDeviceSynchronize() {
  if (cudaError_t Error = refuseDeviceWait())
    return Error;
  return finishStreams();
}

cudaError_t api::cudaThreadSynchronize() {
  return api::cudaDeviceSynchronize();
}
