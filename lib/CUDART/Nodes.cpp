//===- Nodes.cpp - Adding, changing and reading each kind of node ---------===//

#include "Executables.h"
#include "Graphs.h"
#include "Kernels.h"
#include "Parameters.h"

using namespace weft::cuda;

/// Makes the work of a node. It gets the present work, if there is any.
using Describer = std::function<cudaError_t(Operation &)>;

static cudaError_t add(cudaGraphNode_t *Result, cudaGraph_t G,
                       const cudaGraphNode_t *Dependencies, size_t Count,
                       const Describer &Describe) {
  if (!Result || !G || (Count && !Dependencies) ||
      !G->hasEach({Dependencies, Count}))
    return cudaErrorInvalidValue;
  Operation Work;
  if (cudaError_t Error = Describe(Work))
    return Error;
  return answer(Result, G->add({Dependencies, Count}, std::move(Work)).Handle);
}

static cudaError_t change(cudaGraphNode_t Handle, const Describer &Describe) {
  Node *Found = findNode(Handle);
  if (!Found)
    return cudaErrorInvalidValue;
  Operation Work = Found->Work;
  if (cudaError_t Error = Describe(Work))
    return Error;
  if (Work.Type != Found->Work.Type)
    return cudaErrorInvalidValue;
  Found->Work = std::move(Work);
  return cudaSuccess;
}

static cudaError_t kernel(Operation &Work, const cudaKernelNodeParams *Params) {
  return Params ? describeLaunch(*Params, isCooperative(Work), Work)
                : cudaErrorInvalidValue;
}

static cudaError_t copy(Operation &Work, const cudaMemcpy3DParms *Params) {
  return Params ? describeCopy(*Params, Work) : cudaErrorInvalidValue;
}

static cudaError_t copy(Operation &Work, void *To, const void *From,
                        size_t Size, cudaMemcpyKind Kind) {
  return describeCopy(To, From, Size, Kind, Work);
}

static cudaError_t toSymbol(Operation &Work, const void *Symbol,
                            const void *From, size_t Size, size_t Offset,
                            cudaMemcpyKind Kind) {
  void *To = nullptr;
  if (cudaError_t Error =
          findSymbolPart(Symbol, Offset, Size, Kind, /*ToSymbol=*/true, To))
    return Error;
  return describeCopy(To, From, Size, Kind, Work);
}

static cudaError_t fromSymbol(Operation &Work, void *To, const void *Symbol,
                              size_t Size, size_t Offset, cudaMemcpyKind Kind) {
  void *From = nullptr;
  if (cudaError_t Error =
          findSymbolPart(Symbol, Offset, Size, Kind, /*ToSymbol=*/false, From))
    return Error;
  return describeCopy(To, From, Size, Kind, Work);
}

static cudaError_t fill(Operation &Work, const cudaMemsetParams *Params) {
  return Params ? describeFill(*Params, Work) : cudaErrorInvalidValue;
}

static cudaError_t host(Operation &Work, const cudaHostNodeParams *Params) {
  return Params ? describeHostCall(*Params, Work) : cudaErrorInvalidValue;
}

static cudaError_t record(Operation &Work, cudaEvent_t Event) {
  return describeRecord(Event, Work);
}

static cudaError_t await(Operation &Work, cudaEvent_t Event) {
  return describeWait(Event, Work);
}

#define OWN_PARAM(F, I) Parts<decltype(F)>::Param<(I) + 1> Arg##I
#define DESCRIBER(Function, Arity)                                             \
  [&](Operation &Work) { return Function(Work, EACH##Arity(ARG, )); }

/// The three functions of a kind of node, whose \p Arity last parameters go to
/// \p Function.
#define DEFINE_NODE(Add, Set, Arity, Function)                                 \
  cudaError_t api::cudaGraphAdd##Add(                                          \
      cudaGraphNode_t *Result, cudaGraph_t G,                                  \
      const cudaGraphNode_t *Dependencies, size_t Count,                       \
      EACH##Arity(OWN_PARAM, ::cudaGraph##Set)) {                              \
    return add(Result, G, Dependencies, Count, DESCRIBER(Function, Arity));    \
  }                                                                            \
  cudaError_t api::cudaGraph##Set(cudaGraphNode_t Handle,                      \
                                  EACH##Arity(OWN_PARAM, ::cudaGraph##Set)) {  \
    return change(Handle, DESCRIBER(Function, Arity));                         \
  }                                                                            \
  cudaError_t api::cudaGraphExec##Set(                                         \
      cudaGraphExec_t Exec, cudaGraphNode_t Handle,                            \
      EACH##Arity(OWN_PARAM, ::cudaGraph##Set)) {                              \
    return updateExecutable(Exec, Handle, DESCRIBER(Function, Arity));         \
  }
