//===- ArrayCopies.cpp - Copies to and from arrays, in one or two axes ----===//

#include "Arrays.h"

using namespace weft::cuda;

namespace {
/// A part of an array's first slice, as plain memory.
struct Part {
  char *Start = nullptr;
  size_t Pitch = 0;
  cudaError_t Error = cudaSuccess;
};
} // namespace

/// \p Width bytes of \p Height rows. If \p MayWrap, there is one row, which may
/// go on in the next.
static Part findPart(cudaArray_const_t Handle, size_t X, size_t Y, size_t Width,
                     size_t Height, bool MayWrap, cudaMemcpyKind Kind,
                     cudaMemcpyKind Backward) {
  std::optional<Array> Found = findArray(Handle);
  if (!Found)
    return {.Error = cudaErrorInvalidResourceHandle};
  if (Kind == cudaMemcpyHostToHost || Kind == Backward)
    return {.Error = cudaErrorInvalidMemcpyDirection};
  auto [Texels, Pitch, Row, Rows] = Found->getTexels();
  if (X > Row || Y > Rows || Height > Rows - Y ||
      Width > (MayWrap ? (Rows - Y) * Row : Row) - X)
    return {.Error = cudaErrorInvalidValue};
  return {static_cast<char *>(Texels) + Y * Pitch + X, Pitch};
}

static Part into(cudaArray_t Handle, size_t X, size_t Y, size_t Width,
                 std::optional<size_t> Height, cudaMemcpyKind Kind) {
  return findPart(Handle, X, Y, Width, Height.value_or(1), !Height, Kind,
                  cudaMemcpyDeviceToHost);
}

static Part outOf(cudaArray_const_t Handle, size_t X, size_t Y, size_t Width,
                  std::optional<size_t> Height, cudaMemcpyKind Kind) {
  return findPart(Handle, X, Y, Width, Height.value_or(1), !Height, Kind,
                  cudaMemcpyHostToDevice);
}

cudaError_t api::cudaMemcpyToArray(cudaArray_t Handle, size_t X, size_t Y,
                                   const void *From, size_t Size,
                                   cudaMemcpyKind Kind) {
  Part To = into(Handle, X, Y, Size, std::nullopt, Kind);
  return To.Error ? To.Error : api::cudaMemcpy(To.Start, From, Size, Kind);
}

cudaError_t api::cudaMemcpyToArrayAsync(cudaArray_t Handle, size_t X, size_t Y,
                                        const void *From, size_t Size,
                                        cudaMemcpyKind Kind,
                                        cudaStream_t Stream) {
  Part To = into(Handle, X, Y, Size, std::nullopt, Kind);
  return To.Error ? To.Error
                  : api::cudaMemcpyAsync(To.Start, From, Size, Kind, Stream);
}

cudaError_t api::cudaMemcpyFromArray(void *To, cudaArray_const_t Handle,
                                     size_t X, size_t Y, size_t Size,
                                     cudaMemcpyKind Kind) {
  Part From = outOf(Handle, X, Y, Size, std::nullopt, Kind);
  return From.Error ? From.Error : api::cudaMemcpy(To, From.Start, Size, Kind);
}

cudaError_t api::cudaMemcpyFromArrayAsync(void *To, cudaArray_const_t Handle,
                                          size_t X, size_t Y, size_t Size,
                                          cudaMemcpyKind Kind,
                                          cudaStream_t Stream) {
  Part From = outOf(Handle, X, Y, Size, std::nullopt, Kind);
  return From.Error ? From.Error
                    : api::cudaMemcpyAsync(To, From.Start, Size, Kind, Stream);
}

cudaError_t api::cudaMemcpyArrayToArray(cudaArray_t To, size_t ToX, size_t ToY,
                                        cudaArray_const_t Handle, size_t X,
                                        size_t Y, size_t Size,
                                        cudaMemcpyKind Kind) {
  Part From = outOf(Handle, X, Y, Size, std::nullopt, Kind);
  return From.Error
             ? From.Error
             : api::cudaMemcpyToArray(To, ToX, ToY, From.Start, Size, Kind);
}

cudaError_t api::cudaMemcpy2DToArray(cudaArray_t Handle, size_t X, size_t Y,
                                     const void *From, size_t Pitch,
                                     size_t Width, size_t Height,
                                     cudaMemcpyKind Kind) {
  Part To = into(Handle, X, Y, Width, Height, Kind);
  return To.Error ? To.Error
                  : api::cudaMemcpy2D(To.Start, To.Pitch, From, Pitch, Width,
                                      Height, Kind);
}

cudaError_t api::cudaMemcpy2DToArrayAsync(cudaArray_t Handle, size_t X,
                                          size_t Y, const void *From,
                                          size_t Pitch, size_t Width,
                                          size_t Height, cudaMemcpyKind Kind,
                                          cudaStream_t Stream) {
  Part To = into(Handle, X, Y, Width, Height, Kind);
  return To.Error ? To.Error
                  : api::cudaMemcpy2DAsync(To.Start, To.Pitch, From, Pitch,
                                           Width, Height, Kind, Stream);
}

cudaError_t api::cudaMemcpy2DFromArray(void *To, size_t Pitch,
                                       cudaArray_const_t Handle, size_t X,
                                       size_t Y, size_t Width, size_t Height,
                                       cudaMemcpyKind Kind) {
  Part From = outOf(Handle, X, Y, Width, Height, Kind);
  return From.Error ? From.Error
                    : api::cudaMemcpy2D(To, Pitch, From.Start, From.Pitch,
                                        Width, Height, Kind);
}

cudaError_t api::cudaMemcpy2DFromArrayAsync(void *To, size_t Pitch,
                                            cudaArray_const_t Handle, size_t X,
                                            size_t Y, size_t Width,
                                            size_t Height, cudaMemcpyKind Kind,
                                            cudaStream_t Stream) {
  Part From = outOf(Handle, X, Y, Width, Height, Kind);
  return From.Error ? From.Error
                    : api::cudaMemcpy2DAsync(To, Pitch, From.Start, From.Pitch,
                                             Width, Height, Kind, Stream);
}

cudaError_t api::cudaMemcpy2DArrayToArray(cudaArray_t To, size_t ToX,
                                          size_t ToY, cudaArray_const_t Handle,
                                          size_t X, size_t Y, size_t Width,
                                          size_t Height, cudaMemcpyKind Kind) {
  Part From = outOf(Handle, X, Y, Width, Height, Kind);
  return From.Error ? From.Error
                    : api::cudaMemcpy2DToArray(To, ToX, ToY, From.Start,
                                               From.Pitch, Width, Height, Kind);
}
