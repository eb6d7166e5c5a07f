/* The forms that functions of the runtime API have in CUDA 11 and 13, as C++
 * overloads of CUDA 12's. */

#ifndef WEFT_CUDA_OTHER_VERSIONS_H
#define WEFT_CUDA_OTHER_VERSIONS_H

#include "../cuda_runtime_api.h"

extern "C++" {

/* --- CUDA 11 ------------------------------------------------------------- */

inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t *__exec,
                                        cudaGraph_t __graph, cudaGraphNode_t *,
                                        char *, size_t) {
  return cudaGraphInstantiate(__exec, __graph);
}
inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t __exec,
                                       cudaGraph_t __graph,
                                       cudaGraphNode_t *__node,
                                       cudaGraphExecUpdateResult *__result) {
  cudaGraphExecUpdateResultInfo __info = {cudaGraphExecUpdateError, 0, 0};
  cudaError_t __error = cudaGraphExecUpdate(__exec, __graph, &__info);
  if (__node)
    *__node = __info.errorNode;
  if (__result)
    *__result = __info.result;
  return __error;
}

/* --- CUDA 13 ------------------------------------------------------------- */

inline int __weft_device_at(cudaMemLocation __where) {
  return __where.type == cudaMemLocationTypeDevice ? __where.id
         : __where.type == cudaMemLocationTypeHost ? cudaCpuDeviceId
                                                   : cudaInvalidDeviceId;
}
inline cudaError_t cudaMemAdvise(const void *__ptr, size_t __count,
                                 cudaMemoryAdvise __advice,
                                 cudaMemLocation __where) {
  return cudaMemAdvise(__ptr, __count, __advice, __weft_device_at(__where));
}
inline cudaError_t cudaMemPrefetchAsync(const void *__ptr, size_t __count,
                                        cudaMemLocation __where, unsigned,
                                        cudaStream_t __stream = 0) {
  return cudaMemPrefetchAsync(__ptr, __count, __weft_device_at(__where),
                              __stream);
}

inline cudaError_t cudaGraphGetEdges(cudaGraph_t __graph,
                                     cudaGraphNode_t *__from,
                                     cudaGraphNode_t *__to, cudaGraphEdgeData *,
                                     size_t *__count) {
  return cudaGraphGetEdges(__graph, __from, __to, __count);
}
#define WEFT_CUDA_NEIGHBOURS(name)                                             \
  inline cudaError_t name(cudaGraphNode_t __node, cudaGraphNode_t *__nodes,    \
                          cudaGraphEdgeData *, size_t *__count) {              \
    return name(__node, __nodes, __count);                                     \
  }
WEFT_CUDA_NEIGHBOURS(cudaGraphNodeGetDependencies)
WEFT_CUDA_NEIGHBOURS(cudaGraphNodeGetDependentNodes)
#undef WEFT_CUDA_NEIGHBOURS
#define WEFT_CUDA_EDGES(name)                                                  \
  inline cudaError_t name(cudaGraph_t __graph, const cudaGraphNode_t *__from,  \
                          const cudaGraphNode_t *__to,                         \
                          const cudaGraphEdgeData *, size_t __count) {         \
    return name(__graph, __from, __to, __count);                               \
  }
WEFT_CUDA_EDGES(cudaGraphAddDependencies)
WEFT_CUDA_EDGES(cudaGraphRemoveDependencies)
#undef WEFT_CUDA_EDGES

inline cudaError_t cudaStreamGetCaptureInfo(cudaStream_t __stream,
                                            cudaStreamCaptureStatus *__status,
                                            unsigned long long *__id,
                                            cudaGraph_t *__graph,
                                            const cudaGraphNode_t **__nodes,
                                            const cudaGraphEdgeData **__data,
                                            size_t *__count) {
  if (__data)
    *__data = 0;
  return cudaStreamGetCaptureInfo(__stream, __status, __id, __graph, __nodes,
                                  __count);
}
inline cudaError_t cudaStreamUpdateCaptureDependencies(
    cudaStream_t __stream, cudaGraphNode_t *__nodes, const cudaGraphEdgeData *,
    size_t __count, unsigned __flags) {
  return cudaStreamUpdateCaptureDependencies(__stream, __nodes, __count,
                                             __flags);
}

} /* extern "C++" */

#endif /* WEFT_CUDA_OTHER_VERSIONS_H */
