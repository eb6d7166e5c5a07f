//===- Level2.cpp - cuBLAS's routines on a matrix and vectors -------------===//

#include "Routines.h"

using namespace weft::cuda::blas;

template <typename T>
static Status gemvEach(Handle H, Op Trans, int M, int N, const T *Alpha,
                       const Argument &A, int LdA, const Argument &X, int IncX,
                       const T *Beta, const Argument &Y, int IncY,
                       int Count = 1) {
  if (!areValid(Trans, M, N, Count) || !holds(LdA, M) || !IncX || !IncY)
    return Invalid;
  return call(H, nameFor<T>("gemv"),
              {Trans, M, N, scalar(H, Alpha), A, LdA, X, IncX, scalar(H, Beta),
               Y, IncY},
              Count);
}
DEFINE_ALL(gemv_v2, 11, gemvEach)

template <typename T>
static Status gemvBatched(Handle H, Op Trans, int M, int N, const T *Alpha,
                          const T *const *A, int LdA, const T *const *X,
                          int IncX, const T *Beta, T *const *Y, int IncY,
                          int Count) {
  return gemvEach(H, Trans, M, N, Alpha, Argument::list(A), LdA,
                  Argument::list(X), IncX, Beta, Argument::list(Y), IncY,
                  Count);
}
DEFINE_ALL(gemvBatched, 12, gemvBatched)

template <typename T>
static Status gemvStrided(Handle H, Op Trans, int M, int N, const T *Alpha,
                          const T *A, int LdA, long long StrideA, const T *X,
                          int IncX, long long StrideX, const T *Beta, T *Y,
                          int IncY, long long StrideY, int Count) {
  return gemvEach(H, Trans, M, N, Alpha, strided(A, StrideA), LdA,
                  strided(X, StrideX), IncX, Beta, strided(Y, StrideY), IncY,
                  Count);
}
DEFINE_ALL(gemvStridedBatched, 15, gemvStrided)

template <typename T>
static Status gbmv(Handle H, Op Trans, int M, int N, int Below, int Above,
                   const T *Alpha, const T *A, int LdA, const T *X, int IncX,
                   const T *Beta, T *Y, int IncY) {
  if (!areValid(Trans, M, N, Below, Above) ||
      !holds(LdA, 1LL + Below + Above) || !IncX || !IncY)
    return Invalid;
  return call(H, nameFor<T>("gbmv"),
              {Trans, M, N, Below, Above, scalar(H, Alpha), A, LdA, X, IncX,
               scalar(H, Beta), Y, IncY});
}
DEFINE_ALL(gbmv_v2, 13, gbmv)

template <typename T>
static Status ger(Handle H, const char *Stem, int M, int N, const T *Alpha,
                  const T *X, int IncX, const T *Y, int IncY, T *A, int LdA) {
  if (!areValid(M, N) || !holds(LdA, M) || !IncX || !IncY)
    return Invalid;
  return call(H, nameFor<T>(Stem),
              {M, N, scalar(H, Alpha), X, IncX, Y, IncY, A, LdA});
}
DEFINE_REAL(ger_v2, 9, ger, "ger")
DEFINE_COMPLEX(geru_v2, 9, ger, "geru")
DEFINE_COMPLEX(gerc_v2, 9, ger, "gerc")

template <typename T>
static Status triangular(Handle H, const char *Stem, Fill Half, Op Trans,
                         Diag Unit, int N, const T *A, int LdA, T *X,
                         int IncX) {
  if (!areValid(Half, Trans, Unit, N) || !holds(LdA, N) || !IncX)
    return Invalid;
  return call(H, nameFor<T>(Stem), {Half, Trans, Unit, N, A, LdA, X, IncX});
}
DEFINE_ALL(trmv_v2, 8, triangular, "trmv")
DEFINE_ALL(trsv_v2, 8, triangular, "trsv")

template <typename T>
static Status triangularBand(Handle H, const char *Stem, Fill Half, Op Trans,
                             Diag Unit, int N, int K, const T *A, int LdA, T *X,
                             int IncX) {
  if (!areValid(Half, Trans, Unit, N, K) || !holds(LdA, K + 1LL) || !IncX)
    return Invalid;
  return call(H, nameFor<T>(Stem), {Half, Trans, Unit, N, K, A, LdA, X, IncX});
}
DEFINE_ALL(tbmv_v2, 9, triangularBand, "tbmv")
DEFINE_ALL(tbsv_v2, 9, triangularBand, "tbsv")

