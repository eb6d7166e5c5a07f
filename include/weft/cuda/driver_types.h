/* The types and constants of CUDA's runtime API. Constants have CUDA's values,
 * but structs do not have its layout. */

#ifndef WEFT_CUDA_DRIVER_TYPES_H
#define WEFT_CUDA_DRIVER_TYPES_H

#include "texture_types.h"
#include "vector_types.h"
#include <limits.h>
#include <stddef.h>

/* Programs test for this name before they use cudaError_t. */
#define __DRIVER_TYPES_H__

#define WEFT_CUDA_FOR_EACH_ERROR(X)                                            \
  X(cudaSuccess, 0, "no error")                                                \
  X(cudaErrorInvalidValue, 1, "invalid argument")                              \
  X(cudaErrorMemoryAllocation, 2, "out of memory")                             \
  X(cudaErrorInitializationError, 3, "initialization error")                   \
  X(cudaErrorCudartUnloading, 4, "driver shutting down")                       \
  X(cudaErrorInvalidConfiguration, 9, "invalid configuration argument")        \
  X(cudaErrorInvalidPitchValue, 12, "invalid pitch argument")                  \
  X(cudaErrorInvalidSymbol, 13, "invalid device symbol")                       \
  X(cudaErrorInvalidHostPointer, 16, "invalid host pointer")                   \
  X(cudaErrorInvalidDevicePointer, 17, "invalid device pointer")               \
  X(cudaErrorInvalidTexture, 18, "invalid texture reference")                  \
  X(cudaErrorInvalidChannelDescriptor, 20, "invalid channel descriptor")       \
  X(cudaErrorInvalidMemcpyDirection, 21, "invalid copy direction for memcpy")  \
  X(cudaErrorInvalidFilterSetting, 26, "integers cannot be filtered")          \
  X(cudaErrorInvalidNormSetting, 27, "32-bit integers cannot be normalized")   \
  X(cudaErrorInsufficientDriver, 35, "the driver is too old")                  \
  X(cudaErrorDevicesUnavailable, 46, "the devices are busy or unavailable")    \
  X(cudaErrorMissingConfiguration, 52, "the launch is not configured")         \
  X(cudaErrorInvalidDeviceFunction, 98, "invalid device function")             \
  X(cudaErrorNoDevice, 100, "no CUDA-capable device is detected")              \
  X(cudaErrorInvalidDevice, 101, "invalid device ordinal")                     \
  X(cudaErrorDeviceUninitialized, 201, "invalid device context")               \
  X(cudaErrorMapBufferObjectFailed, 205, "mapping of buffer object failed")    \
  X(cudaErrorNoKernelImageForDevice, 209, "no kernel image suits the device")  \
  X(cudaErrorUnsupportedLimit, 215, "limit is not supported")                  \
  X(cudaErrorPeerAccessUnsupported, 217, "peer access is not supported")       \
  X(cudaErrorOperatingSystem, 304, "a call of the operating system failed")    \
  X(cudaErrorInvalidResourceHandle, 400, "invalid resource handle")            \
  X(cudaErrorIllegalState, 401, "the operation does not suit this state")      \
  X(cudaErrorNotReady, 600, "device not ready")                                \
  X(cudaErrorIllegalAddress, 700, "an illegal memory access was encountered")  \
  X(cudaErrorLaunchOutOfResources, 701,                                        \
    "too many resources requested for launch")                                 \
  X(cudaErrorLaunchTimeout, 702, "the launch timed out")                       \
  X(cudaErrorPeerAccessAlreadyEnabled, 704, "peer access is already enabled")  \
  X(cudaErrorSetOnActiveProcess, 708, "the device is already active")          \
  X(cudaErrorAssert, 710, "device-side assert triggered")                      \
  X(cudaErrorHostMemoryAlreadyRegistered, 712,                                 \
    "the memory is already registered")                                        \
  X(cudaErrorHostMemoryNotRegistered, 713, "the memory is not registered")     \
  X(cudaErrorLaunchFailure, 719, "unspecified launch failure")                 \
  X(cudaErrorCooperativeLaunchTooLarge, 720,                                   \
    "too many blocks in cooperative launch")                                   \
  X(cudaErrorNotPermitted, 800, "operation not permitted")                     \
  X(cudaErrorNotSupported, 801, "operation not supported")                     \
  X(cudaErrorStreamCaptureUnsupported, 900,                                    \
    "operation not permitted when stream is capturing")                        \
  X(cudaErrorStreamCaptureInvalidated, 901,                                    \
    "an earlier error has spoiled the capture")                                \
  X(cudaErrorStreamCaptureMerge, 902, "two captures would merge")              \
  X(cudaErrorStreamCaptureUnmatched, 903,                                      \
    "the capture did not begin in this stream")                                \
  X(cudaErrorStreamCaptureUnjoined, 904,                                       \
    "a stream of the capture has not rejoined the first")                      \
  X(cudaErrorStreamCaptureIsolation, 905,                                      \
    "captured work would depend on work outside the capture")                  \
  X(cudaErrorStreamCaptureImplicit, 906,                                       \
    "the legacy stream would depend on a capture")                             \
  X(cudaErrorCapturedEvent, 907, "the event was last recorded in a capture")   \
  X(cudaErrorStreamCaptureWrongThread, 908,                                    \
    "the capture began in another thread")                                     \
  X(cudaErrorGraphExecUpdateFailure, 910,                                      \
    "the executable graph cannot take this update")                            \
  X(cudaErrorUnknown, 999, "unknown error")

