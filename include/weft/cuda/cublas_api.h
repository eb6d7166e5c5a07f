/* cuBLAS's types, and its functions under the names of their symbols. Programs
 * include cublas_v2.h, or cublas.h for the interface without handles. */

#ifndef WEFT_CUDA_CUBLAS_API_H
#define WEFT_CUDA_CUBLAS_API_H

#include "cuComplex.h"
#include "cuda_runtime.h"
#include "library_types.h"
#if defined(__cplusplus) && __cplusplus >= 201103L
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#endif

/* Programs test for this name before they use cublasStatus_t. */
#define CUBLAS_API_H_

#define CUBLAS_VER_MAJOR 12
#define CUBLAS_VER_MINOR 0
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VERSION 120000
#define CUBLASAPI
#define CUBLASWINAPI

typedef struct cublasContext *cublasHandle_t;
typedef cudaDataType cublasDataType_t;

typedef enum {
  CUBLAS_STATUS_SUCCESS = 0,
  CUBLAS_STATUS_NOT_INITIALIZED = 1,
  CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7,
  CUBLAS_STATUS_ARCH_MISMATCH = 8,
  CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13,
  CUBLAS_STATUS_INTERNAL_ERROR = 14,
  CUBLAS_STATUS_NOT_SUPPORTED = 15,
  CUBLAS_STATUS_LICENSE_ERROR = 16
} cublasStatus_t;

typedef enum {
  CUBLAS_OP_N,
  CUBLAS_OP_T,
  CUBLAS_OP_C,
  CUBLAS_OP_HERMITAN = CUBLAS_OP_C,
  CUBLAS_OP_CONJG
} cublasOperation_t;

typedef enum {
  CUBLAS_FILL_MODE_LOWER,
  CUBLAS_FILL_MODE_UPPER,
  CUBLAS_FILL_MODE_FULL
} cublasFillMode_t;

typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;

typedef enum {
  CUBLAS_POINTER_MODE_HOST,
  CUBLAS_POINTER_MODE_DEVICE
} cublasPointerMode_t;

typedef enum {
  CUBLAS_COMPUTE_16F = 64,
  CUBLAS_COMPUTE_16F_PEDANTIC = 65,
  CUBLAS_COMPUTE_32F = 68,
  CUBLAS_COMPUTE_32F_PEDANTIC = 69,
  CUBLAS_COMPUTE_64F = 70,
  CUBLAS_COMPUTE_64F_PEDANTIC = 71,
  CUBLAS_COMPUTE_32I = 72,
  CUBLAS_COMPUTE_32I_PEDANTIC = 73,
  CUBLAS_COMPUTE_32F_FAST_16F = 74,
  CUBLAS_COMPUTE_32F_FAST_16BF = 75,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77
} cublasComputeType_t;

/* The next three tune a GPU, and have no effect. */
typedef enum {
  CUBLAS_ATOMICS_NOT_ALLOWED,
  CUBLAS_ATOMICS_ALLOWED
} cublasAtomicsMode_t;

