//===- Routines.h - Calls of OpenBLAS in a stream's order -------*- C++ -*-===//
//
// cuBLAS's routines are Fortran's with a handle in front, so most only check
// their arguments and name the routine to call. The checks must be whole:
// OpenBLAS would print a complaint, and no status would reach the program.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_CUDART_BLAS_ROUTINES_H
#define WEFT_LIB_CUDART_BLAS_ROUTINES_H

#include "../Parameters.h"
#include <algorithm>
#include <complex>
#include <cublas_api.h>
#include <functional>
#include <span>
#include <string>
#include <vector>

struct cublasContext {
  cudaStream_t Stream = nullptr;
  cublasPointerMode_t Pointers = CUBLAS_POINTER_MODE_HOST;
  cublasAtomicsMode_t Atomics = CUBLAS_ATOMICS_NOT_ALLOWED;
  cublasMath_t Math = CUBLAS_DEFAULT_MATH;
};

namespace weft::cuda::blas {

using Handle = const cublasContext &;
using Status = cublasStatus_t;
using Op = cublasOperation_t;
using Fill = cublasFillMode_t;
using Diag = cublasDiagType_t;
using Side = cublasSideMode_t;

constexpr Status Success = CUBLAS_STATUS_SUCCESS;
constexpr Status Invalid = CUBLAS_STATUS_INVALID_VALUE;

/// `Value` is the type to compute with, which has the layout of \p T.
template <typename T> struct Element {
  using Value = T;
  static constexpr char Letter = sizeof(T) == 4 ? 's' : 'd';
};
template <> struct Element<cuComplex> {
  using Value = std::complex<float>;
  static constexpr char Letter = 'c';
};
template <> struct Element<cuDoubleComplex> {
  using Value = std::complex<double>;
  static constexpr char Letter = 'z';
};

/// "sgemm" for `float` and "gemm".
template <typename T> std::string nameFor(const char *Stem) {
  return Element<T>::Letter + std::string(Stem);
}

inline bool isValid(Op Trans) { return unsigned(Trans) <= CUBLAS_OP_C; }
inline bool isValid(Fill Half) { return unsigned(Half) <= 1; }
inline bool isValid(Diag Unit) { return unsigned(Unit) <= 1; }
inline bool isValid(Side Where) { return unsigned(Where) <= 1; }
inline bool isValid(int Size) { return Size >= 0; }
/// Whether all are known enumerators, or sizes that are not negative.
bool areValid(auto... Args) { return (isValid(Args) && ...); }
/// Whether columns that lie \p Leading elements apart have room for \p Rows.
inline bool holds(int Leading, long long Rows) {
  return Leading >= std::max(Rows, 1LL);
}

/// What a routine gets the address of.
class Argument {
public:
  Argument(int Number);
  Argument(Op Trans) : Argument(letter("NTC"[Trans])) {}
  Argument(Fill Half) : Argument(letter("LU"[Half])) {}
  Argument(Diag Unit) : Argument(letter("NU"[Unit])) {}
  Argument(Side Where) : Argument(letter("LR"[Where])) {}
  /// An array. That of each further item of a batch is \p Stride bytes on.
  Argument(const void *Array, long long Stride = 0)
      : What(Kind::Array), Address(Array), Stride(Stride) {}
  /// The device's list of the array for each item of a batch.
  static Argument list(const void *Arrays);
  /// The host's scalars are read now, and the device's when the routine runs.
  static Argument scalar(Handle H, const void *Value, size_t Size);

  /// Null if the program gave that.
  void *get(int Item = 0) const;
  template <typename T> T *as(int Item = 0) const {
    return static_cast<T *>(get(Item));
  }
  bool isLetter() const { return What == Kind::Letter; }
  bool isNumber() const { return What == Kind::Number; }
  bool isScalar() const { return What == Kind::Scalar; }
  /// For a number or a scalar.
  bool isZero() const;

private:
  enum class Kind { Number, Letter, Scalar, Array, List };
  Argument(Kind What, const void *Value, size_t Size);
  static Argument letter(char Letter) { return {Kind::Letter, &Letter, 1}; }

  Kind What;
  bool IsCopy = false;
  const void *Address = nullptr;
  long long Stride = 0;
  size_t Size = 0;
  /// The longest are the five parameters of `drotm`.
  alignas(16) char Copy[5 * sizeof(double)] = {};
};

template <typename T> Argument scalar(Handle H, const T *Value) {
  return Argument::scalar(H, Value, sizeof(T));
}
template <typename T> Argument strided(const T *First, long long Stride) {
  return {First, Stride * static_cast<long long>(sizeof(T))};
}

/// One of OpenBLAS's functions.
class Routine {
public:
  /// Loads the library at the first use. If that fails, says why, and the
  /// result is false.
  explicit Routine(const std::string &Symbol);
  static Routine fortran(const std::string &Name) {
    return Routine(Name + "_");
  }

  explicit operator bool() const { return Function; }
  template <typename Fn> Fn *as() const {
    return reinterpret_cast<Fn *>(Function);
  }
  /// Calls a Fortran subroutine for one item of a batch. Fails as a kernel does
  /// if it would use a null pointer.
  cudaError_t run(std::span<const Argument> Args, int Item = 0) const;
  cudaError_t run(std::initializer_list<Argument> Args) const {
    return run(std::span(Args));
  }

private:
  void *Function;
};

/// The status of a routine that OpenBLAS is missing for.
constexpr Status NoLibrary = CUBLAS_STATUS_NOT_INITIALIZED;

/// Runs \p Task in the handle's stream, or adds it to a capture. If it fails,
/// so does the device.
Status submit(Handle H, std::function<cudaError_t()> Task);
/// The same for a task with a result, which the host waits for if it gets it.
Status submitForResult(Handle H, std::function<cudaError_t()> Task);
/// Submits a call of the Fortran subroutine \p Name for each item of a batch.
Status call(Handle H, const std::string &Name,
            std::initializer_list<Argument> Args, int Count = 1);

} // namespace weft::cuda::blas

/// Defines the function \p Name, whose handle \p Arity parameters follow, as a
/// call of \p Function. The remaining arguments go between those and the
/// handle.
#define DEFINE(Name, Arity, Function, ...)                                     \
  extern "C" cublasStatus_t Name(cublasHandle_t H,                             \
                                 EACH##Arity(PARAM_AFTER_HANDLE, Name)) {      \
    return H ? Function(*H, __VA_ARGS__ __VA_OPT__(, ) EACH##Arity(ARG, Name)) \
             : CUBLAS_STATUS_NOT_INITIALIZED;                                  \
  }
#define PARAM_AFTER_HANDLE(F, I)                                               \
  weft::cuda::Parts<decltype(F)>::Param<(I) + 1> Arg##I

/// For the names that are a type's letter and \p Rest.
#define DEFINE_REAL(Rest, ...)                                                 \
  DEFINE(cublasS##Rest, __VA_ARGS__) DEFINE(cublasD##Rest, __VA_ARGS__)
#define DEFINE_COMPLEX(Rest, ...)                                              \
  DEFINE(cublasC##Rest, __VA_ARGS__) DEFINE(cublasZ##Rest, __VA_ARGS__)
#define DEFINE_ALL(...) DEFINE_REAL(__VA_ARGS__) DEFINE_COMPLEX(__VA_ARGS__)

#endif // WEFT_LIB_CUDART_BLAS_ROUTINES_H