template <typename T>
static Status triangularPacked(Handle H, const char *Stem, Fill Half, Op Trans,
                               Diag Unit, int N, const T *A, T *X, int IncX) {
  if (!areValid(Half, Trans, Unit, N) || !IncX)
    return Invalid;
  return call(H, nameFor<T>(Stem), {Half, Trans, Unit, N, A, X, IncX});
}
DEFINE_ALL(tpmv_v2, 7, triangularPacked, "tpmv")
DEFINE_ALL(tpsv_v2, 7, triangularPacked, "tpsv")

template <typename T>
static Status symv(Handle H, const char *Stem, Fill Half, int N, const T *Alpha,
                   const T *A, int LdA, const T *X, int IncX, const T *Beta,
                   T *Y, int IncY) {
  if (!areValid(Half, N) || !holds(LdA, N) || !IncX || !IncY)
    return Invalid;
  return call(
      H, nameFor<T>(Stem),
      {Half, N, scalar(H, Alpha), A, LdA, X, IncX, scalar(H, Beta), Y, IncY});
}
DEFINE_ALL(symv_v2, 10, symv, "symv")
DEFINE_COMPLEX(hemv_v2, 10, symv, "hemv")

template <typename T>
static Status sbmv(Handle H, const char *Stem, Fill Half, int N, int K,
                   const T *Alpha, const T *A, int LdA, const T *X, int IncX,
                   const T *Beta, T *Y, int IncY) {
  if (!areValid(Half, N, K) || !holds(LdA, K + 1LL) || !IncX || !IncY)
    return Invalid;
  return call(H, nameFor<T>(Stem),
              {Half, N, K, scalar(H, Alpha), A, LdA, X, IncX, scalar(H, Beta),
               Y, IncY});
}
DEFINE_REAL(sbmv_v2, 11, sbmv, "sbmv")
DEFINE_COMPLEX(hbmv_v2, 11, sbmv, "hbmv")

template <typename T>
static Status spmv(Handle H, const char *Stem, Fill Half, int N, const T *Alpha,
                   const T *A, const T *X, int IncX, const T *Beta, T *Y,
                   int IncY) {
  if (!areValid(Half, N) || !IncX || !IncY)
    return Invalid;
  return call(
      H, nameFor<T>(Stem),
      {Half, N, scalar(H, Alpha), A, X, IncX, scalar(H, Beta), Y, IncY});
}
DEFINE_REAL(spmv_v2, 9, spmv, "spmv")
DEFINE_COMPLEX(hpmv_v2, 9, spmv, "hpmv")

template <typename T, typename S>
static Status syr(Handle H, const char *Stem, Fill Half, int N, const S *Alpha,
                  const T *X, int IncX, T *A, int LdA) {
  if (!areValid(Half, N) || !holds(LdA, N) || !IncX)
    return Invalid;
  return call(H, nameFor<T>(Stem),
              {Half, N, scalar(H, Alpha), X, IncX, A, LdA});
}
DEFINE_ALL(syr_v2, 7, syr, "syr")
DEFINE_COMPLEX(her_v2, 7, syr, "her")

template <typename T, typename S>
static Status spr(Handle H, const char *Stem, Fill Half, int N, const S *Alpha,
                  const T *X, int IncX, T *A) {
  if (!areValid(Half, N) || !IncX)
    return Invalid;
  return call(H, nameFor<T>(Stem), {Half, N, scalar(H, Alpha), X, IncX, A});
}
DEFINE_REAL(spr_v2, 6, spr, "spr")
DEFINE_COMPLEX(hpr_v2, 6, spr, "hpr")

template <typename T>
static Status syr2(Handle H, const char *Stem, Fill Half, int N, const T *Alpha,
                   const T *X, int IncX, const T *Y, int IncY, T *A, int LdA) {
  if (!areValid(Half, N) || !holds(LdA, N) || !IncX || !IncY)
    return Invalid;
  return call(H, nameFor<T>(Stem),
              {Half, N, scalar(H, Alpha), X, IncX, Y, IncY, A, LdA});
}
DEFINE_ALL(syr2_v2, 9, syr2, "syr2")
DEFINE_COMPLEX(her2_v2, 9, syr2, "her2")

template <typename T>
static Status spr2(Handle H, const char *Stem, Fill Half, int N, const T *Alpha,
                   const T *X, int IncX, const T *Y, int IncY, T *A) {
  if (!areValid(Half, N) || !IncX || !IncY)
    return Invalid;
  return call(H, nameFor<T>(Stem),
              {Half, N, scalar(H, Alpha), X, IncX, Y, IncY, A});
}
DEFINE_REAL(spr2_v2, 8, spr2, "spr2")
DEFINE_COMPLEX(hpr2_v2, 8, spr2, "hpr2")
