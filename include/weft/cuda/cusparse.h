/* cuSPARSE. Weft lacks it, and a use is an error that says so. */

#ifndef WEFT_CUDA_CUSPARSE_H
#define WEFT_CUDA_CUSPARSE_H

#include "weft_cuda/unsupported.h"

#define WEFT_CUDA_FEATURE "cuSPARSE"
WEFT_CUDA_NO_TYPE(cusparseHandle_t)
WEFT_CUDA_NO_TYPE(cusparseStatus_t)
WEFT_CUDA_NO_TYPE(cusparseMatDescr_t)
WEFT_CUDA_NO_TYPE(cusparseSpMatDescr_t)
#undef WEFT_CUDA_FEATURE

#endif /* WEFT_CUDA_CUSPARSE_H */
