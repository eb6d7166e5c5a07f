/* The common routines of cuBLAS's first interface, which has no handles. */

#ifndef WEFT_CUDA_CUBLAS_H
#define WEFT_CUDA_CUBLAS_H

#ifdef CUBLAS_V2_H_
#error "cublas.h and cublas_v2.h cannot be used in one file"
#endif
#define CUBLAS_H_

#include "cublas_api.h"

typedef cublasStatus_t cublasStatus;

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

cublasStatus cublasInit(void);
cublasStatus cublasShutdown(void);
/* The status of the latest routine, which this resets. */
cublasStatus cublasGetError(void);
cublasStatus cublasAlloc(int n, int elemSize, void **devicePtr);
cublasStatus cublasFree(void *devicePtr);
cublasStatus cublasSetKernelStream(cudaStream_t stream);

#define WEFT_BLAS_ANY(prefix, index, T)                                        \
  int index##amax(int n, const T *x, int incx);                                \
  int index##amin(int n, const T *x, int incx);                                \
  void prefix##axpy(int n, T alpha, const T *x, int incx, T *y, int incy);     \
  void prefix##copy(int n, const T *x, int incx, T *y, int incy);              \
  void prefix##scal(int n, T alpha, T *x, int incx);                           \
  void prefix##swap(int n, T *x, int incx, T *y, int incy);                    \
  void prefix##gemv(char trans, int m, int n, T alpha, const T *A, int lda,    \
                    const T *x, int incx, T beta, T *y, int incy);             \
  void prefix##trsv(char uplo, char trans, char diag, int n, const T *A,       \
                    int lda, T *x, int incx);                                  \
  void prefix##gemm(char transa, char transb, int m, int n, int k, T alpha,    \
                    const T *A, int lda, const T *B, int ldb, T beta, T *C,    \
                    int ldc);                                                  \
  void prefix##syrk(char uplo, char trans, int n, int k, T alpha, const T *A,  \
                    int lda, T beta, T *C, int ldc);                           \
  void prefix##trsm(char side, char uplo, char trans, char diag, int m, int n, \
                    T alpha, const T *A, int lda, T *B, int ldb);
#define WEFT_BLAS_REAL(prefix, T)                                              \
  T prefix##asum(int n, const T *x, int incx);                                 \
  T prefix##dot(int n, const T *x, int incx, const T *y, int incy);            \
  T prefix##nrm2(int n, const T *x, int incx);                                 \
  void prefix##ger(int m, int n, T alpha, const T *x, int incx, const T *y,    \
                   int incy, T *A, int lda);
WEFT_BLAS_ANY(cublasS, cublasIs, float)
WEFT_BLAS_ANY(cublasD, cublasId, double)
WEFT_BLAS_ANY(cublasC, cublasIc, cuComplex)
WEFT_BLAS_ANY(cublasZ, cublasIz, cuDoubleComplex)
WEFT_BLAS_REAL(cublasS, float)
WEFT_BLAS_REAL(cublasD, double)
#undef WEFT_BLAS_REAL
#undef WEFT_BLAS_ANY

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* WEFT_CUDA_CUBLAS_H */
