/* cuBLASXt. Weft lacks it, and a use is an error that says so. */

#ifndef WEFT_CUDA_CUBLASXT_H
#define WEFT_CUDA_CUBLASXT_H

#include "cublas_api.h"
#include "weft_cuda/unsupported.h"

#define WEFT_CUDA_FEATURE "cuBLASXt"
WEFT_CUDA_NO_TYPE(cublasXtHandle_t)
#undef WEFT_CUDA_FEATURE

#endif /* WEFT_CUDA_CUBLASXT_H */
