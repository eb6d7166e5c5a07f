//===- Executables.cpp - Graphs that are ready to launch ------------------===//
//
// The nodes go into the launch's stream one after another, each as soon as its
// dependencies allow, and otherwise in the order in which they were added.
//
//===----------------------------------------------------------------------===//

#include "Executables.h"
#include "Captures.h"
#include "Kernels.h"
#include <algorithm>
#include <mutex>
#include <optional>
#include <tuple>
#include <unordered_map>

using namespace weft::cuda;

namespace {
struct Step {
  cudaGraphNode_t Handle;
  Operation Work;
  /// The positions of its dependencies among the steps, in the edges' order.
  std::vector<size_t> After;
  /// Those of a child graph.
  std::vector<Step> Inner;
  bool IsEnabled = true;
};

using Steps = std::vector<Step>;
using UpdateInfo = cudaGraphExecUpdateResultInfo;
} // namespace

struct CUgraphExec_st {
  Steps Order;
  /// Also those of child graphs.
  std::unordered_map<cudaGraphNode_t, Step *> ByHandle;
  bool FreesOnLaunch = false;
  /// Set if it has memory nodes.
  std::shared_ptr<const void> UseOfMemory;
  /// Held throughout a launch or an update.
  std::mutex Lock;
  Marker LastLaunch;
};

/// Gives nothing if there is a cycle.
static std::optional<Steps> sortNodes(const Graph &G) {
  std::unordered_map<const Node *, size_t> Met, Positions;
  std::map<cudaGraphNode_t, const Node *> Ready;
  for (const auto &[Handle, Own] : G.Nodes)
    if (Own.Dependencies.empty())
      Ready[Handle] = &Own;
  Steps Order;
  while (!Ready.empty()) {
    const Node &Next = *Ready.extract(Ready.begin()).mapped();
    for (const Node *Later : Next.Dependents)
      if (++Met[Later] == Later->Dependencies.size())
        Ready[Later->Handle] = Later;
    Positions[&Next] = Order.size();
    Order.push_back({Next.Handle, Next.Work});
    for (const Node *Earlier : Next.Dependencies)
      Order.back().After.push_back(Positions.at(Earlier));
    if (const Graph *Child = getChild(Next.Work)) {
      std::optional<Steps> Inner = sortNodes(*Child);
      if (!Inner)
        return std::nullopt;
      Order.back().Inner = std::move(*Inner);
      Order.back().Work.Params = {};
    }
  }
  if (Order.size() != G.Nodes.size())
    return std::nullopt;
  return Order;
}

static void index(CUgraphExec_st &Exec, Steps &Order) {
  for (Step &Each : Order) {
    Exec.ByHandle[Each.Handle] = &Each;
    index(Exec, Each.Inner);
  }
}

/// Only one executable graph at a time may have a graph's memory.
static bool mayUseMemory(const CUgraphExec_st &Exec, const Graph &Source) {
  std::shared_ptr<const void> Use = Source.MemoryInUse.lock();
  return !Use || Use == Exec.UseOfMemory;
}

static void useMemory(CUgraphExec_st &Exec, Graph &Source) {
  if (!Source.MemoryNodes.empty())
    Source.MemoryInUse = Exec.UseOfMemory = std::make_shared<char>();
}

cudaGraphExec_t weft::cuda::createExecutable(Command Run) {
  return new CUgraphExec_st{
      {{nullptr, {cudaGraphNodeTypeKernel, std::move(Run)}}}};
}

cudaError_t api::cudaGraphInstantiate(cudaGraphExec_t *Result,
                                      cudaGraph_t Source,
                                      unsigned long long Flags) {
  constexpr unsigned long long Known =
      cudaGraphInstantiateFlagAutoFreeOnLaunch |
      cudaGraphInstantiateFlagUseNodePriority;
  if (!Result || !Source || Flags & ~Known)
    return cudaErrorInvalidValue;
  auto Exec = std::make_unique<CUgraphExec_st>();
  if (!mayUseMemory(*Exec, *Source))
    return cudaErrorNotSupported;
  std::optional<Steps> Order = sortNodes(*Source);
  if (!Order)
    return cudaErrorInvalidValue;
  Exec->Order = std::move(*Order);
  index(*Exec, Exec->Order);
  Exec->FreesOnLaunch = Flags & cudaGraphInstantiateFlagAutoFreeOnLaunch;
  useMemory(*Exec, *Source);
  return answer(Result, Exec.release());
}

cudaError_t api::cudaGraphInstantiateWithFlags(cudaGraphExec_t *Exec,
                                               cudaGraph_t Source,
                                               unsigned long long Flags) {
  return api::cudaGraphInstantiate(Exec, Source, Flags);
}

cudaError_t api::cudaGraphExecDestroy(cudaGraphExec_t Exec) {
  delete Exec;
  return Exec ? cudaSuccess : cudaErrorInvalidValue;
}

