/* The driver API's header. Weft has only the runtime API, but many programs
 * include this and use nothing of it, or only its name for success.
 *
 * From CCCL 3.1 on, Thrust and CUB include wrappers of the driver that they do
 * not call. So what those name is declared, and only a call is an error. The
 * values and layouts are not NVIDIA's, since they never reach a driver. */

#ifndef WEFT_CUDA_CUDA_H
#define WEFT_CUDA_CUDA_H

#include "weft_cuda/unsupported.h"
#include <stdint.h>
#include <stdlib.h>

#pragma GCC system_header

#define CUDA_VERSION 12000
#define CUDAAPI
#define WEFT_CUDA_FEATURE "the driver API"

typedef enum cudaError_enum {
  CUDA_SUCCESS = 0,
  CUDA_ERROR_INVALID_VALUE
} CUresult;

WEFT_CUDA_NO_TYPE(CUmodule)
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUfunc_st *CUfunction;
typedef struct CUkern_st *CUkernel;
typedef struct CUlib_st *CUlibrary;
typedef struct CUmemPoolHandle_st *CUmemoryPool;
typedef cudaStream_t CUstream;
typedef cudaEvent_t CUevent;
typedef cudaGraph_t CUgraph;
typedef cudaGraphNode_t CUgraphNode;
typedef cudaHostFn_t CUhostFn;
typedef void (*CUstreamCallback)(CUstream, CUresult, void *);

typedef struct CUDA_KERNEL_NODE_PARAMS_st CUDA_KERNEL_NODE_PARAMS;
typedef union CUlaunchAttributeValue_union CUkernelNodeAttrValue;
typedef struct CUlaunchConfig_st CUlaunchConfig;
typedef struct CUmemAccessDesc_st CUmemAccessDesc;
typedef struct CUmemPoolProps_st CUmemPoolProps;
typedef struct CUmemLocation_st {
  int type, id;
} CUmemLocation;
typedef struct CUtensorMap_st {
  uint64_t opaque[16];
} CUtensorMap;

typedef int CUdevice_attribute, CUfunction_attribute, CUjit_option,
    CUkernelNodeAttrID, CUlibraryOption, CUmemAccess_flags, CUmemorytype,
    CUmemPool_attribute, CUpointer_attribute, CUstreamCaptureStatus,
    CUtensorMapDataType, CUtensorMapFloatOOBfill, CUtensorMapInterleave,
    CUtensorMapL2promotion, CUtensorMapSwizzle;
enum {
  CU_EVENT_WAIT_DEFAULT,
  CU_GET_PROC_ADDRESS_DEFAULT,
  CU_GET_PROC_ADDRESS_SUCCESS,
  CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT,
  CU_MEMORYTYPE_DEVICE,
  CU_MEMORYTYPE_HOST,
  CU_MEM_ACCESS_FLAGS_PROT_READ,
  CU_MEM_LOCATION_TYPE_DEVICE,
  CU_POINTER_ATTRIBUTE_CONTEXT,
  CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
  CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
  CU_POINTER_ATTRIBUTE_HOST_POINTER,
  CU_POINTER_ATTRIBUTE_IS_MANAGED,
  CU_POINTER_ATTRIBUTE_MAPPED,
  CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
  CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE,
  CU_STREAM_CAPTURE_STATUS_ACTIVE,
  CU_TENSOR_MAP_DATA_TYPE_BFLOAT16,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT16,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT32,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT64,
  CU_TENSOR_MAP_DATA_TYPE_INT32,
  CU_TENSOR_MAP_DATA_TYPE_INT64,
  CU_TENSOR_MAP_DATA_TYPE_TFLOAT32,
  CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ,
  CU_TENSOR_MAP_DATA_TYPE_UINT16,
  CU_TENSOR_MAP_DATA_TYPE_UINT32,
  CU_TENSOR_MAP_DATA_TYPE_UINT64,
  CU_TENSOR_MAP_DATA_TYPE_UINT8
};

#ifdef __cplusplus
/* CCCL opens the driver's library itself, and would hand it Weft's streams. It
 * makes one of these for each function that it looks up. */
struct CUdriverProcAddressQueryResult {
  CUdriverProcAddressQueryResult()
      __attribute__((error("Weft does not support the driver API, which CCCL's "
                           "streams, events, devices and memory pools call")));
  operator int() const;
};
#endif

/* A program may name such a function's type. */
#if defined(__clang__) && defined(__cplusplus)
extern "C++" struct __weft_argument {
  template <class... _Tp> __weft_argument(_Tp...);
};
/* A condition on an argument is tested only at a call. Otherwise Clang would
 * report the call without its line. */
#define WEFT_CUDA_NO_CALL(name)                                                \
  extern "C++" CUresult name(__weft_argument __first = {}, ...)                \
      __attribute__((diagnose_if(sizeof __first,                               \
                                 "Weft does not support " WEFT_CUDA_FEATURE,   \
                                 "error")));
