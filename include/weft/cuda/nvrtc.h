/* NVRTC. Weft lacks it, and a use is an error that says so. */

#ifndef WEFT_CUDA_NVRTC_H
#define WEFT_CUDA_NVRTC_H

#include "weft_cuda/unsupported.h"

#define WEFT_CUDA_FEATURE "NVRTC"
WEFT_CUDA_NO_TYPE(nvrtcProgram)
WEFT_CUDA_NO_TYPE(nvrtcResult)
WEFT_CUDA_NO_FUNCTION(nvrtcCreateProgram)
WEFT_CUDA_NO_FUNCTION(nvrtcVersion)
#undef WEFT_CUDA_FEATURE

#endif /* WEFT_CUDA_NVRTC_H */
