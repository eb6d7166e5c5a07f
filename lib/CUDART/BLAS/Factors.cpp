//===- Factors.cpp - cuBLAS's batches of LU factorizations ----------------===//

#include "Routines.h"
#include <numeric>

using namespace weft::cuda::blas;

/// Returns the column, from 1, of the first pivot that is zero, or 0. LAPACK
/// has no such routine.
template <typename V> static int factorWithoutPivoting(int N, V *A, size_t Ld) {
  int Singular = 0;
  for (int K = 0; K != N; ++K) {
    V *Column = A + K * Ld;
    if (Column[K] == V(0)) {
      Singular = Singular ? Singular : K + 1;
      continue;
    }
    for (int I = K + 1; I != N; ++I)
      Column[I] /= Column[K];
    for (int J = K + 1; J != N; ++J)
      for (int I = K + 1; I != N; ++I)
        A[J * Ld + I] -= Column[I] * A[J * Ld + K];
  }
  return Singular;
}

template <typename T>
static Status getrf(Handle H, int N, T *const *A, int LdA, int *Pivots,
                    int *Info, int Count) {
  using V = typename Element<T>::Value;
  if (!areValid(N, Count) || !holds(LdA, N))
    return Invalid;
  if (!N || !Count)
    return Success;
  if (Pivots)
    return call(
        H, nameFor<T>("getrf"),
        {N, N, Argument::list(A), LdA, strided(Pivots, N), strided(Info, 1)},
        Count);
  return submit(H, [=] {
    for (int Item = 0; Item != Count; ++Item) {
      if (!A || !A[Item])
        return cudaErrorIllegalAddress;
      int Found = factorWithoutPivoting(N, reinterpret_cast<V *>(A[Item]), LdA);
      if (Info)
        Info[Item] = Found;
    }
    return cudaSuccess;
  });
}
DEFINE_ALL(getrfBatched, 6, getrf)

/// The pivots of one item of a batch, where null stands for no exchanges.
static std::vector<int> getPivots(const int *Pivots, int N, size_t Item) {
  std::vector<int> Own(N);
  if (Pivots)
    std::copy_n(Pivots + Item * N, N, Own.begin());
  else
    std::iota(Own.begin(), Own.end(), 1);
  return Own;
}

/// \p Info is the host's, and gets minus the position of a bad argument.
template <typename T>
static Status getrs(Handle H, Op Trans, int N, int Columns, const T *const *A,
                    int LdA, const int *Pivots, T *const *B, int LdB, int *Info,
                    int Count) {
  if (!Info || Count < 0)
    return Invalid;
  *Info = !isValid(Trans)  ? -1
          : N < 0          ? -2
          : Columns < 0    ? -3
          : !holds(LdA, N) ? -5
          : !holds(LdB, N) ? -8
                           : 0;
  if (*Info)
    return Invalid;
  Routine Solve = Routine::fortran(nameFor<T>("getrs"));
  if (!Solve)
    return NoLibrary;
  return submit(H, [=] {
    for (int Item = 0, Unused = 0; Item != Count; ++Item)
      if (cudaError_t Error =
              Solve.run({Trans, N, Columns, Argument::list(A).get(Item), LdA,
                         getPivots(Pivots, N, Item).data(),
                         Argument::list(B).get(Item), LdB, &Unused}))
        return Error;
    return cudaSuccess;
  });
}
DEFINE_ALL(getrsBatched, 10, getrs)

template <typename T>
static Status getri(Handle H, int N, const T *const *A, int LdA,
                    const int *Pivots, T *const *C, int LdC, int *Info,
                    int Count) {
  if (!areValid(N, Count) || !holds(LdA, N) || !holds(LdC, N))
    return Invalid;
  if (!N || !Count)
    return Success;
  Routine Invert = Routine::fortran(nameFor<T>("getri"));
  if (!Invert)
    return NoLibrary;
  return submit(H, [=] {
    std::vector<T> Work(N);
    for (int Item = 0; Item != Count; ++Item) {
      if (!A || !C || !A[Item] || !C[Item] || !Info)
        return cudaErrorIllegalAddress;
      if (A[Item] != C[Item])
        for (size_t J = 0; J != size_t(N); ++J)
          std::copy_n(A[Item] + J * LdA, N, C[Item] + J * LdC);
      Invert.run({N, C[Item], LdC, getPivots(Pivots, N, Item).data(),
                  Work.data(), N, Info + Item});
    }
    return cudaSuccess;
  });
}
DEFINE_ALL(getriBatched, 8, getri)
