/* NCCL. Weft lacks it, and a use is an error that says so. */

#ifndef WEFT_CUDA_NCCL_H
#define WEFT_CUDA_NCCL_H

#include "weft_cuda/unsupported.h"

#define WEFT_CUDA_FEATURE "NCCL"
WEFT_CUDA_NO_TYPE(ncclComm_t)
WEFT_CUDA_NO_TYPE(ncclResult_t)
WEFT_CUDA_NO_TYPE(ncclUniqueId)
#undef WEFT_CUDA_FEATURE

#endif /* WEFT_CUDA_NCCL_H */
