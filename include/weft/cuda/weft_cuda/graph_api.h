/* Graphs. Part of cuda_runtime_api.h. */

#ifndef WEFT_CUDA_GRAPH_API_H
#define WEFT_CUDA_GRAPH_API_H

/* --- Captures ------------------------------------------------------------ */

cudaError_t cudaStreamBeginCapture(cudaStream_t stream,
                                   enum cudaStreamCaptureMode mode);
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph);
cudaError_t cudaStreamIsCapturing(cudaStream_t stream,
                                  enum cudaStreamCaptureStatus *status);
cudaError_t cudaStreamGetCaptureInfo_v2(
    cudaStream_t stream, enum cudaStreamCaptureStatus *status,
    unsigned long long *id WEFT_CUDA_OR(0), cudaGraph_t *graph WEFT_CUDA_OR(0),
    const cudaGraphNode_t **dependencies WEFT_CUDA_OR(0),
    size_t *count WEFT_CUDA_OR(0));
#define cudaStreamGetCaptureInfo cudaStreamGetCaptureInfo_v2
/* Its symbol is Weft's own, as CUDA 13 gives this name another parameter. */
#define cudaStreamUpdateCaptureDependencies weft_cuda_update_capture
cudaError_t
cudaStreamUpdateCaptureDependencies(cudaStream_t stream,
                                    cudaGraphNode_t *dependencies, size_t count,
                                    unsigned int flags WEFT_CUDA_OR(0));
cudaError_t
cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode);

/* --- Structure ----------------------------------------------------------- */

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned int flags);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph);
cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *node,
                                     cudaGraphNode_t original,
                                     cudaGraph_t clone);
cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node);
cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node,
                                 enum cudaGraphNodeType *type);
cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes,
                              size_t *count);
cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes,
                                  size_t *count);
cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from,
                              cudaGraphNode_t *to, size_t *count)
    WEFT_CUDA_OWN_SYMBOL(cudaGraphGetEdges);
cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node,
                                         cudaGraphNode_t *nodes, size_t *count)
    WEFT_CUDA_OWN_SYMBOL(cudaGraphNodeGetDependencies);
cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node,
                                           cudaGraphNode_t *nodes,
                                           size_t *count)
    WEFT_CUDA_OWN_SYMBOL(cudaGraphNodeGetDependentNodes);
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph,
                                     const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, size_t count)
    WEFT_CUDA_OWN_SYMBOL(cudaGraphAddDependencies);
cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph,
                                        const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, size_t count)
    WEFT_CUDA_OWN_SYMBOL(cudaGraphRemoveDependencies);
cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path,
                                   unsigned int flags);

/* --- Nodes --------------------------------------------------------------- */

#define WEFT_CUDA_NEW_NODE                                                     \
  cudaGraphNode_t *node, cudaGraph_t graph,                                    \
      const cudaGraphNode_t *dependencies, size_t dependencyCount
/* Adding a node, changing it, and changing it in an executable graph. */
#define WEFT_CUDA_NODE(add, set, ...)                                          \
  cudaError_t cudaGraphAdd##add(WEFT_CUDA_NEW_NODE, __VA_ARGS__);              \
  cudaError_t cudaGraph##set(cudaGraphNode_t node, __VA_ARGS__);               \
  cudaError_t cudaGraphExec##set(cudaGraphExec_t exec, cudaGraphNode_t node,   \
                                 __VA_ARGS__);
WEFT_CUDA_NODE(KernelNode, KernelNodeSetParams,
               const struct cudaKernelNodeParams *params)
WEFT_CUDA_NODE(MemcpyNode, MemcpyNodeSetParams,
               const struct cudaMemcpy3DParms *params)
WEFT_CUDA_NODE(MemcpyNode1D, MemcpyNodeSetParams1D, void *dst, const void *src,
               size_t count, enum cudaMemcpyKind kind)
WEFT_CUDA_NODE(MemcpyNodeToSymbol, MemcpyNodeSetParamsToSymbol,
               const void *symbol, const void *src, size_t count, size_t offset,
               enum cudaMemcpyKind kind)
WEFT_CUDA_NODE(MemcpyNodeFromSymbol, MemcpyNodeSetParamsFromSymbol, void *dst,
               const void *symbol, size_t count, size_t offset,
               enum cudaMemcpyKind kind)
WEFT_CUDA_NODE(MemsetNode, MemsetNodeSetParams,
               const struct cudaMemsetParams *params)
WEFT_CUDA_NODE(HostNode, HostNodeSetParams,
               const struct cudaHostNodeParams *params)
WEFT_CUDA_NODE(EventRecordNode, EventRecordNodeSetEvent, cudaEvent_t event)
WEFT_CUDA_NODE(EventWaitNode, EventWaitNodeSetEvent, cudaEvent_t event)
cudaError_t cudaGraphAddEmptyNode(WEFT_CUDA_NEW_NODE);
cudaError_t cudaGraphAddChildGraphNode(WEFT_CUDA_NEW_NODE, cudaGraph_t child);
cudaError_t cudaGraphAddMemAllocNode(WEFT_CUDA_NEW_NODE,
                                     struct cudaMemAllocNodeParams *params);
cudaError_t cudaGraphAddMemFreeNode(WEFT_CUDA_NEW_NODE, void *ptr);
#undef WEFT_CUDA_NODE
#undef WEFT_CUDA_NEW_NODE

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node,
                                         struct cudaKernelNodeParams *params);
cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node,
                                         struct cudaMemcpy3DParms *params);
cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node,
                                         struct cudaMemsetParams *params);
cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node,
                                       struct cudaHostNodeParams *params);
cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node,
                                             cudaEvent_t *event);
cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node,
                                           cudaEvent_t *event);
cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node,
                                            cudaGraph_t *graph);
cudaError_t
cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node,
                               struct cudaMemAllocNodeParams *params);
cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void *ptr);

/* --- Executable graphs --------------------------------------------------- */

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                                 unsigned long long flags WEFT_CUDA_OR(0));
cudaError_t
cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph,
                              unsigned long long flags WEFT_CUDA_OR(0));
cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream);
cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream);
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *info);
cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec,
                                                 cudaGraphNode_t node,
                                                 cudaGraph_t child);
cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
                                    unsigned int isEnabled);
cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
                                    unsigned int *isEnabled);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec);
cudaError_t cudaDeviceGraphMemTrim(int device);

#endif /* WEFT_CUDA_GRAPH_API_H */
