//===- StreamMemory.cpp - Allocating and freeing in a stream's order ------===//
//
// Memory is there from the call on, which is never too late. It goes when the
// stream reaches the free.
//
//===----------------------------------------------------------------------===//

#include "Captures.h"
#include "MemoryPools.h"

using namespace weft::cuda;

static const std::shared_ptr<Allocation> &getMemory(const Node &Of) {
  return std::get<std::shared_ptr<Allocation>>(Of.Work.Params);
}

/// Memory of this size that the graph allocates, and that it frees again before
/// any node that follows \p After.
static std::shared_ptr<Allocation> findFreed(Graph &G, NodeList After,
                                             size_t Size) {
  std::set<const Allocation *> Allocated;
  std::map<const Allocation *, const Node *> Freed;
  for (const Node *Each : G.MemoryNodes) {
    const Allocation *Memory = getMemory(*Each).get();
    if (Memory->Size != Size)
      continue;
    if (Each->Work.Type == cudaGraphNodeTypeMemAlloc) {
      Allocated.insert(Memory);
      Freed.erase(Memory);
    } else if (Allocated.contains(Memory)) {
      Freed[Memory] = Each;
    }
  }
  if (Freed.empty())
    return nullptr;
  std::vector<const Node *> Ancestors;
  for (cudaGraphNode_t Handle : After)
    Ancestors.push_back(G.find(Handle));
  std::set<const Node *> Seen;
  for (size_t I = 0; I != Ancestors.size(); ++I) {
    const Node *Each = Ancestors[I];
    if (Each->Work.Type == cudaGraphNodeTypeMemFree)
      if (auto Found = Freed.find(getMemory(*Each).get());
          Found != Freed.end() && Found->second == Each)
        return getMemory(*Each);
    for (const Node *Earlier : Each->Dependencies)
      if (Seen.insert(Earlier).second)
        Ancestors.push_back(Earlier);
  }
  return nullptr;
}

static cudaError_t addAllocation(Graph &G, NodeList After, void *&Pointer,
                                 size_t Size) {
  std::shared_ptr<Allocation> Memory = findFreed(G, After, Size);
  if (!Memory)
    if (cudaError_t Error =
            allocate(Origin::Graph, cudaMemoryTypeDevice, Size, Memory))
      return Error;
  G.add(After, {cudaGraphNodeTypeMemAlloc, nullptr, Memory});
  Pointer = Memory->Start;
  return cudaSuccess;
}

static cudaError_t addFree(Graph &G, NodeList After,
                           const std::shared_ptr<Allocation> &Memory) {
  bool IsFreed = false;
  for (const Node *Each : G.MemoryNodes)
    if (getMemory(*Each) == Memory)
      IsFreed = Each->Work.Type == cudaGraphNodeTypeMemFree;
  if (!Memory || Memory->From != Origin::Graph || IsFreed)
    return cudaErrorInvalidValue;
  G.add(After, {cudaGraphNodeTypeMemFree, nullptr, Memory});
  return cudaSuccess;
}

static cudaError_t addMemoryNode(cudaGraphNode_t *Result, cudaGraph_t G,
                                 const cudaGraphNode_t *After, size_t Count,
                                 const NodeAdder &Add) {
  if (!Result || !G || (Count && !After) || !G->hasEach({After, Count}))
    return cudaErrorInvalidValue;
  if (G->IsChild)
    return cudaErrorNotSupported;
  if (cudaError_t Error = Add(*G, {After, Count}))
    return Error;
  return answer(Result, G->MemoryNodes.back()->Handle);
}

cudaError_t api::cudaGraphAddMemAllocNode(cudaGraphNode_t *Result,
                                          cudaGraph_t Target,
                                          const cudaGraphNode_t *Dependencies,
                                          size_t Count,
                                          cudaMemAllocNodeParams *Params) {
  if (!Params || !Params->bytesize)
    return cudaErrorInvalidValue;
  if (cudaError_t Error = checkPoolProperties(Params->poolProps))
    return Error;
  return addMemoryNode(
      Result, Target, Dependencies, Count, [&](Graph &G, NodeList After) {
        return addAllocation(G, After, Params->dptr, Params->bytesize);
      });
}

cudaError_t api::cudaGraphAddMemFreeNode(cudaGraphNode_t *Result,
                                         cudaGraph_t Target,
                                         const cudaGraphNode_t *Dependencies,
                                         size_t Count, void *Pointer) {
  return addMemoryNode(Result, Target, Dependencies, Count,
                       [&](Graph &G, NodeList After) {
                         return addFree(G, After, findAllocation(Pointer));
                       });
}

/// A graph's memory goes with the graph, and no cache holds more.
cudaError_t api::cudaDeviceGraphMemTrim(int Device) {
  return Device ? cudaErrorInvalidDevice : cudaSuccess;
}

cudaError_t api::cudaMallocFromPoolAsync(void **Pointer, size_t Size,
                                         cudaMemPool_t Pool,
                                         cudaStream_t Stream) {
  if (cudaError_t Error = answer(Pointer, nullptr); Error || !Size)
    return Error;
  if (!isPool(Pool))
    return cudaErrorInvalidValue;
  if (isCapturing(Stream))
    return addToCapture(Stream, [&](Graph &G, NodeList After) {
      return addAllocation(G, After, *Pointer, Size);
    });
  if (cudaError_t Error = refuseStreamWait(Stream))
    return Error;
  if (unsigned Flags = 0;
      cudaError_t Error = api::cudaStreamGetFlags(Stream, &Flags))
    return Error;
  std::shared_ptr<Allocation> Memory;
  if (cudaError_t Error =
          allocate(Origin::Stream, cudaMemoryTypeDevice, Size, Memory))
    return Error;
  chargePool(Pool, *Memory);
  setOwned(Memory, true);
  return answer(Pointer, Memory->Start);
}

cudaError_t api::cudaMallocAsync(void **Pointer, size_t Size,
                                 cudaStream_t Stream) {
  cudaMemPool_t Pool = nullptr;
  api::cudaDeviceGetMemPool(&Pool, 0);
  return api::cudaMallocFromPoolAsync(Pointer, Size, Pool, Stream);
}

cudaError_t api::cudaFreeAsync(void *Pointer, cudaStream_t Stream) {
  if (!Pointer)
    return cudaSuccess;
  std::shared_ptr<Allocation> Memory = findAllocation(Pointer);
  if (!Memory || !Memory->Buffer || Memory->Type == cudaMemoryTypeHost)
    return cudaErrorInvalidValue;
  if (isCapturing(Stream))
    return addToCapture(Stream, [&](Graph &G, NodeList After) {
      return addFree(G, After, Memory);
    });
  if (cudaError_t Error = refuseStreamWait(Stream))
    return Error;
  if (!isOwned(*Memory))
    return cudaErrorInvalidValue;
  return submit(Stream, [&](weft_queue *Queue) {
    Marker Done;
    if (weft_result Result = mark(Queue, Done))
      return Result;
    setOwned(Memory, false);
    return keepUntil(Done, Memory);
  });
}
