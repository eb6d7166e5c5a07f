//===- Level3.cpp - cuBLAS's routines on special matrices -----------------===//

#include "Routines.h"

using namespace weft::cuda::blas;

template <typename T>
static Status symm(Handle H, const char *Stem, Side Where, Fill Half, int M,
                   int N, const T *Alpha, const T *A, int LdA, const T *B,
                   int LdB, const T *Beta, T *C, int LdC) {
  if (!areValid(Where, Half, M, N) ||
      !holds(LdA, Where == CUBLAS_SIDE_LEFT ? M : N) || !holds(LdB, M) ||
      !holds(LdC, M))
    return Invalid;
  return call(H, nameFor<T>(Stem),
              {Where, Half, M, N, scalar(H, Alpha), A, LdA, B, LdB,
               scalar(H, Beta), C, LdC});
}
DEFINE_ALL(symm_v2, 12, symm, "symm")
DEFINE_COMPLEX(hemm_v2, 12, symm, "hemm")

/// A complex update stays symmetric or Hermitian only by its own transposition.
template <typename T> static bool suits(Op Trans, Op Own) {
  return std::is_floating_point_v<T> || Trans == CUBLAS_OP_N || Trans == Own;
}

template <typename T, typename S>
static Status syrk(Handle H, const char *Stem, Op Own, Fill Half, Op Trans,
                   int N, int K, const S *Alpha, const T *A, int LdA,
                   const S *Beta, T *C, int LdC) {
  if (!areValid(Half, Trans, N, K) || !suits<T>(Trans, Own) ||
      !holds(LdA, Trans ? K : N) || !holds(LdC, N))
    return Invalid;
  return call(
      H, nameFor<T>(Stem),
      {Half, Trans, N, K, scalar(H, Alpha), A, LdA, scalar(H, Beta), C, LdC});
}
DEFINE_ALL(syrk_v2, 10, syrk, "syrk", CUBLAS_OP_T)
DEFINE_COMPLEX(herk_v2, 10, syrk, "herk", CUBLAS_OP_C)

template <typename T, typename S>
static Status syr2k(Handle H, const char *Stem, Op Own, Fill Half, Op Trans,
                    int N, int K, const T *Alpha, const T *A, int LdA,
                    const T *B, int LdB, const S *Beta, T *C, int LdC) {
  if (!areValid(Half, Trans, N, K) || !suits<T>(Trans, Own) ||
      !holds(std::min(LdA, LdB), Trans ? K : N) || !holds(LdC, N))
    return Invalid;
  return call(H, nameFor<T>(Stem),
              {Half, Trans, N, K, scalar(H, Alpha), A, LdA, B, LdB,
               scalar(H, Beta), C, LdC});
}
DEFINE_ALL(syr2k_v2, 12, syr2k, "syr2k", CUBLAS_OP_T)
DEFINE_COMPLEX(her2k_v2, 12, syr2k, "her2k", CUBLAS_OP_C)

static bool isTriangular(Side Where, Fill Half, Op Trans, Diag Unit, int M,
                         int N, int LdA, int LdB) {
  return areValid(Where, Half, Trans, Unit, M, N) &&
         holds(LdA, Where == CUBLAS_SIDE_LEFT ? M : N) && holds(LdB, M);
}

template <typename T>
static Status trsmEach(Handle H, Side Where, Fill Half, Op Trans, Diag Unit,
                       int M, int N, const T *Alpha, const Argument &A, int LdA,
                       const Argument &B, int LdB, int Count = 1) {
  if (!isTriangular(Where, Half, Trans, Unit, M, N, LdA, LdB) || Count < 0)
    return Invalid;
  return call(
      H, nameFor<T>("trsm"),
      {Where, Half, Trans, Unit, M, N, scalar(H, Alpha), A, LdA, B, LdB},
      Count);
}
DEFINE_ALL(trsm_v2, 11, trsmEach)

template <typename T>
static Status trsmBatched(Handle H, Side Where, Fill Half, Op Trans, Diag Unit,
                          int M, int N, const T *Alpha, const T *const *A,
                          int LdA, T *const *B, int LdB, int Count) {
  return trsmEach(H, Where, Half, Trans, Unit, M, N, Alpha, Argument::list(A),
                  LdA, Argument::list(B), LdB, Count);
}
DEFINE_ALL(trsmBatched, 12, trsmBatched)

/// BLAS works in place, so C begins as a copy of B.
template <typename T>
static Status trmm(Handle H, Side Where, Fill Half, Op Trans, Diag Unit, int M,
                   int N, const T *Alpha, const T *A, int LdA, const T *B,
                   int LdB, T *C, int LdC) {
  if (!isTriangular(Where, Half, Trans, Unit, M, N, LdA, LdB) ||
      !holds(LdC, M) || !Alpha)
    return Invalid;
  Routine Multiply = Routine::fortran(nameFor<T>("trmm"));
  if (!Multiply)
    return NoLibrary;
  if (!M || !N)
    return Success;
  return submit(H, [=, Factor = scalar(H, Alpha)] {
    if (B != C && !Factor.isZero()) {
      if (!B || !C)
        return cudaErrorIllegalAddress;
      for (size_t J = 0; J != size_t(N); ++J)
        std::copy_n(B + J * LdB, M, C + J * LdC);
    }
    return Multiply.run(
        {Where, Half, Trans, Unit, M, N, Factor, A, LdA, C, LdC});
  });
}
DEFINE_ALL(trmm_v2, 13, trmm)
