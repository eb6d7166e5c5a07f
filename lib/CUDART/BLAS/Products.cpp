//===- Products.cpp - cuBLAS's general products, of any types -------------===//
//
// Operands of a type that BLAS lacks are widened: 16-bit floats to `float`, and
// 8-bit integers to `double`, in which every sum of their products is exact.
//
//===----------------------------------------------------------------------===//

#include "Routines.h"

using namespace weft::cuda::blas;

namespace {

struct Shape {
  Op TransA, TransB;
  int M, N, K;
};

struct Matrices {
  Argument Each;
  cudaDataType Type;
  int Leading;
};

/// C = Alpha * A * B + Beta * C, for each item of a batch.
struct Product : Shape {
  const void *Alpha;
  Matrices A, B;
  const void *Beta;
  Matrices C;
  int Count;
};

} // namespace

/// 0 for a type that no product has.
static long long getSize(cudaDataType Type) {
  switch (Type) {
  case CUDA_R_8I:
    return 1;
  case CUDA_R_16F:
  case CUDA_R_16BF:
    return 2;
  case CUDA_R_32F:
  case CUDA_R_32I:
    return 4;
  case CUDA_R_64F:
  case CUDA_C_32F:
    return 8;
  case CUDA_C_64F:
    return 16;
  default:
    return 0;
  }
}

template <typename T> static Status multiply(Handle H, const Product &P) {
  return call(H, nameFor<T>("gemm"),
              {P.TransA, P.TransB, P.M, P.N, P.K,
               Argument::scalar(H, P.Alpha, sizeof(T)), P.A.Each, P.A.Leading,
               P.B.Each, P.B.Leading, Argument::scalar(H, P.Beta, sizeof(T)),
               P.C.Each, P.C.Leading},
              P.Count);
}

/// A copy without gaps between its columns.
template <typename Wide, typename T>
static std::vector<Wide> widen(const T *Matrix, size_t Leading, size_t Rows,
                               size_t Columns) {
  std::vector<Wide> Copy(Rows * Columns);
  for (size_t J = 0; J != Columns; ++J)
    for (size_t I = 0; I != Rows; ++I)
      Copy[J * Rows + I] = static_cast<float>(Matrix[J * Leading + I]);
  return Copy;
}

/// Alpha * Sum + Beta * Old. Integers wrap.
template <typename Out, typename Scale>
static Out combine(Scale Alpha, double Sum, Scale Beta, const Out &Old) {
  if constexpr (std::is_integral_v<Out>) {
    return Out(uint32_t(Alpha) * uint32_t(int64_t(Sum)) +
               uint32_t(Beta) * uint32_t(Old));
  } else {
    float New = float(Alpha) * float(Sum);
    return Out(float(Beta) != 0 ? New + float(Beta) * float(Old) : New);
  }
}

template <typename In, typename Out, typename Scale>
static Status multiplyWidened(Handle H, const Product &P) {
  using Wide = std::conditional_t<std::is_integral_v<In>, double, float>;
  Routine Multiply = Routine::fortran(nameFor<Wide>("gemm"));
  if (!Multiply)
    return NoLibrary;
  Argument Alpha = Argument::scalar(H, P.Alpha, sizeof(Scale)),
           Beta = Argument::scalar(H, P.Beta, sizeof(Scale));
  return submit(H, [=] {
    const Wide One = 1, Zero = 0;
    std::vector<Wide> Sums(size_t(P.M) * P.N);
    int RowsA = P.TransA ? P.K : P.M, ColumnsA = P.TransA ? P.M : P.K;
    int RowsB = P.TransB ? P.N : P.K, ColumnsB = P.TransB ? P.K : P.N;
    bool ReadsInputs = P.K && !Alpha.isZero();
    for (int Item = 0; Item != P.Count; ++Item) {
      const In *A = P.A.Each.as<In>(Item), *B = P.B.Each.as<In>(Item);
      Out *C = P.C.Each.as<Out>(Item);
      if (!C || (ReadsInputs && (!A || !B)))
        return cudaErrorIllegalAddress;
      if (ReadsInputs)
        Multiply.run({P.TransA, P.TransB, P.M, P.N, P.K, &One,
                      widen<Wide>(A, P.A.Leading, RowsA, ColumnsA).data(),
                      RowsA,
                      widen<Wide>(B, P.B.Leading, RowsB, ColumnsB).data(),
                      RowsB, &Zero, Sums.data(), P.M});
      Scale OfSum = *Alpha.as<Scale>(), OfOld = *Beta.as<Scale>();
      for (size_t J = 0; J != size_t(P.N); ++J)
        for (size_t I = 0; I != size_t(P.M); ++I) {
          Out &Result = C[J * P.C.Leading + I];
          Result = combine(OfSum, Sums[J * P.M + I], OfOld, Result);
        }
    }
    return cudaSuccess;
  });
}

