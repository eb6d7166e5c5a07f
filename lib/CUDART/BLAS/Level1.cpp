//===- Level1.cpp - cuBLAS's routines on vectors --------------------------===//

#include "Routines.h"

using namespace weft::cuda::blas;

/// A Fortran function of one vector. It gives 0 unless the step is positive.
template <typename T, typename R>
static Status reduce(Handle H, const char *Name, int N, const T *X, int IncX,
                     R *Result) {
  Routine Called = Routine::fortran(Name);
  if (!Called || !Result)
    return Called ? Invalid : NoLibrary;
  return submitForResult(H, [=] {
    if (N <= 0 || IncX <= 0)
      *Result = 0;
    else if (X)
      *Result =
          Called.as<R(const int *, const void *, const int *)>()(&N, X, &IncX);
    else
      return cudaErrorIllegalAddress;
    return cudaSuccess;
  });
}
DEFINE(cublasIsamax_v2, 4, reduce, "isamax")
DEFINE(cublasIdamax_v2, 4, reduce, "idamax")
DEFINE(cublasIcamax_v2, 4, reduce, "icamax")
DEFINE(cublasIzamax_v2, 4, reduce, "izamax")
DEFINE(cublasIsamin_v2, 4, reduce, "isamin")
DEFINE(cublasIdamin_v2, 4, reduce, "idamin")
DEFINE(cublasIcamin_v2, 4, reduce, "icamin")
DEFINE(cublasIzamin_v2, 4, reduce, "izamin")
DEFINE(cublasSasum_v2, 4, reduce, "sasum")
DEFINE(cublasDasum_v2, 4, reduce, "dasum")
DEFINE(cublasScasum_v2, 4, reduce, "scasum")
DEFINE(cublasDzasum_v2, 4, reduce, "dzasum")
DEFINE(cublasSnrm2_v2, 4, reduce, "snrm2")
DEFINE(cublasDnrm2_v2, 4, reduce, "dnrm2")
DEFINE(cublasScnrm2_v2, 4, reduce, "scnrm2")
DEFINE(cublasDznrm2_v2, 4, reduce, "dznrm2")

/// By the C interface, since compilers differ in how Fortran returns a complex
/// number.
template <typename T>
static Status dot(Handle H, const char *Stem, int N, const T *X, int IncX,
                  const T *Y, int IncY, T *Result) {
  Routine Called("cblas_" + nameFor<T>(Stem));
  if (!Called || !Result)
    return Called ? Invalid : NoLibrary;
  return submitForResult(H, [=] {
    if (N > 0 && (!X || !Y))
      return cudaErrorIllegalAddress;
    if constexpr (std::is_floating_point_v<T>)
      *Result = Called.as<T(int, const T *, int, const T *, int)>()(N, X, IncX,
                                                                    Y, IncY);
    else
      Called.as<void(int, const void *, int, const void *, int, void *)>()(
          N, X, IncX, Y, IncY, Result);
    return cudaSuccess;
  });
}
DEFINE_REAL(dot_v2, 6, dot, "dot")
DEFINE_COMPLEX(dotu_v2, 6, dot, "dotu_sub")
DEFINE_COMPLEX(dotc_v2, 6, dot, "dotc_sub")

template <typename T>
static Status axpy(Handle H, int N, const T *Alpha, const T *X, int IncX, T *Y,
                   int IncY) {
  return call(H, nameFor<T>("axpy"), {N, scalar(H, Alpha), X, IncX, Y, IncY});
}
DEFINE_ALL(axpy_v2, 6, axpy)

template <typename T>
static Status move(Handle H, const char *Stem, int N, const T *X, int IncX,
                   T *Y, int IncY) {
  return call(H, nameFor<T>(Stem), {N, X, IncX, Y, IncY});
}
DEFINE_ALL(copy_v2, 5, move, "copy")
DEFINE_ALL(swap_v2, 5, move, "swap")

template <typename T, typename S>
static Status scal(Handle H, const char *Stem, int N, const S *Alpha, T *X,
                   int IncX) {
  return call(H, nameFor<T>(Stem), {N, scalar(H, Alpha), X, IncX});
}
DEFINE_ALL(scal_v2, 4, scal, "scal")
DEFINE(cublasCsscal_v2, 4, scal, "sscal")
DEFINE(cublasZdscal_v2, 4, scal, "dscal")

template <typename T, typename R, typename S>
static Status rot(Handle H, const char *Stem, int N, T *X, int IncX, T *Y,
                  int IncY, const R *Cosine, const S *Sine) {
  return call(H, nameFor<T>(Stem),
              {N, X, IncX, Y, IncY, scalar(H, Cosine), scalar(H, Sine)});
}
DEFINE_ALL(rot_v2, 7, rot, "rot")
DEFINE(cublasCsrot_v2, 7, rot, "srot")
DEFINE(cublasZdrot_v2, 7, rot, "drot")

template <typename T>
static Status rotm(Handle H, int N, T *X, int IncX, T *Y, int IncY,
                   const T *Params) {
  return call(
      H, nameFor<T>("rotm"),
      {N, X, IncX, Y, IncY, Argument::scalar(H, Params, 5 * sizeof(T))});
}
DEFINE_REAL(rotm_v2, 6, rotm)

/// All operands are scalars, so the host's need no stream.
template <typename T, typename... Rest>
static Status makeRotation(Handle H, const char *Stem, T *First,
                           Rest *...Others) {
  if (H.Pointers == CUBLAS_POINTER_MODE_DEVICE)
    return call(H, nameFor<T>(Stem), {First, Others...});
  Routine Called = Routine::fortran(nameFor<T>(Stem));
  if (!Called)
    return NoLibrary;
  return Called.run({First, Others...}) ? Invalid : Success;
}
DEFINE_ALL(rotg_v2, 4, makeRotation, "rotg")
DEFINE_REAL(rotmg_v2, 5, makeRotation, "rotmg")