DEFINE_NODE(KernelNode, KernelNodeSetParams, 1, kernel)
DEFINE_NODE(MemcpyNode, MemcpyNodeSetParams, 1, copy)
DEFINE_NODE(MemcpyNode1D, MemcpyNodeSetParams1D, 4, copy)
DEFINE_NODE(MemcpyNodeToSymbol, MemcpyNodeSetParamsToSymbol, 5, toSymbol)
DEFINE_NODE(MemcpyNodeFromSymbol, MemcpyNodeSetParamsFromSymbol, 5, fromSymbol)
DEFINE_NODE(MemsetNode, MemsetNodeSetParams, 1, fill)
DEFINE_NODE(HostNode, HostNodeSetParams, 1, host)
DEFINE_NODE(EventRecordNode, EventRecordNodeSetEvent, 1, record)
DEFINE_NODE(EventWaitNode, EventWaitNodeSetEvent, 1, await)

cudaError_t api::cudaGraphAddEmptyNode(cudaGraphNode_t *Result, cudaGraph_t G,
                                       const cudaGraphNode_t *Dependencies,
                                       size_t Count) {
  return add(Result, G, Dependencies, Count,
             [](Operation &) { return cudaSuccess; });
}

cudaError_t api::cudaGraphAddChildGraphNode(cudaGraphNode_t *Result,
                                            cudaGraph_t G,
                                            const cudaGraphNode_t *Dependencies,
                                            size_t Count, cudaGraph_t Child) {
  return add(Result, G, Dependencies, Count, [&](Operation &Work) {
    if (!Child || !Child->MemoryNodes.empty())
      return Child ? cudaErrorNotSupported : cudaErrorInvalidValue;
    std::shared_ptr<Graph> Own = Child->clone();
    Own->IsChild = true;
    Work = {cudaGraphNodeTypeGraph, nullptr, Own};
    return cudaSuccess;
  });
}

/// Null unless \p Handle names a node of \p Type that has parameters.
template <typename T>
static const T *findParams(cudaGraphNode_t Handle, cudaGraphNodeType Type) {
  Node *Found = findNode(Handle);
  return Found && Found->Work.Type == Type ? std::get_if<T>(&Found->Work.Params)
                                           : nullptr;
}

template <typename T>
static cudaError_t get(cudaGraphNode_t Handle, cudaGraphNodeType Type, T *Out) {
  const T *Params = findParams<T>(Handle, Type);
  return Params ? answer(Out, *Params) : cudaErrorInvalidValue;
}

cudaError_t api::cudaGraphKernelNodeGetParams(cudaGraphNode_t Handle,
                                              cudaKernelNodeParams *Out) {
  if (const auto *Kernel =
          findParams<std::shared_ptr<Launch>>(Handle, cudaGraphNodeTypeKernel))
    return answer(Out, (*Kernel)->getParams());
  // As on a GPU, the program cannot name a library's kernel.
  return findParams<std::monostate>(Handle, cudaGraphNodeTypeKernel)
             ? cudaErrorInvalidDeviceFunction
             : cudaErrorInvalidValue;
}

cudaError_t api::cudaGraphMemcpyNodeGetParams(cudaGraphNode_t Handle,
                                              cudaMemcpy3DParms *Out) {
  return get(Handle, cudaGraphNodeTypeMemcpy, Out);
}

cudaError_t api::cudaGraphMemsetNodeGetParams(cudaGraphNode_t Handle,
                                              cudaMemsetParams *Out) {
  return get(Handle, cudaGraphNodeTypeMemset, Out);
}

cudaError_t api::cudaGraphHostNodeGetParams(cudaGraphNode_t Handle,
                                            cudaHostNodeParams *Out) {
  return get(Handle, cudaGraphNodeTypeHost, Out);
}

cudaError_t api::cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t Handle,
                                                  cudaEvent_t *Out) {
  return get(Handle, cudaGraphNodeTypeEventRecord, Out);
}

cudaError_t api::cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t Handle,
                                                cudaEvent_t *Out) {
  return get(Handle, cudaGraphNodeTypeWaitEvent, Out);
}

cudaError_t api::cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t Handle,
                                                 cudaGraph_t *Out) {
  const auto *Child =
      findParams<std::shared_ptr<Graph>>(Handle, cudaGraphNodeTypeGraph);
  return Child ? answer(Out, Child->get()) : cudaErrorInvalidValue;
}

cudaError_t api::cudaGraphMemAllocNodeGetParams(cudaGraphNode_t Handle,
                                                cudaMemAllocNodeParams *Out) {
  const auto *Memory = findParams<std::shared_ptr<Allocation>>(
      Handle, cudaGraphNodeTypeMemAlloc);
  if (!Memory)
    return cudaErrorInvalidValue;
  cudaMemAllocNodeParams Params = {};
  Params.poolProps.allocType = cudaMemAllocationTypePinned;
  Params.poolProps.location.type = cudaMemLocationTypeDevice;
  Params.bytesize = (*Memory)->Size;
  Params.dptr = (*Memory)->Start;
  return answer(Out, Params);
}

cudaError_t api::cudaGraphMemFreeNodeGetParams(cudaGraphNode_t Handle,
                                               void *Out) {
  const auto *Memory =
      findParams<std::shared_ptr<Allocation>>(Handle, cudaGraphNodeTypeMemFree);
  return Memory ? answer(static_cast<void **>(Out), (*Memory)->Start)
                : cudaErrorInvalidValue;
}