/// Without the variants that only allow or forbid a loss of precision.
static cublasComputeType_t getPlainType(cublasComputeType_t Compute) {
  switch (Compute) {
  case CUBLAS_COMPUTE_16F_PEDANTIC:
    return CUBLAS_COMPUTE_16F;
  case CUBLAS_COMPUTE_32F_PEDANTIC:
  case CUBLAS_COMPUTE_32F_FAST_16F:
  case CUBLAS_COMPUTE_32F_FAST_16BF:
  case CUBLAS_COMPUTE_32F_FAST_TF32:
    return CUBLAS_COMPUTE_32F;
  case CUBLAS_COMPUTE_64F_PEDANTIC:
    return CUBLAS_COMPUTE_64F;
  case CUBLAS_COMPUTE_32I_PEDANTIC:
    return CUBLAS_COMPUTE_32I;
  default:
    return Compute;
  }
}

static Status submitProduct(Handle H, const Product &P,
                            cublasComputeType_t Compute) {
  static constexpr struct {
    cublasComputeType_t Compute;
    cudaDataType In, Out;
    Status (*Submit)(Handle, const Product &);
  } Kinds[] = {
      {CUBLAS_COMPUTE_32F, CUDA_R_32F, CUDA_R_32F, multiply<float>},
      {CUBLAS_COMPUTE_64F, CUDA_R_64F, CUDA_R_64F, multiply<double>},
      {CUBLAS_COMPUTE_32F, CUDA_C_32F, CUDA_C_32F, multiply<cuComplex>},
      {CUBLAS_COMPUTE_64F, CUDA_C_64F, CUDA_C_64F, multiply<cuDoubleComplex>},
      {CUBLAS_COMPUTE_16F, CUDA_R_16F, CUDA_R_16F,
       multiplyWidened<__half, __half, __half>},
      {CUBLAS_COMPUTE_32F, CUDA_R_16F, CUDA_R_16F,
       multiplyWidened<__half, __half, float>},
      {CUBLAS_COMPUTE_32F, CUDA_R_16F, CUDA_R_32F,
       multiplyWidened<__half, float, float>},
      {CUBLAS_COMPUTE_32F, CUDA_R_16BF, CUDA_R_16BF,
       multiplyWidened<__nv_bfloat16, __nv_bfloat16, float>},
      {CUBLAS_COMPUTE_32F, CUDA_R_16BF, CUDA_R_32F,
       multiplyWidened<__nv_bfloat16, float, float>},
      {CUBLAS_COMPUTE_32F, CUDA_R_8I, CUDA_R_32F,
       multiplyWidened<int8_t, float, float>},
      {CUBLAS_COMPUTE_32I, CUDA_R_8I, CUDA_R_32I,
       multiplyWidened<int8_t, int32_t, int32_t>}};

  if (!areValid(P.TransA, P.TransB, P.M, P.N, P.K, P.Count) ||
      !holds(P.A.Leading, P.TransA ? P.K : P.M) ||
      !holds(P.B.Leading, P.TransB ? P.N : P.K) || !holds(P.C.Leading, P.M))
    return Invalid;
  if (!P.M || !P.N || !P.Count)
    return Success;
  if (!P.Alpha || !P.Beta)
    return Invalid;
  for (const auto &Kind : Kinds)
    if (Kind.Compute == getPlainType(Compute) && Kind.In == P.A.Type &&
        Kind.In == P.B.Type && Kind.Out == P.C.Type)
      return Kind.Submit(H, P);
  return CUBLAS_STATUS_NOT_SUPPORTED;
}

Status cublasGemmStridedBatchedEx(
    cublasHandle_t H, Op TransA, Op TransB, int M, int N, int K,
    const void *Alpha, const void *A, cudaDataType TypeA, int LdA,
    long long StrideA, const void *B, cudaDataType TypeB, int LdB,
    long long StrideB, const void *Beta, void *C, cudaDataType TypeC, int LdC,
    long long StrideC, int Count, cublasComputeType_t Compute,
    cublasGemmAlgo_t) {
  if (!H)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  return submitProduct(*H,
                       {{TransA, TransB, M, N, K},
                        Alpha,
                        {{A, StrideA * getSize(TypeA)}, TypeA, LdA},
                        {{B, StrideB * getSize(TypeB)}, TypeB, LdB},
                        Beta,
                        {{C, StrideC * getSize(TypeC)}, TypeC, LdC},
                        Count},
                       Compute);
}