namespace {
struct MemoryStep {
  std::shared_ptr<Allocation> Memory;
  bool Allocates;
};
} // namespace

static std::vector<MemoryStep> listMemory(const CUgraphExec_st &Exec) {
  std::vector<MemoryStep> Found;
  if (Exec.UseOfMemory)
    for (const Step &Each : Exec.Order)
      if (const auto *Memory =
              std::get_if<std::shared_ptr<Allocation>>(&Each.Work.Params))
        Found.push_back({*Memory, Each.Work.Type == cudaGraphNodeTypeMemAlloc});
  return Found;
}

/// Whether each memory node will find its memory free, or owned, as it needs.
static bool canLaunch(const std::vector<MemoryStep> &Uses, bool FreesOnLaunch) {
  std::set<const Allocation *> Seen;
  for (const auto &[Memory, Allocates] : Uses)
    if (Seen.insert(Memory.get()).second && isOwned(*Memory) == Allocates &&
        !(Allocates && FreesOnLaunch))
      return false;
  return true;
}

static weft_result enqueue(const Steps &Order, weft_queue *Queue) {
  for (const Step &Each : Order)
    if (Each.IsEnabled)
      if (weft_result Result =
              Each.Work.Run ? Each.Work.Run(Queue) : enqueue(Each.Inner, Queue))
        return Result;
  return WEFT_SUCCESS;
}

cudaError_t api::cudaGraphLaunch(cudaGraphExec_t Exec, cudaStream_t Stream) {
  if (!Exec)
    return cudaErrorInvalidValue;
  if (cudaError_t Error = refuseCaptured(Stream))
    return Error;
  std::lock_guard Guard(Exec->Lock);
  std::vector<MemoryStep> Uses = listMemory(*Exec);
  if (!canLaunch(Uses, Exec->FreesOnLaunch))
    return cudaErrorInvalidValue;
  auto Run = [&](weft_queue *Queue) {
    weft_result Result = follow(Queue, Exec->LastLaunch);
    if (Result == WEFT_SUCCESS)
      Result = enqueue(Exec->Order, Queue);
    if (weft_result Marked = mark(Queue, Exec->LastLaunch))
      return Marked;
    // The program may destroy the graph while it runs.
    if (!Uses.empty())
      if (weft_result Kept = whenReached(Exec->LastLaunch, [Uses] {}))
        return Kept;
    return Result;
  };
  if (cudaError_t Error = submit(Stream, Run, Exec->ByHandle.size() + 1))
    return Error;
  for (const auto &[Memory, Allocates] : Uses)
    setOwned(Memory, Allocates);
  return cudaSuccess;
}

cudaError_t api::cudaGraphUpload(cudaGraphExec_t Exec, cudaStream_t Stream) {
  unsigned Flags = 0;
  return Exec ? api::cudaStreamGetFlags(Stream, &Flags) : cudaErrorInvalidValue;
}

/// What a GPU says to \p New in the place of \p Old.
static cudaGraphExecUpdateResult compare(const Operation &Old,
                                         const Operation &New) {
  if (Old.Type != New.Type)
    return cudaGraphExecUpdateErrorNodeTypeChanged;
  if (isCooperative(Old) != isCooperative(New))
    return cudaGraphExecUpdateErrorAttributesChanged;
  const auto *Was = std::get_if<cudaMemsetParams>(&Old.Params);
  const auto *Is = std::get_if<cudaMemsetParams>(&New.Params);
  if (Was && Is && std::max(Was->height, Is->height) > 1 &&
      std::tie(Was->pitch, Was->elementSize, Was->width, Was->height) !=
          std::tie(Is->pitch, Is->elementSize, Is->width, Is->height))
    return cudaGraphExecUpdateErrorParametersChanged;
  return cudaGraphExecUpdateSuccess;
}

/// The positions of the steps that none depends on, in the order of addition.
static std::vector<size_t> findExits(const Steps &Order) {
  std::vector<bool> IsNeeded(Order.size());
  for (const Step &Each : Order)
    for (size_t Earlier : Each.After)
      IsNeeded[Earlier] = true;
  std::vector<size_t> Exits;
  for (size_t I = 0; I != Order.size(); ++I)
    if (!IsNeeded[I])
      Exits.push_back(I);
  std::ranges::sort(Exits, {}, [&](size_t I) { return Order[I].Handle; });
  return Exits;
}

using StepPairs = std::vector<std::pair<Step *, Step *>>;

