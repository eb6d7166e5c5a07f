/* The driver API's header. Weft has only the runtime API, but many programs
 * include this and use nothing of it, or only its name for success. */

#ifndef WEFT_CUDA_CUDA_H
#define WEFT_CUDA_CUDA_H

#include "weft_cuda/unsupported.h"
#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 12000

typedef enum cudaError_enum { CUDA_SUCCESS = 0 } CUresult;

/* Every use of the driver API needs one of these. */
#define WEFT_CUDA_FEATURE "the driver API"
WEFT_CUDA_NO_FUNCTION(cuInit)
WEFT_CUDA_NO_FUNCTION(cuDriverGetVersion)
WEFT_CUDA_NO_FUNCTION(cuGetErrorName)
WEFT_CUDA_NO_FUNCTION(cuGetErrorString)
WEFT_CUDA_NO_FUNCTION(cuDeviceGet)
WEFT_CUDA_NO_FUNCTION(cuDeviceGetCount)
WEFT_CUDA_NO_FUNCTION(cuDeviceGetAttribute)
WEFT_CUDA_NO_FUNCTION(cuCtxCreate)
WEFT_CUDA_NO_FUNCTION(cuCtxGetCurrent)
WEFT_CUDA_NO_FUNCTION(cuCtxSynchronize)
WEFT_CUDA_NO_FUNCTION(cuModuleLoad)
WEFT_CUDA_NO_FUNCTION(cuModuleLoadData)
WEFT_CUDA_NO_FUNCTION(cuLaunchKernel)
WEFT_CUDA_NO_FUNCTION(cuMemAlloc)
WEFT_CUDA_NO_FUNCTION(cuMemCreate)
WEFT_CUDA_NO_FUNCTION(cuMemGetInfo)
WEFT_CUDA_NO_TYPE(CUmodule)
WEFT_CUDA_NO_TYPE(CUdeviceptr)
#undef WEFT_CUDA_FEATURE

#endif /* WEFT_CUDA_CUDA_H */
