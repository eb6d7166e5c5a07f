//===- Handles.cpp - What cuBLAS does without a BLAS ----------------------===//

#include "Routines.h"
#include <optional>
#include <utility>

using namespace weft::cuda::blas;

namespace {
struct Description {
  const char *Name, *Text;
};
} // namespace

static Description describe(Status Code) {
  switch (Code) {
#define DESCRIBE(Name, Text)                                                   \
  case CUBLAS_STATUS_##Name:                                                   \
    return {"CUBLAS_STATUS_" #Name, Text};
    DESCRIBE(SUCCESS, "success")
    DESCRIBE(NOT_INITIALIZED, "there is no handle, or OpenBLAS is missing")
    DESCRIBE(ALLOC_FAILED, "out of memory")
    DESCRIBE(INVALID_VALUE, "invalid argument")
    DESCRIBE(ARCH_MISMATCH, "the device lacks a feature")
    DESCRIBE(MAPPING_ERROR, "a copy failed")
    DESCRIBE(EXECUTION_FAILED, "the routine could not run")
    DESCRIBE(INTERNAL_ERROR, "internal error")
    DESCRIBE(NOT_SUPPORTED, "operation not supported")
    DESCRIBE(LICENSE_ERROR, "a licence is missing")
#undef DESCRIBE
  }
  return {"unrecognized status", "unrecognized status"};
}

const char *cublasGetStatusName(Status Code) { return describe(Code).Name; }
const char *cublasGetStatusString(Status Code) { return describe(Code).Text; }

template <typename T> static Status answer(T *Out, T Value) {
  if (!Out)
    return Invalid;
  *Out = Value;
  return Success;
}

template <typename T>
static Status get(cublasHandle_t H, T cublasContext::*Field, T *Out) {
  return H ? answer(Out, H->*Field) : CUBLAS_STATUS_NOT_INITIALIZED;
}

template <typename T>
static Status set(cublasHandle_t H, T cublasContext::*Field, T Value,
                  bool IsValid) {
  if (!H)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  return IsValid ? answer(&(H->*Field), Value) : Invalid;
}

Status cublasCreate_v2(cublasHandle_t *H) {
  if (!H)
    return Invalid;
  *H = new (std::nothrow) cublasContext;
  return *H ? Success : CUBLAS_STATUS_ALLOC_FAILED;
}

Status cublasDestroy_v2(cublasHandle_t H) {
  if (!H)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  delete H;
  // cuBLAS frees memory here, which waits for the device, and programs that
  // read managed memory next rely on that.
  cudaDeviceSynchronize();
  return Success;
}

Status cublasGetVersion_v2(cublasHandle_t, int *Version) {
  return answer(Version, CUBLAS_VERSION);
}

Status cublasGetProperty(libraryPropertyType Part, int *Value) {
  constexpr int Parts[] = {CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR,
                           CUBLAS_VER_PATCH};
  return unsigned(Part) <= PATCH_LEVEL ? answer(Value, Parts[Part]) : Invalid;
}

Status cublasGetStream_v2(cublasHandle_t H, cudaStream_t *Stream) {
  return get(H, &cublasContext::Stream, Stream);
}

Status cublasSetStream_v2(cublasHandle_t H, cudaStream_t Stream) {
  return set(H, &cublasContext::Stream, Stream, true);
}

Status cublasGetPointerMode_v2(cublasHandle_t H, cublasPointerMode_t *Mode) {
  return get(H, &cublasContext::Pointers, Mode);
}

Status cublasSetPointerMode_v2(cublasHandle_t H, cublasPointerMode_t Mode) {
  return set(H, &cublasContext::Pointers, Mode,
             unsigned(Mode) <= CUBLAS_POINTER_MODE_DEVICE);
}

Status cublasGetAtomicsMode(cublasHandle_t H, cublasAtomicsMode_t *Mode) {
  return get(H, &cublasContext::Atomics, Mode);
}

Status cublasSetAtomicsMode(cublasHandle_t H, cublasAtomicsMode_t Mode) {
  return set(H, &cublasContext::Atomics, Mode,
             unsigned(Mode) <= CUBLAS_ATOMICS_ALLOWED);
}

Status cublasGetMathMode(cublasHandle_t H, cublasMath_t *Mode) {
  return get(H, &cublasContext::Math, Mode);
}

Status cublasSetMathMode(cublasHandle_t H, cublasMath_t Mode) {
  unsigned Base = Mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
  return set(H, &cublasContext::Math, Mode, Base <= CUBLAS_TF32_TENSOR_OP_MATH);
}

Status cublasSetWorkspace_v2(cublasHandle_t H, void *Workspace, size_t) {
  constexpr uintptr_t Alignment = 256;
  if (!H)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  return uintptr_t(Workspace) % Alignment ? Invalid : Success;
}

/// A vector is a matrix of one row.
static Status copyMatrix(int Rows, int Columns, int Size, const void *From,
                         int FromLeading, void *To, int ToLeading,
                         std::optional<cudaStream_t> Stream) {
  if (!areValid(Rows, Columns) || Size <= 0 || FromLeading <= 0 ||
      ToLeading <= 0)
    return Invalid;
  size_t Width = size_t(Rows) * Size, Height = Columns;
  size_t FromPitch = size_t(FromLeading) * Size,
         ToPitch = size_t(ToLeading) * Size;
  if (FromPitch == Width && ToPitch == Width)
    FromPitch = ToPitch = Width *= std::exchange(Height, 1);
  cudaError_t Error =
      Stream ? cudaMemcpy2DAsync(To, ToPitch, From, FromPitch, Width, Height,
                                 cudaMemcpyDefault, *Stream)
             : cudaMemcpy2D(To, ToPitch, From, FromPitch, Width, Height,
                            cudaMemcpyDefault);
  return Error ? CUBLAS_STATUS_MAPPING_ERROR : Success;
}

#define DEFINE_COPIES(Vector, Matrix)                                          \
  extern "C" Status Vector(EACH6(PARAM, Vector)) {                             \
    return copyMatrix(1, EACH6(ARG, Vector), std::nullopt);                    \
  }                                                                            \
  extern "C" Status Vector##Async(EACH7(PARAM, Vector##Async)) {               \
    return copyMatrix(1, EACH7(ARG, Vector##Async));                           \
  }                                                                            \
  extern "C" Status Matrix(EACH7(PARAM, Matrix)) {                             \
    return copyMatrix(EACH7(ARG, Matrix), std::nullopt);                       \
  }                                                                            \
  extern "C" Status Matrix##Async(EACH8(PARAM, Matrix##Async)) {               \
    return copyMatrix(EACH8(ARG, Matrix##Async));                              \
  }
DEFINE_COPIES(cublasSetVector, cublasSetMatrix)
DEFINE_COPIES(cublasGetVector, cublasGetMatrix)
