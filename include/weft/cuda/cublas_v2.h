/* cuBLAS, as libweft-cudart implements it on OpenBLAS. */

#ifndef WEFT_CUDA_CUBLAS_V2_H
#define WEFT_CUDA_CUBLAS_V2_H

#ifdef CUBLAS_H_
#error "cublas.h and cublas_v2.h cannot be used in one file"
#endif
#define CUBLAS_V2_H_

#include "cublas_api.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define WEFT_BLAS(name, ...)                                                   \
  cublasStatus_t name(__VA_ARGS__) __asm__(#name "_v2");
#include "weft_cuda/blas_routines.h"
#undef WEFT_BLAS

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* WEFT_CUDA_CUBLAS_V2_H */
