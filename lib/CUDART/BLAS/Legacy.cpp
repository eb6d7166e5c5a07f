//===- Legacy.cpp - cuBLAS's interface without handles --------------------===//

#include "Routines.h"
#include <atomic>
#include <cctype>
#include <cublas.h>

using namespace weft::cuda::blas;

static cublasContext Context;
static std::atomic<Status> Latest;

Status cublasInit() { return Success; }

Status cublasShutdown() {
  Context = {};
  cudaDeviceSynchronize();
  return Success;
}

Status cublasGetError() { return Latest.exchange(Success); }

Status cublasAlloc(int N, int Size, void **Pointer) {
  if (N <= 0 || Size <= 0)
    return Invalid;
  return cudaMalloc(Pointer, size_t(N) * Size) ? CUBLAS_STATUS_ALLOC_FAILED
                                               : Success;
}

Status cublasFree(void *Pointer) {
  return cudaFree(Pointer) ? CUBLAS_STATUS_INTERNAL_ERROR : Success;
}

Status cublasSetKernelStream(cudaStream_t Stream) {
  return cublasSetStream_v2(&Context, Stream);
}

/// The enumerator at the position of \p Letter in \p Letters.
template <typename Enum>
static bool parse(char Letter, std::string_view Letters, Enum &Result) {
  size_t Position = Letters.find(char(std::toupper(uint8_t(Letter))));
  if (Position != Letters.npos)
    Result = Enum(Position);
  return Position != Letters.npos;
}

/// Makes \p Result, a parameter of the newer interface, from \p Given.
static bool convert(char Given, Op &Result) {
  return parse(Given, "NTC", Result);
}
static bool convert(char Given, Fill &Result) {
  return parse(Given, "LU", Result);
}
static bool convert(char Given, Diag &Result) {
  return parse(Given, "NU", Result);
}
static bool convert(char Given, Side &Result) {
  return parse(Given, "LR", Result);
}
template <typename T, typename U>
static bool convert(const T &Given, U &Result) {
  if constexpr (std::is_same_v<U, const T *>)
    Result = &Given;
  else
    Result = Given;
  return true;
}

template <typename... Params, typename... Args>
static void forward(Status (*Newer)(cublasHandle_t, Params...),
                    const Args &...Given) {
  [&](Params... Converted) {
    Latest = (convert(Given, Converted) && ...) ? Newer(&Context, Converted...)
                                                : Invalid;
  }(Params()...);
}

#define SUBROUTINE(Name, Arity)                                                \
  extern "C" void Name(EACH##Arity(PARAM, Name)) {                             \
    forward(Name##_v2, EACH##Arity(ARG, Name));                                \
  }
#define FUNCTION(Name, Arity)                                                  \
  extern "C" weft::cuda::Parts<decltype(Name)>::Result Name(                   \
      EACH##Arity(PARAM, Name)) {                                              \
    weft::cuda::Parts<decltype(Name)>::Result Result = 0;                      \
    forward(Name##_v2, EACH##Arity(ARG, Name), &Result);                       \
    return Result;                                                             \
  }
#define ANY_TYPE(Prefix, Index)                                                \
  FUNCTION(Index##amax, 3)                                                     \
  FUNCTION(Index##amin, 3)                                                     \
  SUBROUTINE(Prefix##axpy, 6)                                                  \
  SUBROUTINE(Prefix##copy, 5)                                                  \
  SUBROUTINE(Prefix##scal, 4)                                                  \
  SUBROUTINE(Prefix##swap, 5)                                                  \
  SUBROUTINE(Prefix##gemv, 11)                                                 \
  SUBROUTINE(Prefix##trsv, 8)                                                  \
  SUBROUTINE(Prefix##gemm, 13)                                                 \
  SUBROUTINE(Prefix##syrk, 10)                                                 \
  SUBROUTINE(Prefix##trsm, 11)
#define REAL_TYPE(Prefix, Index)                                               \
  ANY_TYPE(Prefix, Index)                                                      \
  FUNCTION(Prefix##asum, 3)                                                    \
  FUNCTION(Prefix##dot, 5)                                                     \
  FUNCTION(Prefix##nrm2, 3)                                                    \
  SUBROUTINE(Prefix##ger, 9)
REAL_TYPE(cublasS, cublasIs)
REAL_TYPE(cublasD, cublasId)
ANY_TYPE(cublasC, cublasIc)
ANY_TYPE(cublasZ, cublasIz)