Status cublasGemmBatchedEx(cublasHandle_t H, Op TransA, Op TransB, int M, int N,
                           int K, const void *Alpha, const void *const A[],
                           cudaDataType TypeA, int LdA, const void *const B[],
                           cudaDataType TypeB, int LdB, const void *Beta,
                           void *const C[], cudaDataType TypeC, int LdC,
                           int Count, cublasComputeType_t Compute,
                           cublasGemmAlgo_t) {
  if (!H)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  return submitProduct(*H,
                       {{TransA, TransB, M, N, K},
                        Alpha,
                        {Argument::list(A), TypeA, LdA},
                        {Argument::list(B), TypeB, LdB},
                        Beta,
                        {Argument::list(C), TypeC, LdC},
                        Count},
                       Compute);
}

Status cublasGemmEx(cublasHandle_t H, Op TransA, Op TransB, int M, int N, int K,
                    const void *Alpha, const void *A, cudaDataType TypeA,
                    int LdA, const void *B, cudaDataType TypeB, int LdB,
                    const void *Beta, void *C, cudaDataType TypeC, int LdC,
                    cublasComputeType_t Compute, cublasGemmAlgo_t Algorithm) {
  return cublasGemmStridedBatchedEx(H, TransA, TransB, M, N, K, Alpha, A, TypeA,
                                    LdA, 0, B, TypeB, LdB, 0, Beta, C, TypeC,
                                    LdC, 0, 1, Compute, Algorithm);
}

Status cublasSgemmEx(cublasHandle_t H, Op TransA, Op TransB, int M, int N,
                     int K, const float *Alpha, const void *A,
                     cudaDataType TypeA, int LdA, const void *B,
                     cudaDataType TypeB, int LdB, const float *Beta, void *C,
                     cudaDataType TypeC, int LdC) {
  if (TypeC == CUDA_C_32F)
    return CUBLAS_STATUS_NOT_SUPPORTED;
  return cublasGemmEx(H, TransA, TransB, M, N, K, Alpha, A, TypeA, LdA, B,
                      TypeB, LdB, Beta, C, TypeC, LdC, CUBLAS_COMPUTE_32F,
                      CUBLAS_GEMM_DEFAULT);
}

#define DEFINE_GEMM(Name, T, Type)                                             \
  Status Name(cublasHandle_t H, Op TransA, Op TransB, int M, int N, int K,     \
              const T *Alpha, const T *A, int LdA, const T *B, int LdB,        \
              const T *Beta, T *C, int LdC) {                                  \
    return cublasGemmEx(H, TransA, TransB, M, N, K, Alpha, A, Type, LdA, B,    \
                        Type, LdB, Beta, C, Type, LdC, Type,                   \
                        CUBLAS_GEMM_DEFAULT);                                  \
  }
#define DEFINE_GEMMS(Name, Suffix, T, Type)                                    \
  DEFINE_GEMM(Name##Suffix, T, Type)                                           \
  Status Name##Batched(cublasHandle_t H, Op TransA, Op TransB, int M, int N,   \
                       int K, const T *Alpha, const T *const A[], int LdA,     \
                       const T *const B[], int LdB, const T *Beta,             \
                       T *const C[], int LdC, int Count) {                     \
    return cublasGemmBatchedEx(                                                \
        H, TransA, TransB, M, N, K, Alpha, (const void *const *)A, Type, LdA,  \
        (const void *const *)B, Type, LdB, Beta, (void *const *)C, Type, LdC,  \
        Count, Type, CUBLAS_GEMM_DEFAULT);                                     \
  }                                                                            \
  Status Name##StridedBatched(cublasHandle_t H, Op TransA, Op TransB, int M,   \
                              int N, int K, const T *Alpha, const T *A,        \
                              int LdA, long long StrideA, const T *B, int LdB, \
                              long long StrideB, const T *Beta, T *C, int LdC, \
                              long long StrideC, int Count) {                  \
    return cublasGemmStridedBatchedEx(H, TransA, TransB, M, N, K, Alpha, A,    \
                                      Type, LdA, StrideA, B, Type, LdB,        \
                                      StrideB, Beta, C, Type, LdC, StrideC,    \
                                      Count, Type, CUBLAS_GEMM_DEFAULT);       \
  }
DEFINE_GEMMS(cublasHgemm, , __half, CUDA_R_16F)
DEFINE_GEMMS(cublasSgemm, _v2, float, CUDA_R_32F)
DEFINE_GEMMS(cublasDgemm, _v2, double, CUDA_R_64F)
DEFINE_GEMMS(cublasCgemm, _v2, cuComplex, CUDA_C_32F)
DEFINE_GEMMS(cublasZgemm, _v2, cuDoubleComplex, CUDA_C_64F)
DEFINE_GEMM(cublasCgemm3m, cuComplex, CUDA_C_32F)
DEFINE_GEMM(cublasZgemm3m, cuDoubleComplex, CUDA_C_64F)
