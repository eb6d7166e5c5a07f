/* The C++ overloads of the runtime API, which spare the caller a cast. */

#ifndef WEFT_CUDA_TYPED_API_H
#define WEFT_CUDA_TYPED_API_H

#include "../cuda_runtime_api.h"
#include "other_versions.h"

extern "C++" {

template <class _Tp> cudaError_t cudaMalloc(_Tp **__ptr, size_t __size) {
  return cudaMalloc((void **)__ptr, __size);
}
template <class _Tp>
cudaError_t cudaMallocAsync(_Tp **__ptr, size_t __size, cudaStream_t __stream) {
  return cudaMallocAsync((void **)__ptr, __size, __stream);
}
template <class _Tp>
cudaError_t cudaMallocFromPoolAsync(_Tp **__ptr, size_t __size,
                                    cudaMemPool_t __pool,
                                    cudaStream_t __stream) {
  return cudaMallocFromPoolAsync((void **)__ptr, __size, __pool, __stream);
}
template <class _Tp>
cudaError_t cudaMallocAsync(_Tp **__ptr, size_t __size, cudaMemPool_t __pool,
                            cudaStream_t __stream) {
  return cudaMallocFromPoolAsync((void **)__ptr, __size, __pool, __stream);
}
template <class _Tp>
cudaError_t cudaMallocManaged(_Tp **__ptr, size_t __size,
                              unsigned __flags = cudaMemAttachGlobal) {
  return cudaMallocManaged((void **)__ptr, __size, __flags);
}
template <class _Tp>
cudaError_t cudaMallocPitch(_Tp **__ptr, size_t *__pitch, size_t __width,
                            size_t __height) {
  return cudaMallocPitch((void **)__ptr, __pitch, __width, __height);
}
template <class _Tp>
cudaError_t cudaHostAlloc(_Tp **__ptr, size_t __size, unsigned __flags) {
  return cudaHostAlloc((void **)__ptr, __size, __flags);
}
template <class _Tp>
cudaError_t cudaMallocHost(_Tp **__ptr, size_t __size, unsigned __flags = 0) {
  return cudaHostAlloc((void **)__ptr, __size, __flags);
}
template <class _Tp>
cudaError_t cudaHostGetDevicePointer(_Tp **__ptr, void *__host,
                                     unsigned __flags) {
  return cudaHostGetDevicePointer((void **)__ptr, __host, __flags);
}

/* A symbol is passed as the variable itself. */
template <class _Tp>
cudaError_t cudaMemcpyToSymbol(const _Tp &__symbol, const void *__src,
                               size_t __count, size_t __offset = 0,
                               cudaMemcpyKind __kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbol((const void *)&__symbol, __src, __count, __offset,
                            __kind);
}
template <class _Tp>
cudaError_t cudaMemcpyToSymbolAsync(
    const _Tp &__symbol, const void *__src, size_t __count, size_t __offset = 0,
    cudaMemcpyKind __kind = cudaMemcpyHostToDevice, cudaStream_t __stream = 0) {
  return cudaMemcpyToSymbolAsync((const void *)&__symbol, __src, __count,
                                 __offset, __kind, __stream);
}
template <class _Tp>
cudaError_t
cudaMemcpyFromSymbol(void *__dst, const _Tp &__symbol, size_t __count,
                     size_t __offset = 0,
                     cudaMemcpyKind __kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbol(__dst, (const void *)&__symbol, __count, __offset,
                              __kind);
}
template <class _Tp>
cudaError_t cudaMemcpyFromSymbolAsync(
    void *__dst, const _Tp &__symbol, size_t __count, size_t __offset = 0,
    cudaMemcpyKind __kind = cudaMemcpyDeviceToHost, cudaStream_t __stream = 0) {
  return cudaMemcpyFromSymbolAsync(__dst, (const void *)&__symbol, __count,
                                   __offset, __kind, __stream);
}
template <class _Tp>
cudaError_t cudaGetSymbolAddress(void **__ptr, const _Tp &__symbol) {
  return cudaGetSymbolAddress(__ptr, (const void *)&__symbol);
}
template <class _Tp>
cudaError_t cudaGetSymbolSize(size_t *__size, const _Tp &__symbol) {
  return cudaGetSymbolSize(__size, (const void *)&__symbol);
}

/* The same for nodes. `params` are those before the copy's own. */
#define WEFT_CUDA_LIST(...) __VA_ARGS__
#define WEFT_CUDA_SYMBOL_NODES(name, params, args)                             \
  template <class _Tp>                                                         \
  cudaError_t name##ToSymbol(WEFT_CUDA_LIST params, const _Tp &__symbol,       \
                             const void *__src, size_t __count,                \
                             size_t __offset, cudaMemcpyKind __kind) {         \
    return name##ToSymbol(WEFT_CUDA_LIST args, (const void *)&__symbol, __src, \
                          __count, __offset, __kind);                          \
  }                                                                            \
  template <class _Tp>                                                         \
  cudaError_t name##FromSymbol(WEFT_CUDA_LIST params, void *__dst,             \
                               const _Tp &__symbol, size_t __count,            \
                               size_t __offset, cudaMemcpyKind __kind) {       \
    return name##FromSymbol(WEFT_CUDA_LIST args, __dst,                        \
                            (const void *)&__symbol, __count, __offset,        \
                            __kind);                                           \
  }