typedef enum {
  CUBLAS_DEFAULT_MATH,
  CUBLAS_TENSOR_OP_MATH,
  CUBLAS_PEDANTIC_MATH,
  CUBLAS_TF32_TENSOR_OP_MATH,
  CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;

typedef enum {
  CUBLAS_GEMM_DEFAULT = -1,
  CUBLAS_GEMM_DFALT = -1,
  CUBLAS_GEMM_ALGO0,
  CUBLAS_GEMM_ALGO1,
  CUBLAS_GEMM_ALGO2,
  CUBLAS_GEMM_ALGO3,
  CUBLAS_GEMM_ALGO4,
  CUBLAS_GEMM_ALGO5,
  CUBLAS_GEMM_ALGO6,
  CUBLAS_GEMM_ALGO7,
  CUBLAS_GEMM_ALGO8,
  CUBLAS_GEMM_ALGO9,
  CUBLAS_GEMM_ALGO10,
  CUBLAS_GEMM_ALGO11,
  CUBLAS_GEMM_ALGO12,
  CUBLAS_GEMM_ALGO13,
  CUBLAS_GEMM_ALGO14,
  CUBLAS_GEMM_ALGO15,
  CUBLAS_GEMM_ALGO16,
  CUBLAS_GEMM_ALGO17,
  CUBLAS_GEMM_ALGO18,
  CUBLAS_GEMM_ALGO19,
  CUBLAS_GEMM_ALGO20,
  CUBLAS_GEMM_ALGO21,
  CUBLAS_GEMM_ALGO22,
  CUBLAS_GEMM_ALGO23,
  CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
  CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
  CUBLAS_GEMM_ALGO0_TENSOR_OP,
  CUBLAS_GEMM_ALGO1_TENSOR_OP,
  CUBLAS_GEMM_ALGO2_TENSOR_OP,
  CUBLAS_GEMM_ALGO3_TENSOR_OP,
  CUBLAS_GEMM_ALGO4_TENSOR_OP,
  CUBLAS_GEMM_ALGO5_TENSOR_OP,
  CUBLAS_GEMM_ALGO6_TENSOR_OP,
  CUBLAS_GEMM_ALGO7_TENSOR_OP,
  CUBLAS_GEMM_ALGO8_TENSOR_OP,
  CUBLAS_GEMM_ALGO9_TENSOR_OP,
  CUBLAS_GEMM_ALGO10_TENSOR_OP,
  CUBLAS_GEMM_ALGO11_TENSOR_OP,
  CUBLAS_GEMM_ALGO12_TENSOR_OP,
  CUBLAS_GEMM_ALGO13_TENSOR_OP,
  CUBLAS_GEMM_ALGO14_TENSOR_OP,
  CUBLAS_GEMM_ALGO15_TENSOR_OP
} cublasGemmAlgo_t;

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* --- Handles ------------------------------------------------------------- */

const char *cublasGetStatusName(cublasStatus_t status);
const char *cublasGetStatusString(cublasStatus_t status);
cublasStatus_t cublasGetProperty(libraryPropertyType type, int *value);
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t, cublasAtomicsMode_t *mode);
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t, cublasAtomicsMode_t mode);
cublasStatus_t cublasGetMathMode(cublasHandle_t, cublasMath_t *mode);
cublasStatus_t cublasSetMathMode(cublasHandle_t, cublasMath_t mode);

/* --- Copies -------------------------------------------------------------- */

#define WEFT_BLAS_COPIES(vector, matrix)                                       \
  cublasStatus_t vector(int n, int elemSize, const void *x, int incx, void *y, \
                        int incy);                                             \
  cublasStatus_t vector##Async(int n, int elemSize, const void *x, int incx,   \
                               void *y, int incy, cudaStream_t stream);        \
  cublasStatus_t matrix(int rows, int cols, int elemSize, const void *A,       \
                        int lda, void *B, int ldb);                            \
  cublasStatus_t matrix##Async(int rows, int cols, int elemSize,               \
                               const void *A, int lda, void *B, int ldb,       \
                               cudaStream_t stream);
WEFT_BLAS_COPIES(cublasSetVector, cublasSetMatrix)
WEFT_BLAS_COPIES(cublasGetVector, cublasGetMatrix)
#undef WEFT_BLAS_COPIES

/* --- BLAS ---------------------------------------------------------------- */

#define WEFT_BLAS(name, ...) cublasStatus_t name##_v2(__VA_ARGS__);
#include "weft_cuda/blas_routines.h"
#undef WEFT_BLAS

/* --- Beyond BLAS --------------------------------------------------------- */

#define WEFT_BLAS_PRODUCT                                                      \
  cublasHandle_t, cublasOperation_t transa, cublasOperation_t transb, int m,   \
      int n, int k
#define WEFT_BLAS_GEMM(name, T)                                                \
  cublasStatus_t name(WEFT_BLAS_PRODUCT, const T *alpha, const T *A, int lda,  \
                      const T *B, int ldb, const T *beta, T *C, int ldc);
