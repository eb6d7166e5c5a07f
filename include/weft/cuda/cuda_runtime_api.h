/* CUDA's runtime API, as libweft-cudart implements it on the CPU. */

#ifndef WEFT_CUDA_RUNTIME_API_H
#define WEFT_CUDA_RUNTIME_API_H

#include "driver_types.h"

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#include "weft_cuda/per_thread.h"
#endif

#define __CUDA_RUNTIME_API_H__
#define CUDART_VERSION 12000
#define __CUDART_API_VERSION CUDART_VERSION

#ifdef __cplusplus
#define WEFT_CUDA_OR(value) = value
extern "C" {
#else
#define WEFT_CUDA_OR(value)
#endif

/* For a function whose parameters are laid out otherwise in some toolkit. An
 * object that was compiled with such headers then fails to link. */
#define WEFT_CUDA_OWN_SYMBOL(name) __asm__("weft_" #name)

#pragma GCC visibility push(default)

/* --- Errors and versions ------------------------------------------------- */

cudaError_t cudaGetLastError(void);
cudaError_t cudaPeekAtLastError(void);
const char *cudaGetErrorName(cudaError_t error);
const char *cudaGetErrorString(cudaError_t error);
cudaError_t cudaDriverGetVersion(int *version);
cudaError_t cudaRuntimeGetVersion(int *version);

/* --- The device ---------------------------------------------------------- */

cudaError_t cudaGetDeviceCount(int *count);
cudaError_t cudaGetDevice(int *device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *prop);
cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device)
    WEFT_CUDA_OWN_SYMBOL(cudaGetDeviceProperties);
cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr,
                                   int device);
cudaError_t cudaDeviceGetPCIBusId(char *id, int length, int device);
cudaError_t cudaDeviceCanAccessPeer(int *canAccess, int device, int peer);
cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned int flags);
cudaError_t cudaDeviceDisablePeerAccess(int peer);
cudaError_t cudaDeviceSynchronize(void);
cudaError_t cudaDeviceReset(void);
cudaError_t cudaThreadSynchronize(void);
cudaError_t cudaThreadExit(void);

/* These tune a GPU. Their values are kept, and have no other effect. */
cudaError_t cudaSetDeviceFlags(unsigned int flags);
cudaError_t cudaGetDeviceFlags(unsigned int *flags);
cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value);
cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit);
cudaError_t cudaThreadSetLimit(enum cudaLimit limit, size_t value);
cudaError_t cudaThreadGetLimit(size_t *value, enum cudaLimit limit);
cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache config);
cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *config);
cudaError_t cudaThreadSetCacheConfig(enum cudaFuncCache config);
cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config);
cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *config);
cudaError_t cudaCtxResetPersistingL2Cache(void);

/* --- Allocation ---------------------------------------------------------- */

cudaError_t cudaMalloc(void **ptr, size_t size);
cudaError_t cudaMallocAsync(void **ptr, size_t size, cudaStream_t stream);
cudaError_t
cudaMallocManaged(void **ptr, size_t size,
                  unsigned int flags WEFT_CUDA_OR(cudaMemAttachGlobal));
cudaError_t cudaMallocPitch(void **ptr, size_t *pitch, size_t width,
                            size_t height);
cudaError_t cudaMalloc3D(struct cudaPitchedPtr *ptr, struct cudaExtent extent);
cudaError_t cudaFree(void *ptr);
cudaError_t cudaFreeAsync(void *ptr, cudaStream_t stream);
cudaError_t cudaMallocHost(void **ptr, size_t size);
cudaError_t cudaHostAlloc(void **ptr, size_t size, unsigned int flags);
cudaError_t cudaFreeHost(void *ptr);
cudaError_t cudaHostRegister(void *ptr, size_t size, unsigned int flags);
cudaError_t cudaHostUnregister(void *ptr);
cudaError_t cudaHostGetDevicePointer(void **devicePtr, void *hostPtr,
                                     unsigned int flags);
cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes,
                                     const void *ptr);
cudaError_t cudaMemGetInfo(size_t *free, size_t *total);
cudaError_t cudaGetSymbolAddress(void **ptr, const void *symbol);
cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol);

cudaError_t cudaMallocFromPoolAsync(void **ptr, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream);
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device);
cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device);
cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool);
cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool,
                              const struct cudaMemPoolProps *props);
cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool);
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes);
cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool,
                                    enum cudaMemPoolAttr attr, void *value);
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool,
                                    enum cudaMemPoolAttr attr, void *value);

/* There is one memory, so these hints have nothing to move. */
cudaError_t cudaMemAdvise(const void *ptr, size_t count,
                          enum cudaMemoryAdvise advice, int device)
    WEFT_CUDA_OWN_SYMBOL(cudaMemAdvise);
cudaError_t cudaMemPrefetchAsync(const void *ptr, size_t count, int device,
                                 cudaStream_t stream WEFT_CUDA_OR(0))
    WEFT_CUDA_OWN_SYMBOL(cudaMemPrefetchAsync);
cudaError_t
cudaStreamAttachMemAsync(cudaStream_t stream, void *ptr,
                         size_t length WEFT_CUDA_OR(0),
                         unsigned int flags WEFT_CUDA_OR(cudaMemAttachSingle));

/* --- Copies and sets ----------------------------------------------------- */

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count,
                       enum cudaMemcpyKind kind);
cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count,
                            enum cudaMemcpyKind kind,
                            cudaStream_t stream WEFT_CUDA_OR(0));
cudaError_t cudaMemcpyPeer(void *dst, int dstDevice, const void *src,
                           int srcDevice, size_t count);
cudaError_t cudaMemcpyPeerAsync(void *dst, int dstDevice, const void *src,
                                int srcDevice, size_t count,
                                cudaStream_t stream WEFT_CUDA_OR(0));
cudaError_t cudaMemcpy2D(void *dst, size_t dpitch, const void *src,
                         size_t spitch, size_t width, size_t height,
                         enum cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src,
                              size_t spitch, size_t width, size_t height,
                              enum cudaMemcpyKind kind,
                              cudaStream_t stream WEFT_CUDA_OR(0));
cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *params);
cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *params,
                              cudaStream_t stream WEFT_CUDA_OR(0));
cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *src,
                               size_t count, size_t offset WEFT_CUDA_OR(0),
                               enum cudaMemcpyKind kind
                                   WEFT_CUDA_OR(cudaMemcpyHostToDevice));
cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *src,
                                    size_t count, size_t offset,
                                    enum cudaMemcpyKind kind,
                                    cudaStream_t stream WEFT_CUDA_OR(0));
cudaError_t cudaMemcpyFromSymbol(
    void *dst, const void *symbol, size_t count, size_t offset WEFT_CUDA_OR(0),
    enum cudaMemcpyKind kind WEFT_CUDA_OR(cudaMemcpyDeviceToHost));
cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const void *symbol,
                                      size_t count, size_t offset,
                                      enum cudaMemcpyKind kind,
                                      cudaStream_t stream WEFT_CUDA_OR(0));
cudaError_t cudaMemset(void *ptr, int value, size_t count);
cudaError_t cudaMemsetAsync(void *ptr, int value, size_t count,
                            cudaStream_t stream WEFT_CUDA_OR(0));
cudaError_t cudaMemset2D(void *ptr, size_t pitch, int value, size_t width,
                         size_t height);
cudaError_t cudaMemset2DAsync(void *ptr, size_t pitch, int value, size_t width,
                              size_t height,
                              cudaStream_t stream WEFT_CUDA_OR(0));
cudaError_t cudaMemset3D(struct cudaPitchedPtr ptr, int value,
                         struct cudaExtent extent);
cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr ptr, int value,
                              struct cudaExtent extent,
                              cudaStream_t stream WEFT_CUDA_OR(0));

/* --- Streams and events -------------------------------------------------- */

cudaError_t cudaStreamCreate(cudaStream_t *stream);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned int flags);
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream,
                                         unsigned int flags, int priority);
cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest);
cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned int *flags);
cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority);
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attr,
                                   const cudaStreamAttrValue *value);
cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID attr,
                                   cudaStreamAttrValue *value);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamQuery(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event,
                                unsigned int flags WEFT_CUDA_OR(0));
cudaError_t cudaStreamAddCallback(cudaStream_t stream,
                                  cudaStreamCallback_t callback, void *userData,
                                  unsigned int flags);
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn,
                               void *userData);

cudaError_t cudaEventCreate(cudaEvent_t *event);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned int flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event,
                            cudaStream_t stream WEFT_CUDA_OR(0));
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event,
                                     cudaStream_t stream WEFT_CUDA_OR(0),
                                     unsigned int flags WEFT_CUDA_OR(0));