typedef enum cudaError {
#define WEFT_CUDA_ENUMERATOR(name, value, text) name = value,
  WEFT_CUDA_FOR_EACH_ERROR(WEFT_CUDA_ENUMERATOR)
#undef WEFT_CUDA_ENUMERATOR

  /* Weft never gives these, but programs list them in their switches. */
  cudaErrorProfilerDisabled = 5,
  cudaErrorProfilerNotInitialized = 6,
  cudaErrorProfilerAlreadyStarted = 7,
  cudaErrorProfilerAlreadyStopped = 8,
  cudaErrorInvalidTextureBinding = 19,
  cudaErrorAddressOfConstant = 22,
  cudaErrorTextureFetchFailed = 23,
  cudaErrorTextureNotBound = 24,
  cudaErrorSynchronizationError = 25,
  cudaErrorMixedDeviceExecution = 28,
  cudaErrorNotYetImplemented = 31,
  cudaErrorMemoryValueTooLarge = 32,
  cudaErrorInvalidSurface = 37,
  cudaErrorDuplicateVariableName = 43,
  cudaErrorDuplicateTextureName = 44,
  cudaErrorDuplicateSurfaceName = 45,
  cudaErrorIncompatibleDriverContext = 49,
  cudaErrorPriorLaunchFailure = 53,
  cudaErrorLaunchMaxDepthExceeded = 65,
  cudaErrorLaunchFileScopedTex = 66,
  cudaErrorLaunchFileScopedSurf = 67,
  cudaErrorSyncDepthExceeded = 68,
  cudaErrorLaunchPendingCountExceeded = 69,
  cudaErrorStartupFailure = 127,
  cudaErrorInvalidKernelImage = 200,
  cudaErrorUnmapBufferObjectFailed = 206,
  cudaErrorAlreadyMapped = 208,
  cudaErrorECCUncorrectable = 214,
  cudaErrorDeviceAlreadyInUse = 216,
  cudaErrorInvalidPtx = 218,
  cudaErrorInvalidGraphicsContext = 219,
  cudaErrorNvlinkUncorrectable = 220,
  cudaErrorJitCompilerNotFound = 221,
  cudaErrorSharedObjectSymbolNotFound = 302,
  cudaErrorSharedObjectInitFailed = 303,
  cudaErrorSymbolNotFound = 500,
  cudaErrorPeerAccessNotEnabled = 705,
  cudaErrorTooManyPeers = 711,
  cudaErrorHardwareStackError = 714,
  cudaErrorIllegalInstruction = 715,
  cudaErrorMisalignedAddress = 716,
  cudaErrorInvalidAddressSpace = 717,
  cudaErrorInvalidPc = 718,
  cudaErrorApiFailureBase = 10000
} cudaError_t;