#define WEFT_BLAS_GEMM_BATCHES(prefix, T)                                      \
  cublasStatus_t prefix##gemmBatched(                                          \
      WEFT_BLAS_PRODUCT, const T *alpha, const T *const A[], int lda,          \
      const T *const B[], int ldb, const T *beta, T *const C[], int ldc,       \
      int batchCount);                                                         \
  cublasStatus_t prefix##gemmStridedBatched(                                   \
      WEFT_BLAS_PRODUCT, const T *alpha, const T *A, int lda,                  \
      long long strideA, const T *B, int ldb, long long strideB,               \
      const T *beta, T *C, int ldc, long long strideC, int batchCount);
#define WEFT_BLAS_EXTENSIONS(prefix, T)                                        \
  WEFT_BLAS_GEMM_BATCHES(prefix, T)                                            \
  cublasStatus_t prefix##gemvBatched(                                          \
      cublasHandle_t, cublasOperation_t trans, int m, int n, const T *alpha,   \
      const T *const A[], int lda, const T *const x[], int incx,               \
      const T *beta, T *const y[], int incy, int batchCount);                  \
  cublasStatus_t prefix##gemvStridedBatched(                                   \
      cublasHandle_t, cublasOperation_t trans, int m, int n, const T *alpha,   \
      const T *A, int lda, long long strideA, const T *x, int incx,            \
      long long stridex, const T *beta, T *y, int incy, long long stridey,     \
      int batchCount);                                                         \
  cublasStatus_t prefix##trsmBatched(                                          \
      cublasHandle_t, cublasSideMode_t side, cublasFillMode_t uplo,            \
      cublasOperation_t trans, cublasDiagType_t diag, int m, int n,            \
      const T *alpha, const T *const A[], int lda, T *const B[], int ldb,      \
      int batchCount);                                                         \
  cublasStatus_t prefix##geam(                                                 \
      cublasHandle_t, cublasOperation_t transa, cublasOperation_t transb,      \
      int m, int n, const T *alpha, const T *A, int lda, const T *beta,        \
      const T *B, int ldb, T *C, int ldc);                                     \
  cublasStatus_t prefix##dgmm(cublasHandle_t, cublasSideMode_t side, int m,    \
                              int n, const T *A, int lda, const T *x,          \
                              int incx, T *C, int ldc);                        \
  cublasStatus_t prefix##getrfBatched(cublasHandle_t, int n, T *const A[],     \
                                      int lda, int *P, int *info,              \
                                      int batchCount);                         \
  cublasStatus_t prefix##getrsBatched(cublasHandle_t, cublasOperation_t trans, \
                                      int n, int nrhs, const T *const A[],     \
                                      int lda, const int *P, T *const B[],     \
                                      int ldb, int *info, int batchCount);     \
  cublasStatus_t prefix##getriBatched(                                         \
      cublasHandle_t, int n, const T *const A[], int lda, const int *P,        \
      T *const C[], int ldc, int *info, int batchCount);
WEFT_BLAS_EXTENSIONS(cublasS, float)
WEFT_BLAS_EXTENSIONS(cublasD, double)
WEFT_BLAS_EXTENSIONS(cublasC, cuComplex)
WEFT_BLAS_EXTENSIONS(cublasZ, cuDoubleComplex)
WEFT_BLAS_GEMM(cublasCgemm3m, cuComplex)
WEFT_BLAS_GEMM(cublasZgemm3m, cuDoubleComplex)
#if defined(__cplusplus) && __cplusplus >= 201103L
WEFT_BLAS_GEMM(cublasHgemm, __half)
WEFT_BLAS_GEMM_BATCHES(cublasH, __half)
#endif

cublasStatus_t cublasSgemmEx(WEFT_BLAS_PRODUCT, const float *alpha,
                             const void *A, cudaDataType Atype, int lda,
                             const void *B, cudaDataType Btype, int ldb,
                             const float *beta, void *C, cudaDataType Ctype,
                             int ldc);
