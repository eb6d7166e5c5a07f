/* cuFFT. Weft lacks it, and a use is an error that says so. */

#ifndef WEFT_CUDA_CUFFT_H
#define WEFT_CUDA_CUFFT_H

#include "weft_cuda/unsupported.h"

#define WEFT_CUDA_FEATURE "cuFFT"
WEFT_CUDA_NO_TYPE(cufftHandle)
WEFT_CUDA_NO_TYPE(cufftResult)
WEFT_CUDA_NO_TYPE(cufftResult_t)
WEFT_CUDA_NO_TYPE(cufftType)
WEFT_CUDA_NO_TYPE(cufftReal)
WEFT_CUDA_NO_TYPE(cufftComplex)
WEFT_CUDA_NO_TYPE(cufftDoubleReal)
WEFT_CUDA_NO_TYPE(cufftDoubleComplex)
#undef WEFT_CUDA_FEATURE

#endif /* WEFT_CUDA_CUFFT_H */
