/* The functions of cuBLAS whose symbols end in _v2. Define WEFT_BLAS, which
 * gets a name without that ending, and the parameters. Below, T is the type of
 * an element and R that of its real part. */

WEFT_BLAS(cublasCreate, cublasHandle_t *handle)
WEFT_BLAS(cublasDestroy, cublasHandle_t)
WEFT_BLAS(cublasGetVersion, cublasHandle_t, int *version)
WEFT_BLAS(cublasGetStream, cublasHandle_t, cudaStream_t *stream)
WEFT_BLAS(cublasSetStream, cublasHandle_t, cudaStream_t stream)
WEFT_BLAS(cublasGetPointerMode, cublasHandle_t, cublasPointerMode_t *mode)
WEFT_BLAS(cublasSetPointerMode, cublasHandle_t, cublasPointerMode_t mode)
WEFT_BLAS(cublasSetWorkspace, cublasHandle_t, void *workspace, size_t size)

#define WEFT_BLAS_SYMMETRIC cublasHandle_t, cublasFillMode_t uplo
#define WEFT_BLAS_TRIANGULAR                                                   \
  cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag

/* Those that differ only in their names and in the types of their scalars. */
#define WEFT_BLAS_REDUCE(name, T, R)                                           \
  WEFT_BLAS(name, cublasHandle_t, int n, const T *x, int incx, R *result)
#define WEFT_BLAS_DOT(name, T)                                                 \
  WEFT_BLAS(name, cublasHandle_t, int n, const T *x, int incx, const T *y,     \
            int incy, T *result)
#define WEFT_BLAS_SCAL(name, T, R)                                             \
  WEFT_BLAS(name, cublasHandle_t, int n, const R *alpha, T *x, int incx)
#define WEFT_BLAS_ROT(name, T, R, Sine)                                        \
  WEFT_BLAS(name, cublasHandle_t, int n, T *x, int incx, T *y, int incy,       \
            const R *c, const Sine *s)
#define WEFT_BLAS_GER(name, T)                                                 \
  WEFT_BLAS(name, cublasHandle_t, int m, int n, const T *alpha, const T *x,    \
            int incx, const T *y, int incy, T *A, int lda)
#define WEFT_BLAS_SOLVE_OR_MULTIPLY(prefix, op, T)                             \
  WEFT_BLAS(prefix##tr##op, cublasHandle_t, WEFT_BLAS_TRIANGULAR, int n,       \
            const T *A, int lda, T *x, int incx)                               \
  WEFT_BLAS(prefix##tb##op, cublasHandle_t, WEFT_BLAS_TRIANGULAR, int n,       \
            int k, const T *A, int lda, T *x, int incx)                        \
  WEFT_BLAS(prefix##tp##op, cublasHandle_t, WEFT_BLAS_TRIANGULAR, int n,       \
            const T *AP, T *x, int incx)
/* `prefix` ends in "sy" or "he". */
#define WEFT_BLAS_FULL(prefix, T, R)                                           \
  WEFT_BLAS(prefix##mv, WEFT_BLAS_SYMMETRIC, int n, const T *alpha,            \
            const T *A, int lda, const T *x, int incx, const T *beta, T *y,    \
            int incy)                                                          \
  WEFT_BLAS(prefix##r, WEFT_BLAS_SYMMETRIC, int n, const R *alpha, const T *x, \
            int incx, T *A, int lda)                                           \
  WEFT_BLAS(prefix##r2, WEFT_BLAS_SYMMETRIC, int n, const T *alpha,            \
            const T *x, int incx, const T *y, int incy, T *A, int lda)         \
  WEFT_BLAS(prefix##mm, cublasHandle_t, cublasSideMode_t side,                 \
            cublasFillMode_t uplo, int m, int n, const T *alpha, const T *A,   \
            int lda, const T *B, int ldb, const T *beta, T *C, int ldc)        \
  WEFT_BLAS(prefix##rk, WEFT_BLAS_SYMMETRIC, cublasOperation_t trans, int n,   \
            int k, const R *alpha, const T *A, int lda, const R *beta, T *C,   \
            int ldc)                                                           \
  WEFT_BLAS(prefix##r2k, WEFT_BLAS_SYMMETRIC, cublasOperation_t trans, int n,  \
            int k, const T *alpha, const T *A, int lda, const T *B, int ldb,   \
            const R *beta, T *C, int ldc)
/* `prefix` ends in "s" or "h". */
#define WEFT_BLAS_COMPACT(prefix, T, R)                                        \
  WEFT_BLAS(prefix##bmv, WEFT_BLAS_SYMMETRIC, int n, int k, const T *alpha,    \
            const T *A, int lda, const T *x, int incx, const T *beta, T *y,    \
            int incy)                                                          \
  WEFT_BLAS(prefix##pmv, WEFT_BLAS_SYMMETRIC, int n, const T *alpha,           \
            const T *AP, const T *x, int incx, const T *beta, T *y, int incy)  \
  WEFT_BLAS(prefix##pr, WEFT_BLAS_SYMMETRIC, int n, const R *alpha,            \
            const T *x, int incx, T *AP)                                       \
  WEFT_BLAS(prefix##pr2, WEFT_BLAS_SYMMETRIC, int n, const T *alpha,           \
            const T *x, int incx, const T *y, int incy, T *AP)

