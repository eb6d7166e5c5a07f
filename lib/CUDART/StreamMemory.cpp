//===- StreamMemory.cpp - Allocating and freeing in a stream's order ------===//
//
// Memory is there from the call on, which is never too late. It goes when the
// stream reaches the free.
//
//===----------------------------------------------------------------------===//

#include "Captures.h"

using namespace weft::cuda;

/// Memory of this size that the graph allocates and has freed again. Nodes run
/// one after another, so a later one may have it, whatever its stream.
static std::shared_ptr<Allocation> findFreed(const Graph &Recorded,
                                             size_t Size) {
  std::set<std::shared_ptr<Allocation>> Allocated, Freed;
  for (const auto &[Memory, Allocates] : Recorded.MemoryNodes) {
    if (Memory->Size != Size)
      continue;
    if (Allocates) {
      Allocated.insert(Memory);
      Freed.erase(Memory);
    } else if (Allocated.contains(Memory)) {
      Freed.insert(Memory);
    }
  }
  return Freed.empty() ? nullptr : *Freed.begin();
}

static cudaError_t addAllocation(Graph &Recorded, void *&Pointer, size_t Size) {
  std::shared_ptr<Allocation> Memory = findFreed(Recorded, Size);
  if (!Memory)
    if (cudaError_t Error =
            allocate(Origin::Graph, cudaMemoryTypeDevice, Size, Memory))
      return Error;
  Recorded.MemoryNodes.push_back({Memory, /*Allocates=*/true});
  Pointer = Memory->Start;
  return cudaSuccess;
}

static cudaError_t addFree(Graph &Recorded,
                           const std::shared_ptr<Allocation> &Memory) {
  bool IsFreed = false;
  for (const MemoryNode &Node : Recorded.MemoryNodes)
    if (Node.Memory == Memory)
      IsFreed = !Node.Allocates;
  if (Memory->From != Origin::Graph || IsFreed)
    return cudaErrorInvalidValue;
  Recorded.MemoryNodes.push_back({Memory, /*Allocates=*/false});
  return cudaSuccess;
}

cudaError_t api::cudaMallocAsync(void **Pointer, size_t Size,
                                 cudaStream_t Stream) {
  if (cudaError_t Error = answer(Pointer, nullptr); Error || !Size)
    return Error;
  if (isCapturing(Stream))
    return addToCapture(Stream, [&](Graph &Recorded) {
      return addAllocation(Recorded, *Pointer, Size);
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
  setOwned(Memory, true);
  return answer(Pointer, Memory->Start);
}

cudaError_t api::cudaFreeAsync(void *Pointer, cudaStream_t Stream) {
  if (!Pointer)
    return cudaSuccess;
  std::shared_ptr<Allocation> Memory = findAllocation(Pointer);
  if (!Memory || !Memory->Buffer || Memory->Type == cudaMemoryTypeHost)
    return cudaErrorInvalidValue;
  if (isCapturing(Stream))
    return addToCapture(
        Stream, [&](Graph &Recorded) { return addFree(Recorded, Memory); });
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
