/* NVML. Weft lacks it, and a use is an error that says so. */

#ifndef WEFT_CUDA_NVML_H
#define WEFT_CUDA_NVML_H

#include "weft_cuda/unsupported.h"

#define WEFT_CUDA_FEATURE "NVML"
WEFT_CUDA_NO_TYPE(nvmlDevice_t)
WEFT_CUDA_NO_TYPE(nvmlReturn_t)
WEFT_CUDA_NO_FUNCTION(nvmlInit)
#undef WEFT_CUDA_FEATURE

#endif /* WEFT_CUDA_NVML_H */