#define WEFT_BLAS_ANY(prefix, index, norm, T, R)                               \
  WEFT_BLAS_REDUCE(index##amax, T, int)                                        \
  WEFT_BLAS_REDUCE(index##amin, T, int)                                        \
  WEFT_BLAS_REDUCE(norm##asum, T, R)                                           \
  WEFT_BLAS_REDUCE(norm##nrm2, T, R)                                           \
  WEFT_BLAS_SCAL(prefix##scal, T, T)                                           \
  WEFT_BLAS_ROT(prefix##rot, T, R, T)                                          \
  WEFT_BLAS(prefix##rotg, cublasHandle_t, T *a, T *b, R *c, T *s)              \
  WEFT_BLAS(prefix##axpy, cublasHandle_t, int n, const T *alpha, const T *x,   \
            int incx, T *y, int incy)                                          \
  WEFT_BLAS(prefix##copy, cublasHandle_t, int n, const T *x, int incx, T *y,   \
            int incy)                                                          \
  WEFT_BLAS(prefix##swap, cublasHandle_t, int n, T *x, int incx, T *y,         \
            int incy)                                                          \
  WEFT_BLAS(prefix##gemv, cublasHandle_t, cublasOperation_t trans, int m,      \
            int n, const T *alpha, const T *A, int lda, const T *x, int incx,  \
            const T *beta, T *y, int incy)                                     \
  WEFT_BLAS(prefix##gbmv, cublasHandle_t, cublasOperation_t trans, int m,      \
            int n, int kl, int ku, const T *alpha, const T *A, int lda,        \
            const T *x, int incx, const T *beta, T *y, int incy)               \
  WEFT_BLAS_SOLVE_OR_MULTIPLY(prefix, mv, T)                                   \
  WEFT_BLAS_SOLVE_OR_MULTIPLY(prefix, sv, T)                                   \
  WEFT_BLAS_FULL(prefix##sy, T, T)                                             \
  WEFT_BLAS(prefix##gemm, cublasHandle_t, cublasOperation_t transa,            \
            cublasOperation_t transb, int m, int n, int k, const T *alpha,     \
            const T *A, int lda, const T *B, int ldb, const T *beta, T *C,     \
            int ldc)                                                           \
  WEFT_BLAS(prefix##trsm, cublasHandle_t, cublasSideMode_t side,               \
            WEFT_BLAS_TRIANGULAR, int m, int n, const T *alpha, const T *A,    \
            int lda, T *B, int ldb)                                            \
  WEFT_BLAS(prefix##trmm, cublasHandle_t, cublasSideMode_t side,               \
            WEFT_BLAS_TRIANGULAR, int m, int n, const T *alpha, const T *A,    \
            int lda, const T *B, int ldb, T *C, int ldc)

#define WEFT_BLAS_REAL(prefix, index, T)                                       \
  WEFT_BLAS_ANY(prefix, index, prefix, T, T)                                   \
  WEFT_BLAS_DOT(prefix##dot, T)                                                \
  WEFT_BLAS_GER(prefix##ger, T)                                                \
  WEFT_BLAS_COMPACT(prefix##s, T, T)                                           \
  WEFT_BLAS(prefix##rotm, cublasHandle_t, int n, T *x, int incx, T *y,         \
            int incy, const T *param)                                          \
  WEFT_BLAS(prefix##rotmg, cublasHandle_t, T *d1, T *d2, T *x1, const T *y1,   \
            T *param)

#define WEFT_BLAS_COMPLEX(prefix, index, norm, by_real, T, R)                  \
  WEFT_BLAS_ANY(prefix, index, norm, T, R)                                     \
  WEFT_BLAS_DOT(prefix##dotu, T)                                               \
  WEFT_BLAS_DOT(prefix##dotc, T)                                               \
  WEFT_BLAS_GER(prefix##geru, T)                                               \
  WEFT_BLAS_GER(prefix##gerc, T)                                               \
  WEFT_BLAS_SCAL(by_real##scal, T, R)                                          \
  WEFT_BLAS_ROT(by_real##rot, T, R, R)                                         \
  WEFT_BLAS_FULL(prefix##he, T, R)                                             \
  WEFT_BLAS_COMPACT(prefix##h, T, R)

WEFT_BLAS_REAL(cublasS, cublasIs, float)
WEFT_BLAS_REAL(cublasD, cublasId, double)
WEFT_BLAS_COMPLEX(cublasC, cublasIc, cublasSc, cublasCs, cuComplex, float)
WEFT_BLAS_COMPLEX(cublasZ, cublasIz, cublasDz, cublasZd, cuDoubleComplex,
                  double)

#undef WEFT_BLAS_COMPLEX
#undef WEFT_BLAS_REAL
#undef WEFT_BLAS_ANY
#undef WEFT_BLAS_COMPACT
#undef WEFT_BLAS_FULL
#undef WEFT_BLAS_SOLVE_OR_MULTIPLY
#undef WEFT_BLAS_GER
#undef WEFT_BLAS_ROT
#undef WEFT_BLAS_SCAL
#undef WEFT_BLAS_DOT
#undef WEFT_BLAS_REDUCE
#undef WEFT_BLAS_TRIANGULAR
#undef WEFT_BLAS_SYMMETRIC