cublasStatus_t cublasGemmEx(WEFT_BLAS_PRODUCT, const void *alpha, const void *A,
                            cudaDataType Atype, int lda, const void *B,
                            cudaDataType Btype, int ldb, const void *beta,
                            void *C, cudaDataType Ctype, int ldc,
                            cublasComputeType_t computeType,
                            cublasGemmAlgo_t algo);
cublasStatus_t cublasGemmBatchedEx(
    WEFT_BLAS_PRODUCT, const void *alpha, const void *const A[],
    cudaDataType Atype, int lda, const void *const B[], cudaDataType Btype,
    int ldb, const void *beta, void *const C[], cudaDataType Ctype, int ldc,
    int batchCount, cublasComputeType_t computeType, cublasGemmAlgo_t algo);
cublasStatus_t cublasGemmStridedBatchedEx(
    WEFT_BLAS_PRODUCT, const void *alpha, const void *A, cudaDataType Atype,
    int lda, long long strideA, const void *B, cudaDataType Btype, int ldb,
    long long strideB, const void *beta, void *C, cudaDataType Ctype, int ldc,
    long long strideC, int batchCount, cublasComputeType_t computeType,
    cublasGemmAlgo_t algo);

#pragma GCC visibility pop
#ifdef __cplusplus
}

/* Before CUDA 11, the type to compute in was one of data. */
static inline cublasComputeType_t __weft_compute_in(cudaDataType type) {
  switch (type) {
  case CUDA_R_16F:
    return CUBLAS_COMPUTE_16F;
  case CUDA_R_32F:
  case CUDA_C_32F:
    return CUBLAS_COMPUTE_32F;
  case CUDA_R_64F:
  case CUDA_C_64F:
    return CUBLAS_COMPUTE_64F;
  case CUDA_R_32I:
    return CUBLAS_COMPUTE_32I;
  default:
    return cublasComputeType_t();
  }
}

static inline cublasStatus_t
cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa,
             cublasOperation_t transb, int m, int n, int k, const void *alpha,
             const void *A, cudaDataType Atype, int lda, const void *B,
             cudaDataType Btype, int ldb, const void *beta, void *C,
             cudaDataType Ctype, int ldc, cudaDataType computeType,
             cublasGemmAlgo_t algo) {
  return cublasGemmEx(handle, transa, transb, m, n, k, alpha, A, Atype, lda, B,
                      Btype, ldb, beta, C, Ctype, ldc,
                      __weft_compute_in(computeType), algo);
}

static inline cublasStatus_t cublasGemmBatchedEx(
    cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
    int m, int n, int k, const void *alpha, const void *const A[],
    cudaDataType Atype, int lda, const void *const B[], cudaDataType Btype,
    int ldb, const void *beta, void *const C[], cudaDataType Ctype, int ldc,
    int batchCount, cudaDataType computeType, cublasGemmAlgo_t algo) {
  return cublasGemmBatchedEx(handle, transa, transb, m, n, k, alpha, A, Atype,
                             lda, B, Btype, ldb, beta, C, Ctype, ldc,
                             batchCount, __weft_compute_in(computeType), algo);
}

static inline cublasStatus_t cublasGemmStridedBatchedEx(
    cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
    int m, int n, int k, const void *alpha, const void *A, cudaDataType Atype,
    int lda, long long strideA, const void *B, cudaDataType Btype, int ldb,
    long long strideB, const void *beta, void *C, cudaDataType Ctype, int ldc,
    long long strideC, int batchCount, cudaDataType computeType,
    cublasGemmAlgo_t algo) {
  return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, A,
                                    Atype, lda, strideA, B, Btype, ldb, strideB,
                                    beta, C, Ctype, ldc, strideC, batchCount,
                                    __weft_compute_in(computeType), algo);
}
#endif

#undef WEFT_BLAS_EXTENSIONS
#undef WEFT_BLAS_GEMM_BATCHES
#undef WEFT_BLAS_GEMM
#undef WEFT_BLAS_PRODUCT

#endif /* WEFT_CUDA_CUBLAS_API_H */