#elif defined(__cplusplus)
#define WEFT_CUDA_NO_CALL(name) CUresult name(...) WEFT_CUDA_IF_EMITTED;
#else
#define WEFT_CUDA_NO_CALL(name) WEFT_CUDA_NO_FUNCTION(name)
#endif
WEFT_CUDA_NO_CALL(cuCtxCreate)
WEFT_CUDA_NO_CALL(cuCtxGetCurrent)
WEFT_CUDA_NO_CALL(cuCtxGetDevice)
WEFT_CUDA_NO_CALL(cuCtxPopCurrent)
WEFT_CUDA_NO_CALL(cuCtxPushCurrent)
WEFT_CUDA_NO_CALL(cuCtxSynchronize)
WEFT_CUDA_NO_CALL(cuDeviceCanAccessPeer)
WEFT_CUDA_NO_CALL(cuDeviceGet)
WEFT_CUDA_NO_CALL(cuDeviceGetAttribute)
WEFT_CUDA_NO_CALL(cuDeviceGetCount)
WEFT_CUDA_NO_CALL(cuDeviceGetDefaultMemPool)
WEFT_CUDA_NO_CALL(cuDeviceGetName)
WEFT_CUDA_NO_CALL(cuDevicePrimaryCtxGetState)
WEFT_CUDA_NO_CALL(cuDevicePrimaryCtxRelease)
WEFT_CUDA_NO_CALL(cuDevicePrimaryCtxRetain)
WEFT_CUDA_NO_CALL(cuDeviceTotalMem)
WEFT_CUDA_NO_CALL(cuDriverGetVersion)
WEFT_CUDA_NO_CALL(cuEventCreate)
WEFT_CUDA_NO_CALL(cuEventDestroy)
WEFT_CUDA_NO_CALL(cuEventElapsedTime)
WEFT_CUDA_NO_CALL(cuEventQuery)
WEFT_CUDA_NO_CALL(cuEventRecord)
WEFT_CUDA_NO_CALL(cuEventSynchronize)
WEFT_CUDA_NO_CALL(cuFuncGetAttribute)
WEFT_CUDA_NO_CALL(cuFuncSetAttribute)
WEFT_CUDA_NO_CALL(cuGetErrorName)
WEFT_CUDA_NO_CALL(cuGetErrorString)
WEFT_CUDA_NO_CALL(cuGetProcAddress)
WEFT_CUDA_NO_CALL(cuGraphAddKernelNode)
WEFT_CUDA_NO_CALL(cuGraphKernelNodeSetAttribute)
WEFT_CUDA_NO_CALL(cuInit)
WEFT_CUDA_NO_CALL(cuKernelGetAttribute)
WEFT_CUDA_NO_CALL(cuKernelGetFunction)
WEFT_CUDA_NO_CALL(cuLaunchHostFunc)
WEFT_CUDA_NO_CALL(cuLaunchKernel)
WEFT_CUDA_NO_CALL(cuLaunchKernelEx)
WEFT_CUDA_NO_CALL(cuLibraryGetGlobal)
WEFT_CUDA_NO_CALL(cuLibraryGetKernel)
WEFT_CUDA_NO_CALL(cuLibraryGetManaged)
WEFT_CUDA_NO_CALL(cuLibraryLoadData)
WEFT_CUDA_NO_CALL(cuLibraryUnload)
WEFT_CUDA_NO_CALL(cuMemAlloc)
WEFT_CUDA_NO_CALL(cuMemAllocFromPoolAsync)
WEFT_CUDA_NO_CALL(cuMemAllocHost)
WEFT_CUDA_NO_CALL(cuMemAllocManaged)
WEFT_CUDA_NO_CALL(cuMemCreate)
WEFT_CUDA_NO_CALL(cuMemFree)
WEFT_CUDA_NO_CALL(cuMemFreeAsync)
WEFT_CUDA_NO_CALL(cuMemFreeHost)
WEFT_CUDA_NO_CALL(cuMemGetInfo)
WEFT_CUDA_NO_CALL(cuMemPoolCreate)
WEFT_CUDA_NO_CALL(cuMemPoolDestroy)
WEFT_CUDA_NO_CALL(cuMemPoolGetAccess)
WEFT_CUDA_NO_CALL(cuMemPoolGetAttribute)
WEFT_CUDA_NO_CALL(cuMemPoolSetAccess)
WEFT_CUDA_NO_CALL(cuMemPoolSetAttribute)
WEFT_CUDA_NO_CALL(cuMemPoolTrimTo)
WEFT_CUDA_NO_CALL(cuMemcpyAsync)
WEFT_CUDA_NO_CALL(cuMemsetD16Async)
WEFT_CUDA_NO_CALL(cuMemsetD32Async)
WEFT_CUDA_NO_CALL(cuMemsetD8Async)
WEFT_CUDA_NO_CALL(cuModuleLoad)
WEFT_CUDA_NO_CALL(cuModuleLoadData)
WEFT_CUDA_NO_CALL(cuPointerGetAttribute)
WEFT_CUDA_NO_CALL(cuPointerGetAttributes)
WEFT_CUDA_NO_CALL(cuStreamAddCallback)
WEFT_CUDA_NO_CALL(cuStreamCreateWithPriority)
WEFT_CUDA_NO_CALL(cuStreamDestroy)
WEFT_CUDA_NO_CALL(cuStreamGetCtx)
WEFT_CUDA_NO_CALL(cuStreamGetId)
WEFT_CUDA_NO_CALL(cuStreamGetPriority)
WEFT_CUDA_NO_CALL(cuStreamIsCapturing)
WEFT_CUDA_NO_CALL(cuStreamQuery)
WEFT_CUDA_NO_CALL(cuStreamSynchronize)
WEFT_CUDA_NO_CALL(cuStreamWaitEvent)
WEFT_CUDA_NO_CALL(cuTensorMapEncodeTiled)
#undef WEFT_CUDA_NO_CALL
#undef WEFT_CUDA_FEATURE

#endif /* WEFT_CUDA_CUDA_H */
