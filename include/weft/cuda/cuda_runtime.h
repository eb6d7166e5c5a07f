/* All of CUDA that a program has without asking. Weft includes this ahead of
 * every .cu file, and C and C++ files may include it for the host's part.
 *
 * These headers come before a program's own macros, but after those of the
 * command line, so their names for parameters are reserved ones. */

#ifndef WEFT_CUDA_RUNTIME_H
#define WEFT_CUDA_RUNTIME_H

#define __CUDA_RUNTIME_H__

#ifdef __CUDA__
#pragma clang system_header
/* weft-nvcc defines it from its options. */
#ifndef __WEFT_NVCC__
#undef __CUDA_ARCH_LIST__
#define __CUDA_ARCH_LIST__ 750
#endif
#endif

#include "channel_descriptor.h"
#include "cuda_runtime_api.h"
#include "driver_functions.h"
#include "vector_functions.h"
#include "weft_cuda/unsupported.h"

#ifdef __cplusplus
#include "weft_cuda/typed_api.h"
#endif

#ifdef __CUDA__
#include "weft_cuda/device.h"
#include "weft_cuda/textures.h"
#endif

#endif /* WEFT_CUDA_RUNTIME_H */
