/* NPP. Weft lacks it, and a use is an error that says so. */

#ifndef WEFT_CUDA_NPP_H
#define WEFT_CUDA_NPP_H

#include "weft_cuda/unsupported.h"

#define WEFT_CUDA_FEATURE "NPP"
WEFT_CUDA_NO_TYPE(NppStatus)
WEFT_CUDA_NO_TYPE(NppiSize)
WEFT_CUDA_NO_TYPE(NppStreamContext)
WEFT_CUDA_NO_TYPE(Npp8u)
WEFT_CUDA_NO_TYPE(Npp32f)
#undef WEFT_CUDA_FEATURE

#endif /* WEFT_CUDA_NPP_H */