/// As CUDA does, pairs the exit nodes in their order, and then the dependencies
/// of each pair in the order of their edges.
static UpdateInfo pairSteps(Steps &Old, Steps &New, StepPairs &Pairs) {
  constexpr auto Changed = cudaGraphExecUpdateErrorTopologyChanged;
  if (Old.size() != New.size())
    return {Changed};
  std::vector<size_t> OldExits = findExits(Old), NewExits = findExits(New);
  if (OldExits.size() != NewExits.size())
    return {Changed, New[NewExits.back()].Handle};
  std::vector<Step *> OfOld(Old.size()), OfNew(New.size());
  auto Pair = [&](size_t Was, size_t Is) {
    if (!OfOld[Was] && !OfNew[Is]) {
      OfOld[Was] = &New[Is];
      OfNew[Is] = &Old[Was];
    }
    return OfOld[Was] == &New[Is];
  };
  for (size_t I = 0; I != OldExits.size(); ++I)
    Pair(OldExits[I], NewExits[I]);

  // Each step that is no exit has been paired through a later one.
  for (size_t I = Old.size(); I--;) {
    Step &Was = Old[I], &Is = *OfOld[I];
    if (Was.After.size() != Is.After.size())
      return {Changed, Is.Handle};
    for (size_t Edge = 0; Edge != Was.After.size(); ++Edge)
      if (!Pair(Was.After[Edge], Is.After[Edge]))
        return {Changed, Is.Handle, New[Is.After[Edge]].Handle};
    if (cudaGraphExecUpdateResult Result = compare(Was.Work, Is.Work))
      return {Result, Is.Handle};
    if (UpdateInfo Info = pairSteps(Was.Inner, Is.Inner, Pairs); Info.result)
      return Info;
    Pairs.emplace_back(&Was, &Is);
  }
  return {};
}

/// Changes all of \p Old or nothing. The steps keep the handles that they were
/// instantiated with.
static UpdateInfo update(Steps &Old, const Graph &Source) {
  std::optional<Steps> New = sortNodes(Source);
  if (!New)
    return {cudaGraphExecUpdateErrorTopologyChanged};
  StepPairs Pairs;
  UpdateInfo Info = pairSteps(Old, *New, Pairs);
  if (!Info.result)
    for (auto [Was, Is] : Pairs)
      Was->Work = std::move(Is->Work);
  return Info;
}

cudaError_t api::cudaGraphExecUpdate(cudaGraphExec_t Exec, cudaGraph_t Source,
                                     UpdateInfo *Info) {
  if (!Exec || !Source || !Info)
    return cudaErrorInvalidValue;
  std::lock_guard Guard(Exec->Lock);
  *Info = mayUseMemory(*Exec, *Source)
              ? update(Exec->Order, *Source)
              : UpdateInfo{cudaGraphExecUpdateErrorNotSupported};
  if (Info->result)
    return cudaErrorGraphExecUpdateFailure;
  useMemory(*Exec, *Source);
  return cudaSuccess;
}

/// Calls \p Use, under the lock, with the step that the node \p Handle became.
static cudaError_t withStep(cudaGraphExec_t Exec, cudaGraphNode_t Handle,
                            const std::function<cudaError_t(Step &)> &Use) {
  if (!Exec)
    return cudaErrorInvalidValue;
  std::lock_guard Guard(Exec->Lock);
  auto Found = Exec->ByHandle.find(Handle);
  return Found == Exec->ByHandle.end() ? cudaErrorInvalidValue
                                       : Use(*Found->second);
}

cudaError_t weft::cuda::updateExecutable(
    cudaGraphExec_t Exec, cudaGraphNode_t Handle,
    const std::function<cudaError_t(Operation &)> &Describe) {
  return withStep(Exec, Handle, [&](Step &Found) {
    Operation New = Found.Work;
    if (cudaError_t Error = Describe(New))
      return Error;
    if (compare(Found.Work, New))
      return cudaErrorInvalidValue;
    Found.Work = std::move(New);
    return cudaSuccess;
  });
}

cudaError_t api::cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t Exec,
                                                      cudaGraphNode_t Handle,
                                                      cudaGraph_t Child) {
  return withStep(Exec, Handle, [&](Step &Found) {
    bool Fails = !Child || Found.Work.Type != cudaGraphNodeTypeGraph ||
                 update(Found.Inner, *Child).result;
    return Fails ? cudaErrorInvalidValue : cudaSuccess;
  });
}

static bool canBeDisabled(const Step &Each) {
  return Each.Work.Type <= cudaGraphNodeTypeMemset;
}

cudaError_t api::cudaGraphNodeSetEnabled(cudaGraphExec_t Exec,
                                         cudaGraphNode_t Handle,
                                         unsigned IsEnabled) {
  return withStep(Exec, Handle, [&](Step &Found) {
    return canBeDisabled(Found) ? answer(&Found.IsEnabled, IsEnabled != 0)
                                : cudaErrorInvalidValue;
  });
}

cudaError_t api::cudaGraphNodeGetEnabled(cudaGraphExec_t Exec,
                                         cudaGraphNode_t Handle,
                                         unsigned *IsEnabled) {
  return withStep(Exec, Handle, [&](Step &Found) {
    return canBeDisabled(Found) ? answer(IsEnabled, Found.IsEnabled)
                                : cudaErrorInvalidValue;
  });
}
