//===- Graphs.cpp - Work that is recorded once and launched often ---------===//

#include "Captures.h"
#include <mutex>

using namespace weft::cuda;

struct CUgraph_st {
  std::shared_ptr<const Graph> Nodes;
  /// Alive while an executable graph has the memory nodes.
  std::weak_ptr<const void> MemoryInUse;
};

struct CUgraphExec_st {
  std::shared_ptr<const Graph> Nodes;
  bool FreesOnLaunch = false;
  std::shared_ptr<const void> UseOfMemory;
  /// Held throughout a launch.
  std::mutex Lock;
  Marker LastLaunch;
};

cudaGraph_t weft::cuda::createGraph(Graph Nodes) {
  return new CUgraph_st{std::make_shared<Graph>(std::move(Nodes))};
}

cudaGraphExec_t weft::cuda::createExecutable(Graph Nodes) {
  return new CUgraphExec_st{std::make_shared<Graph>(std::move(Nodes))};
}

cudaError_t api::cudaGraphInstantiate(cudaGraphExec_t *Exec, cudaGraph_t Source,
                                      unsigned long long Flags) {
  constexpr unsigned long long Known =
      cudaGraphInstantiateFlagAutoFreeOnLaunch |
      cudaGraphInstantiateFlagUseNodePriority;
  if (!Exec || !Source || Flags & ~Known)
    return cudaErrorInvalidValue;
  if (!Source->MemoryInUse.expired())
    return cudaErrorNotSupported;
  std::shared_ptr<const void> Use;
  if (!Source->Nodes->MemoryNodes.empty())
    Source->MemoryInUse = Use = std::make_shared<char>();
  *Exec = new CUgraphExec_st{
      Source->Nodes, (Flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0,
      Use};
  return cudaSuccess;
}

cudaError_t api::cudaGraphInstantiateWithFlags(cudaGraphExec_t *Exec,
                                               cudaGraph_t Source,
                                               unsigned long long Flags) {
  return api::cudaGraphInstantiate(Exec, Source, Flags);
}

/// Whether each memory node will find its memory free, or owned, as it needs.
static bool canLaunch(const CUgraphExec_st &Exec) {
  std::set<const Allocation *> Seen;
  for (const auto &[Memory, Allocates] : Exec.Nodes->MemoryNodes)
    if (Seen.insert(Memory.get()).second && isOwned(*Memory) == Allocates &&
        !(Allocates && Exec.FreesOnLaunch))
      return false;
  return true;
}

static weft_result enqueue(CUgraphExec_st &Exec, weft_queue *Queue) {
  weft_result Result = follow(Queue, Exec.LastLaunch);
  for (const Command &Work : Exec.Nodes->Commands)
    if (Result == WEFT_SUCCESS)
      Result = Work(Queue);
  if (weft_result Marked = mark(Queue, Exec.LastLaunch))
    return Marked;
  // The program may destroy the graph while it runs.
  if (!Exec.Nodes->MemoryNodes.empty())
    if (weft_result Kept = whenReached(Exec.LastLaunch, [Held = Exec.Nodes] {}))
      return Kept;
  return Result;
}

cudaError_t api::cudaGraphLaunch(cudaGraphExec_t Exec, cudaStream_t Stream) {
  if (!Exec)
    return cudaErrorInvalidValue;
  if (cudaError_t Error = refuseCaptured(Stream))
    return Error;
  std::lock_guard Guard(Exec->Lock);
  if (!canLaunch(*Exec))
    return cudaErrorInvalidValue;
  if (cudaError_t Error = submit(
          Stream, [&](weft_queue *Queue) { return enqueue(*Exec, Queue); },
          Exec->Nodes->Commands.size() + 1))
    return Error;
  for (const auto &[Memory, Allocates] : Exec->Nodes->MemoryNodes)
    setOwned(Memory, Allocates);
  return cudaSuccess;
}

cudaError_t api::cudaGraphExecDestroy(cudaGraphExec_t Exec) {
  delete Exec;
  return Exec ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t api::cudaGraphDestroy(cudaGraph_t Source) {
  delete Source;
  return Source ? cudaSuccess : cudaErrorInvalidValue;
}
