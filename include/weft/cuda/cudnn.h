/* cuDNN. Weft lacks it, and a use is an error that says so. */

#ifndef WEFT_CUDA_CUDNN_H
#define WEFT_CUDA_CUDNN_H

#include "weft_cuda/unsupported.h"

#define WEFT_CUDA_FEATURE "cuDNN"
WEFT_CUDA_NO_TYPE(cudnnHandle_t)
WEFT_CUDA_NO_TYPE(cudnnStatus_t)
WEFT_CUDA_NO_TYPE(cudnnTensorDescriptor_t)
#undef WEFT_CUDA_FEATURE

#endif /* WEFT_CUDA_CUDNN_H */