/* --- Handles ------------------------------------------------------------- */

typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef struct CUgraph_st *cudaGraph_t;
typedef struct CUgraphNode_st *cudaGraphNode_t;
typedef struct CUgraphExec_st *cudaGraphExec_t;

#define CUDA_IPC_HANDLE_SIZE 64
typedef struct cudaIpcMemHandle_st {
  char reserved[CUDA_IPC_HANDLE_SIZE];
} cudaIpcMemHandle_t;
typedef struct cudaIpcEventHandle_st {
  char reserved[CUDA_IPC_HANDLE_SIZE];
} cudaIpcEventHandle_t;

#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)

typedef void (*cudaHostFn_t)(void *userData);
typedef void (*cudaStreamCallback_t)(cudaStream_t stream, cudaError_t status,
                                     void *userData);

/* --- Flags --------------------------------------------------------------- */

#define cudaStreamDefault 0
#define cudaStreamNonBlocking 1
#define cudaEventDefault 0
#define cudaEventBlockingSync 1
#define cudaEventDisableTiming 2
#define cudaEventInterprocess 4
#define cudaEventRecordDefault 0
#define cudaEventRecordExternal 1
#define cudaEventWaitDefault 0
#define cudaEventWaitExternal 1
#define cudaHostAllocDefault 0
#define cudaHostAllocPortable 1
#define cudaHostAllocMapped 2
#define cudaHostAllocWriteCombined 4
#define cudaHostRegisterDefault 0
#define cudaHostRegisterPortable 1
#define cudaHostRegisterMapped 2
#define cudaHostRegisterReadOnly 8
#define cudaMemAttachGlobal 1
#define cudaMemAttachHost 2
#define cudaMemAttachSingle 4
#define cudaDeviceScheduleAuto 0
#define cudaDeviceScheduleSpin 1
#define cudaDeviceScheduleYield 2
#define cudaDeviceScheduleBlockingSync 4
#define cudaDeviceBlockingSync 4
#define cudaDeviceScheduleMask 7
#define cudaDeviceMapHost 8
#define cudaDeviceLmemResizeToMax 16
#define cudaIpcMemLazyEnablePeerAccess 1
#define cudaOccupancyDefault 0
#define cudaOccupancyDisableCachingOverride 1
#define cudaCpuDeviceId (-1)
#define cudaInvalidDeviceId (-2)

enum cudaStreamCaptureMode {
  cudaStreamCaptureModeGlobal,
  cudaStreamCaptureModeThreadLocal,
  cudaStreamCaptureModeRelaxed
};

enum cudaStreamCaptureStatus {
  cudaStreamCaptureStatusNone,
  cudaStreamCaptureStatusActive,
  cudaStreamCaptureStatusInvalidated
};

enum cudaGraphInstantiateFlags {
  cudaGraphInstantiateFlagAutoFreeOnLaunch = 1,
  cudaGraphInstantiateFlagUseNodePriority = 8
};

/* --- Memory -------------------------------------------------------------- */

enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};

enum cudaMemoryType {
  cudaMemoryTypeUnregistered,
  cudaMemoryTypeHost,
  cudaMemoryTypeDevice,
  cudaMemoryTypeManaged
};

enum cudaMemoryAdvise {
  cudaMemAdviseSetReadMostly = 1,
  cudaMemAdviseUnsetReadMostly,
  cudaMemAdviseSetPreferredLocation,
  cudaMemAdviseUnsetPreferredLocation,
  cudaMemAdviseSetAccessedBy,
  cudaMemAdviseUnsetAccessedBy
};

struct cudaPointerAttributes {
  enum cudaMemoryType type;
  int device;
  void *devicePointer;
  void *hostPointer;
};

struct cudaPitchedPtr {
  void *ptr;
  size_t pitch, xsize, ysize;
};