cudaError_t cudaEventQuery(cudaEvent_t event);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end);

/* --- Between processes --------------------------------------------------- */

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t *handle, void *ptr);
cudaError_t cudaIpcOpenMemHandle(void **ptr, cudaIpcMemHandle_t handle,
                                 unsigned int flags);
cudaError_t cudaIpcCloseMemHandle(void *ptr);
cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t *handle,
                                  cudaEvent_t event);
cudaError_t cudaIpcOpenEventHandle(cudaEvent_t *event,
                                   cudaIpcEventHandle_t handle);

/* --- Kernels ------------------------------------------------------------- */

cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim,
                             void **args, size_t sharedMem,
                             cudaStream_t stream);
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config,
                                const void *func, void **args);
cudaError_t cudaLaunchCooperativeKernel(const void *func, dim3 gridDim,
                                        dim3 blockDim, void **args,
                                        size_t sharedMem, cudaStream_t stream);
cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes,
                                  const void *func)
    WEFT_CUDA_OWN_SYMBOL(cudaFuncGetAttributes);
cudaError_t cudaFuncSetAttribute(const void *func, enum cudaFuncAttribute attr,
                                 int value);
cudaError_t cudaFuncSetCacheConfig(const void *func, enum cudaFuncCache config);
cudaError_t cudaFuncSetSharedMemConfig(const void *func,
                                       enum cudaSharedMemConfig config);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks,
                                                          const void *func,
                                                          int blockSize,
                                                          size_t sharedMem);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *blocks, const void *func, int blockSize, size_t sharedMem,
    unsigned int flags);

#include "weft_cuda/graph_api.h"
#include "weft_cuda/texture_api.h"

/* --- Subgrid schedules, as in weft/weft.h -------------------------------- */

cudaError_t cudaSubgridScheduleCreate(cudaSubgridSchedule_t *schedule);
cudaError_t cudaSubgridScheduleDestroy(cudaSubgridSchedule_t schedule);
cudaError_t cudaSubgridScheduleSetPolicy(cudaSubgridSchedule_t schedule,
                                         cudaSubgridPolicy policy);
/* Freezes the schedule, for cudaGraphLaunch. */
cudaError_t cudaSubgridScheduleInstantiate(cudaGraphExec_t *exec,
                                           cudaSubgridSchedule_t schedule);
cudaError_t cudaSubgridWorkerGridCreate(cudaSubgridWorkerGrid_t *workerGrid,
                                        cudaSubgridSchedule_t schedule,
                                        const cudaSubgridWorkerGridDesc *desc);
/* Kernels read the data through cudaSubgridWorksetData(). */
cudaError_t cudaSubgridWorksetCreate(cudaSubgridWorkset_t *workset,
                                     cudaSubgridWorkerGrid_t workerGrid,
                                     const void *userData, size_t size);
/* The blocks from `start` up to, but not including, `end`. */
cudaError_t cudaSubgridCreate(cudaSubgrid_t *subgrid,
                              cudaSubgridWorkset_t workset,
                              const cudaSubgrid_t *dependencies, size_t count,
                              struct cudaPos start, dim3 end);
cudaError_t cudaSubgridCreate_v2(cudaSubgrid_t *subgrid,
                                 cudaSubgridWorkset_t workset,
                                 const cudaSubgrid_t *dependencies,
                                 const cudaSubgridDependencyType *types,
                                 size_t count, struct cudaPos start, dim3 end);

/* --- What compiled code calls -------------------------------------------- */

/* The two halves of a `<<<>>>`. */
void weft_cuda_push_configuration(unsigned int blockX, unsigned int blockY,
                                  unsigned int blockZ, dim3 gridDim,
                                  size_t sharedMem, cudaStream_t stream);
cudaError_t __cudaPopCallConfiguration(dim3 *gridDim, dim3 *blockDim,
                                       size_t *sharedMem, cudaStream_t *stream);
/* Clang ends a `<<<>>>` with the function of this very name. */
#pragma push_macro("cudaLaunchKernel")
#undef cudaLaunchKernel
cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim,
                             void **args, size_t sharedMem,
                             cudaStream_t stream);
#pragma pop_macro("cudaLaunchKernel")

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#undef WEFT_CUDA_OR
#undef WEFT_CUDA_OWN_SYMBOL

#endif /* WEFT_CUDA_RUNTIME_API_H */
