/* cuBLASLt. Weft lacks it, and a use is an error that says so. */

#ifndef WEFT_CUDA_CUBLASLT_H
#define WEFT_CUDA_CUBLASLT_H

#include "cublas_api.h"
#include "weft_cuda/unsupported.h"

#define WEFT_CUDA_FEATURE "cuBLASLt"
WEFT_CUDA_NO_TYPE(cublasLtHandle_t)
WEFT_CUDA_NO_TYPE(cublasLtMatmulDesc_t)
WEFT_CUDA_NO_TYPE(cublasLtMatrixLayout_t)
#undef WEFT_CUDA_FEATURE

#endif /* WEFT_CUDA_CUBLASLT_H */