struct cudaExtent {
  size_t width, height, depth;
};

struct cudaPos {
  size_t x, y, z;
};

struct cudaMemcpy3DParms {
  struct cudaArray *srcArray;
  struct cudaPos srcPos;
  struct cudaPitchedPtr srcPtr;
  struct cudaArray *dstArray;
  struct cudaPos dstPos;
  struct cudaPitchedPtr dstPtr;
  struct cudaExtent extent;
  enum cudaMemcpyKind kind;
};

/* --- Kernels ------------------------------------------------------------- */

enum cudaFuncCache {
  cudaFuncCachePreferNone,
  cudaFuncCachePreferShared,
  cudaFuncCachePreferL1,
  cudaFuncCachePreferEqual
};

enum cudaSharedMemConfig {
  cudaSharedMemBankSizeDefault,
  cudaSharedMemBankSizeFourByte,
  cudaSharedMemBankSizeEightByte
};

enum cudaSharedCarveout {
  cudaSharedmemCarveoutDefault = -1,
  cudaSharedmemCarveoutMaxL1 = 0,
  cudaSharedmemCarveoutMaxShared = 100
};

enum cudaFuncAttribute {
  cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
  cudaFuncAttributePreferredSharedMemoryCarveout = 9,
  cudaFuncAttributeNonPortableClusterSizeAllowed = 14
};

struct cudaFuncAttributes {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA;
  int maxDynamicSharedSizeBytes, preferredShmemCarveout;
};

struct cudaKernelNodeParams {
  void *func;
  dim3 gridDim, blockDim;
  unsigned int sharedMemBytes;
  void **kernelParams;
  void **extra; /* must be NULL */
};

#include "weft_cuda/graph_types.h"
#include "weft_cuda/launch_types.h"

/* --- Devices ------------------------------------------------------------- */

enum cudaLimit {
  cudaLimitStackSize,
  cudaLimitPrintfFifoSize,
  cudaLimitMallocHeapSize,
  cudaLimitDevRuntimeSyncDepth,
  cudaLimitDevRuntimePendingLaunchCount,
  cudaLimitMaxL2FetchGranularity,
  cudaLimitPersistingL2CacheSize
};

enum cudaComputeMode {
  cudaComputeModeDefault,
  cudaComputeModeExclusive,
  cudaComputeModeProhibited,
  cudaComputeModeExclusiveProcess
};

typedef struct CUuuid_st {
  char bytes[16];
} cudaUUID_t;

struct cudaDeviceProp {
  char name[256];
  cudaUUID_t uuid;
  int major, minor, multiProcessorCount, warpSize;
  int clockRate, memoryClockRate, memoryBusWidth, l2CacheSize;
  size_t totalGlobalMem, totalConstMem, memPitch;
  size_t sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor;
  size_t reservedSharedMemPerBlock;
  int regsPerBlock, regsPerMultiprocessor;
  int maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3];
  int maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor;
  int computeMode, integrated, deviceOverlap, asyncEngineCount;
  int concurrentKernels, streamPrioritiesSupported, kernelExecTimeoutEnabled;
  int canMapHostMemory, unifiedAddressing, managedMemory, hostRegisterSupported;
  int concurrentManagedAccess, pageableMemoryAccess, memoryPoolsSupported;
  int directManagedMemAccessFromHost, hostNativeAtomicSupported;
  int globalL1CacheSupported, localL1CacheSupported;
  int singleToDoublePrecisionPerfRatio, computePreemptionSupported;
  int cooperativeLaunch, cooperativeMultiDeviceLaunch, ipcEventSupported;
  int ECCEnabled, tccDriver, isMultiGpuBoard, multiGpuBoardGroupID;
  int pciBusID, pciDeviceID, pciDomainID, persistingL2CacheMaxSize;
  size_t textureAlignment, texturePitchAlignment, surfaceAlignment;
  int maxTexture1D, maxTexture1DLinear, maxTexture2D[2], maxTexture3D[3];
  int maxTexture1DLayered[2], maxTexture2DLayered[3];
  int maxTexture1DMipmap, maxTexture2DMipmap[2], maxTexture2DLinear[3];
  int maxTexture2DGather[2], maxTextureCubemap, maxTextureCubemapLayered[2];
  int maxSurface1D, maxSurface2D[2], maxSurface3D[3];
  int pageableMemoryAccessUsesHostPageTables, canUseHostPointerForRegisteredMem;
  int accessPolicyMaxWindowSize, clusterLaunch;
};

