/* cuSOLVER. Weft lacks it, and a use is an error that says so. */

#ifndef WEFT_CUDA_CUSOLVERDN_H
#define WEFT_CUDA_CUSOLVERDN_H

#include "weft_cuda/unsupported.h"

#define WEFT_CUDA_FEATURE "cuSOLVER"
WEFT_CUDA_NO_TYPE(cusolverDnHandle_t)
WEFT_CUDA_NO_TYPE(cusolverSpHandle_t)
WEFT_CUDA_NO_TYPE(cusolverStatus_t)
#undef WEFT_CUDA_FEATURE

#endif /* WEFT_CUDA_CUSOLVERDN_H */
