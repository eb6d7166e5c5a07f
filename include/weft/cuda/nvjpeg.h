/* nvJPEG. Weft lacks it, and a use is an error that says so. */

#ifndef WEFT_CUDA_NVJPEG_H
#define WEFT_CUDA_NVJPEG_H

#include "weft_cuda/unsupported.h"

#define WEFT_CUDA_FEATURE "nvJPEG"
WEFT_CUDA_NO_TYPE(nvjpegHandle_t)
WEFT_CUDA_NO_TYPE(nvjpegStatus_t)
#undef WEFT_CUDA_FEATURE

#endif /* WEFT_CUDA_NVJPEG_H */