/* Each attribute, with the field of cudaDeviceProp that holds it. */
#define WEFT_CUDA_FOR_EACH_ATTRIBUTE(X)                                        \
  X(MaxThreadsPerBlock, 1, maxThreadsPerBlock)                                 \
  X(MaxBlockDimX, 2, maxThreadsDim[0])                                         \
  X(MaxBlockDimY, 3, maxThreadsDim[1])                                         \
  X(MaxBlockDimZ, 4, maxThreadsDim[2])                                         \
  X(MaxGridDimX, 5, maxGridSize[0])                                            \
  X(MaxGridDimY, 6, maxGridSize[1])                                            \
  X(MaxGridDimZ, 7, maxGridSize[2])                                            \
  X(MaxSharedMemoryPerBlock, 8, sharedMemPerBlock)                             \
  X(TotalConstantMemory, 9, totalConstMem)                                     \
  X(WarpSize, 10, warpSize)                                                    \
  X(MaxPitch, 11, memPitch)                                                    \
  X(MaxRegistersPerBlock, 12, regsPerBlock)                                    \
  X(ClockRate, 13, clockRate)                                                  \
  X(TextureAlignment, 14, textureAlignment)                                    \
  X(GpuOverlap, 15, deviceOverlap)                                             \
  X(MultiProcessorCount, 16, multiProcessorCount)                              \
  X(KernelExecTimeout, 17, kernelExecTimeoutEnabled)                           \
  X(Integrated, 18, integrated)                                                \
  X(CanMapHostMemory, 19, canMapHostMemory)                                    \
  X(ComputeMode, 20, computeMode)                                              \
  X(MaxTexture1DWidth, 21, maxTexture1D)                                       \
  X(MaxTexture2DWidth, 22, maxTexture2D[0])                                    \
  X(MaxTexture2DHeight, 23, maxTexture2D[1])                                   \
  X(MaxTexture3DWidth, 24, maxTexture3D[0])                                    \
  X(MaxTexture3DHeight, 25, maxTexture3D[1])                                   \
  X(MaxTexture3DDepth, 26, maxTexture3D[2])                                    \
  X(MaxTexture2DLayeredWidth, 27, maxTexture2DLayered[0])                      \
  X(MaxTexture2DLayeredHeight, 28, maxTexture2DLayered[1])                     \
  X(MaxTexture2DLayeredLayers, 29, maxTexture2DLayered[2])                     \
  X(SurfaceAlignment, 30, surfaceAlignment)                                    \
  X(ConcurrentKernels, 31, concurrentKernels)                                  \
  X(EccEnabled, 32, ECCEnabled)                                                \
  X(PciBusId, 33, pciBusID)                                                    \
  X(PciDeviceId, 34, pciDeviceID)                                              \
  X(TccDriver, 35, tccDriver)                                                  \
  X(MemoryClockRate, 36, memoryClockRate)                                      \
  X(GlobalMemoryBusWidth, 37, memoryBusWidth)                                  \
  X(L2CacheSize, 38, l2CacheSize)                                              \
  X(MaxThreadsPerMultiProcessor, 39, maxThreadsPerMultiProcessor)              \
  X(AsyncEngineCount, 40, asyncEngineCount)                                    \
  X(UnifiedAddressing, 41, unifiedAddressing)                                  \
  X(PciDomainId, 50, pciDomainID)                                              \
  X(TexturePitchAlignment, 51, texturePitchAlignment)                          \
  X(MaxTexture1DLinearWidth, 69, maxTexture1DLinear)                           \
  X(MaxTexture2DLinearWidth, 70, maxTexture2DLinear[0])                        \
  X(MaxTexture2DLinearHeight, 71, maxTexture2DLinear[1])                       \
  X(MaxTexture2DLinearPitch, 72, maxTexture2DLinear[2])                        \
  X(ComputeCapabilityMajor, 75, major)                                         \
  X(ComputeCapabilityMinor, 76, minor)                                         \
  X(StreamPrioritiesSupported, 78, streamPrioritiesSupported)                  \
  X(GlobalL1CacheSupported, 79, globalL1CacheSupported)                        \
  X(LocalL1CacheSupported, 80, localL1CacheSupported)                          \
  X(MaxSharedMemoryPerMultiprocessor, 81, sharedMemPerMultiprocessor)          \
  X(MaxRegistersPerMultiprocessor, 82, regsPerMultiprocessor)                  \
  X(ManagedMemory, 83, managedMemory)                                          \
  X(IsMultiGpuBoard, 84, isMultiGpuBoard)                                      \
  X(MultiGpuBoardGroupID, 85, multiGpuBoardGroupID)                            \
  X(HostNativeAtomicSupported, 86, hostNativeAtomicSupported)                  \
  X(SingleToDoublePrecisionPerfRatio, 87, singleToDoublePrecisionPerfRatio)    \
  X(PageableMemoryAccess, 88, pageableMemoryAccess)                            \
  X(ConcurrentManagedAccess, 89, concurrentManagedAccess)                      \
  X(ComputePreemptionSupported, 90, computePreemptionSupported)                \
  X(CanUseHostPointerForRegisteredMem, 91, canUseHostPointerForRegisteredMem)  \
  X(CooperativeLaunch, 95, cooperativeLaunch)                                  \
  X(CooperativeMultiDeviceLaunch, 96, cooperativeMultiDeviceLaunch)            \
  X(MaxSharedMemoryPerBlockOptin, 97, sharedMemPerBlockOptin)                  \
  X(HostRegisterSupported, 99, hostRegisterSupported)                          \
  X(PageableMemoryAccessUsesHostPageTables, 100,                               \
    pageableMemoryAccessUsesHostPageTables)                                    \
  X(DirectManagedMemAccessFromHost, 101, directManagedMemAccessFromHost)       \
  X(MaxBlocksPerMultiprocessor, 106, maxBlocksPerMultiProcessor)               \
  X(MaxPersistingL2CacheSize, 108, persistingL2CacheMaxSize)                   \
  X(MaxAccessPolicyWindowSize, 109, accessPolicyMaxWindowSize)                 \
  X(ReservedSharedMemoryPerBlock, 111, reservedSharedMemPerBlock)              \
  X(MemoryPoolsSupported, 115, memoryPoolsSupported)                           \
  X(IpcEventSupport, 125, ipcEventSupported)                                   \
  X(ClusterLaunch, 120, clusterLaunch)

enum cudaDeviceAttr {
#define WEFT_CUDA_ENUMERATOR(name, value, field) cudaDevAttr##name = value,
  WEFT_CUDA_FOR_EACH_ATTRIBUTE(WEFT_CUDA_ENUMERATOR)
#undef WEFT_CUDA_ENUMERATOR
};

/* --- Subgrid schedules --------------------------------------------------- */

typedef struct weft_schedule *cudaSubgridSchedule_t;
typedef struct weft_worker_grid *cudaSubgridWorkerGrid_t;
typedef struct weft_workset *cudaSubgridWorkset_t;
typedef struct weft_subgrid *cudaSubgrid_t;
typedef struct cudaKernelNodeParams cudaSubgridWorkerGridDesc;

typedef enum cudaSubgridDependencyType {
  cudaSubgridDependencyComplete,
  cudaSubgridDependencyStarted
} cudaSubgridDependencyType;

typedef enum cudaSubgridPolicy {
  cudaSubgridPolicyAppendOrder,
  cudaSubgridPolicyLocality
} cudaSubgridPolicy;

#endif /* WEFT_CUDA_DRIVER_TYPES_H */