WEFT_CUDA_SYMBOL_NODES(cudaGraphAddMemcpyNode,
                       (cudaGraphNode_t * __node, cudaGraph_t __graph,
                        const cudaGraphNode_t *__after, size_t __n),
                       (__node, __graph, __after, __n))
WEFT_CUDA_SYMBOL_NODES(cudaGraphMemcpyNodeSetParams, (cudaGraphNode_t __node),
                       (__node))
WEFT_CUDA_SYMBOL_NODES(cudaGraphExecMemcpyNodeSetParams,
                       (cudaGraphExec_t __exec, cudaGraphNode_t __node),
                       (__exec, __node))
#undef WEFT_CUDA_SYMBOL_NODES
#undef WEFT_CUDA_LIST

template <class _Fn>
cudaError_t cudaLaunchCooperativeKernel(_Fn *__func, dim3 __grid, dim3 __block,
                                        void **__args, size_t __shared = 0,
                                        cudaStream_t __stream = 0) {
  return cudaLaunchCooperativeKernel((const void *)__func, __grid, __block,
                                     __args, __shared, __stream);
}
template <class _Fn>
cudaError_t cudaLaunchKernel(_Fn *__func, dim3 __grid, dim3 __block,
                             void **__args, size_t __shared = 0,
                             cudaStream_t __stream = 0) {
  return cudaLaunchKernel((const void *)__func, __grid, __block, __args,
                          __shared, __stream);
}
#if __cplusplus >= 201103L
/* The lambda converts each argument to its parameter's type. */
template <class... _Params, class... _Args>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *__config,
                               void (*__func)(_Params...), _Args &&...__args) {
  return [&](_Params... __values) {
    void *__addresses[] = {(void *)__builtin_addressof(__values)..., 0};
    return cudaLaunchKernelExC(__config, (const void *)__func, __addresses);
  }(static_cast<_Args &&>(__args)...);
}
#endif
template <class _Fn>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *__attrs, _Fn *__func) {
  return cudaFuncGetAttributes(__attrs, (const void *)__func);
}
template <class _Fn>
cudaError_t cudaFuncSetAttribute(_Fn *__func, cudaFuncAttribute __attr,
                                 int __value) {
  return cudaFuncSetAttribute((const void *)__func, __attr, __value);
}
template <class _Fn>
cudaError_t cudaFuncSetCacheConfig(_Fn *__func, cudaFuncCache __config) {
  return cudaFuncSetCacheConfig((const void *)__func, __config);
}
template <class _Fn>
cudaError_t cudaFuncSetSharedMemConfig(_Fn *__func,
                                       cudaSharedMemConfig __config) {
  return cudaFuncSetSharedMemConfig((const void *)__func, __config);
}
template <class _Fn>
cudaError_t
cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *__blocks, _Fn __func,
                                              int __size, size_t __shared) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      __blocks, (const void *)__func, __size, __shared);
}
template <class _Fn>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *__blocks, _Fn __func, int __size, size_t __shared, unsigned __flags) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
      __blocks, (const void *)__func, __size, __shared, __flags);
}
/* Any size that fills the vectors is as good as another. */
template <class _Fn>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int *__grid, int *__block,
                                               _Fn __func, size_t __shared = 0,
                                               int __limit = 0) {
  int __units = 0, __blocks = 0;
  cudaFuncAttributes __attrs;
  if (!__grid || !__block)
    return cudaErrorInvalidValue;
  if (cudaError_t __error =
          cudaFuncGetAttributes(&__attrs, (const void *)__func))
    return __error;
  *__block = __limit > 0 && __limit < 256 ? __limit : 256;
  if (*__block > __attrs.maxThreadsPerBlock)
    *__block = __attrs.maxThreadsPerBlock;
  cudaDeviceGetAttribute(&__units, cudaDevAttrMultiProcessorCount, 0);
  cudaError_t __error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      &__blocks, __func, *__block, __shared);
  *__grid = __units * __blocks;
  return __error;
}
template <class _Fn, class _SizeOf>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(
    int *__grid, int *__block, _Fn __func, _SizeOf __shared, int __limit = 0) {
  if (cudaError_t __error = cudaOccupancyMaxPotentialBlockSize(
          __grid, __block, __func, 0, __limit))
    return __error;
  return cudaOccupancyMaxPotentialBlockSize(__grid, __block, __func,
                                            __shared(*__block), __limit);
}

inline cudaError_t cudaEventCreate(cudaEvent_t *__event, unsigned __flags) {
  return cudaEventCreateWithFlags(__event, __flags);
}

} /* extern "C++" */

#endif /* WEFT_CUDA_TYPED_API_H */
