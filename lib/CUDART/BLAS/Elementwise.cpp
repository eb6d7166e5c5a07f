//===- Elementwise.cpp - cuBLAS's sums and scalings of matrices -----------===//

#include "Routines.h"

using namespace weft::cuda::blas;

/// The side of the squares in which a transposition stays in the cache.
static constexpr size_t BlockSide = 32;

namespace {
/// One operand of a sum: a factor times a matrix, which may be transposed.
template <typename V> struct Term {
  bool isMissing() const { return Factor != V(0) && !Matrix; }

  /// The matrix is not read if the factor is zero.
  V at(size_t Row, size_t Column) const {
    if (Factor == V(0))
      return 0;
    V Value = Matrix[Trans ? Row * Leading + Column : Column * Leading + Row];
    if constexpr (!std::is_floating_point_v<V>)
      if (Trans == CUBLAS_OP_C)
        Value = std::conj(Value);
    return Factor * Value;
  }

  V Factor;
  const V *Matrix;
  int Leading;
  Op Trans;
};
} // namespace

template <typename V>
static cudaError_t add(size_t M, size_t N, Term<V> A, Term<V> B, V *C,
                       int LdC) {
  if (A.isMissing() || B.isMissing() || !C)
    return cudaErrorIllegalAddress;
  size_t Height = A.Trans || B.Trans ? BlockSide : M;
  for (size_t Left = 0; Left < N; Left += BlockSide)
    for (size_t Top = 0; Top < M; Top += Height)
      for (size_t J = Left; J != std::min(Left + BlockSide, N); ++J)
        for (size_t I = Top, End = std::min(Top + Height, M); I != End; ++I)
          C[J * LdC + I] = A.at(I, J) + B.at(I, J);
  return cudaSuccess;
}

template <typename T>
static Status geam(Handle H, Op TransA, Op TransB, int M, int N, const T *Alpha,
                   const T *A, int LdA, const T *Beta, const T *B, int LdB,
                   T *C, int LdC) {
  using V = typename Element<T>::Value;
  auto Suits = [&](const T *Matrix, int Leading, Op Trans) {
    return holds(Leading, Trans ? N : M) &&
           (Matrix != C || (!Trans && Leading == LdC));
  };
  if (!areValid(TransA, TransB, M, N) || !Suits(A, LdA, TransA) ||
      !Suits(B, LdB, TransB) || !holds(LdC, M) || !Alpha || !Beta)
    return Invalid;
  if (!M || !N)
    return Success;
  Argument OfA = scalar(H, Alpha), OfB = scalar(H, Beta);
  return submit(H, [=] {
    return add<V>(M, N,
                  {*OfA.as<V>(), reinterpret_cast<const V *>(A), LdA, TransA},
                  {*OfB.as<V>(), reinterpret_cast<const V *>(B), LdB, TransB},
                  reinterpret_cast<V *>(C), LdC);
  });
}
DEFINE_ALL(geam, 12, geam)

template <typename T>
static Status dgmm(Handle H, Side Where, int M, int N, const T *A, int LdA,
                   const T *X, int IncX, T *C, int LdC) {
  using V = typename Element<T>::Value;
  if (!areValid(Where, M, N) || !holds(LdA, M) || !holds(LdC, M))
    return Invalid;
  if (!M || !N)
    return Success;
  return submit(H, [=] {
    if (!A || !X || !C)
      return cudaErrorIllegalAddress;
    bool ScalesRows = Where == CUBLAS_SIDE_LEFT;
    const V *Diagonal = reinterpret_cast<const V *>(X);
    // As everywhere in BLAS, a negative step begins at the far end.
    if (IncX < 0)
      Diagonal -= ptrdiff_t((ScalesRows ? M : N) - 1) * IncX;
    for (ptrdiff_t J = 0; J != N; ++J)
      for (ptrdiff_t I = 0; I != M; ++I)
        reinterpret_cast<V *>(C)[J * LdC + I] =
            reinterpret_cast<const V *>(A)[J * LdA + I] *
            Diagonal[(ScalesRows ? I : J) * IncX];
    return cudaSuccess;
  });
}
DEFINE_ALL(dgmm, 9, dgmm)
