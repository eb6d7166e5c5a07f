//===- Copies.cpp - cudaMemcpy and cudaMemset in all their forms ----------===//

#include "Allocation.h"
#include "Streams.h"
#include <array>
#include <optional>

using namespace weft::cuda;

namespace {
/// The bytes of a row, the rows of a slice, and the slices.
using Box = std::array<size_t, 3>;
/// The stream of an asynchronous call, or none for one that waits.
using When = std::optional<cudaStream_t>;
} // namespace

static weft_place at(const void *Address, size_t RowPitch = 0,
                     size_t SlicePitch = 0) {
  return {nullptr, const_cast<void *>(Address), 0, RowPitch, SlicePitch};
}

static bool isEmpty(const Box &Size) {
  return !Size[0] || !Size[1] || !Size[2];
}

static cudaError_t checkBounds(const weft_place &Place, const Box &Size) {
  if (Size[1] > 1 && Place.row_pitch < Size[0])
    return report(cudaErrorInvalidPitchValue);
  __extension__ using Wide = unsigned __int128;
  Wide End = Wide(Size[2] - 1) * Place.slice_pitch +
             Wide(Size[1] - 1) * Place.row_pitch + Size[0];
  bool Fits = Place.pointer && End <= findExtent(Place.pointer).Size;
  return report(Fits ? cudaSuccess : cudaErrorInvalidValue);
}

static bool isPageable(const weft_place &Place) {
  return findExtent(Place.pointer).Type == cudaMemoryTypeUnregistered;
}

static cudaError_t copy(const weft_place &To, const weft_place &From,
                        const Box &Size, cudaMemcpyKind Kind, When Stream) {
  if (unsigned(Kind) > cudaMemcpyDefault)
    return report(cudaErrorInvalidMemcpyDirection);
  if (isEmpty(Size))
    return cudaSuccess;
  for (const weft_place &Place : {To, From})
    if (cudaError_t Error = checkBounds(Place, Size))
      return Error;
  Command Copy = [=](weft_queue *Queue) {
    if (Size[1] != 1 || Size[2] != 1)
      return weft_enqueue_copy_rect(Queue, To, From, Size.data(), nullptr,
                                    nullptr);
    if (To.pointer == From.pointer)
      return WEFT_SUCCESS;
    return weft_enqueue_copy(Queue, To, From, Size[0], nullptr, nullptr);
  };
  // A program may reuse pageable memory as soon as even an Async call returns.
  if (Stream && !isPageable(To) && !isPageable(From))
    return submit(*Stream, Copy);
  return submitAndWait(Stream.value_or(nullptr), Copy);
}

static cudaError_t fill(const weft_place &To, int Value, const Box &Size,
                        When Stream) {
  if (isEmpty(Size))
    return cudaSuccess;
  if (cudaError_t Error = checkBounds(To, Size))
    return Error;
  Command Fill = [=, Byte = char(Value)](weft_queue *Queue) {
    weft_place Row = at(To.pointer);
    for (size_t Z = 0; Z != Size[2]; ++Z)
      for (size_t Y = 0; Y != Size[1]; ++Y) {
        Row.offset = Z * To.slice_pitch + Y * To.row_pitch;
        if (weft_result Result = weft_enqueue_fill(Queue, Row, &Byte, 1,
                                                   Size[0], nullptr, nullptr))
          return Result;
      }
    return WEFT_SUCCESS;
  };
  return Stream ? submit(*Stream, Fill) : submitAndWait(nullptr, Fill);
}

cudaError_t cudaMemcpy(void *To, const void *From, size_t Size,
                       cudaMemcpyKind Kind) {
  return copy(at(To), at(From), {Size, 1, 1}, Kind, std::nullopt);
}

cudaError_t cudaMemcpyAsync(void *To, const void *From, size_t Size,
                            cudaMemcpyKind Kind, cudaStream_t Stream) {
  return copy(at(To), at(From), {Size, 1, 1}, Kind, Stream);
}

cudaError_t cudaMemcpyPeer(void *To, int ToDevice, const void *From,
                           int FromDevice, size_t Size) {
  if (ToDevice || FromDevice)
    return report(cudaErrorInvalidDevice);
  return cudaMemcpy(To, From, Size, cudaMemcpyDefault);
}

cudaError_t cudaMemcpyPeerAsync(void *To, int ToDevice, const void *From,
                                int FromDevice, size_t Size,
                                cudaStream_t Stream) {
  if (ToDevice || FromDevice)
    return report(cudaErrorInvalidDevice);
  return cudaMemcpyAsync(To, From, Size, cudaMemcpyDefault, Stream);
}

cudaError_t cudaMemcpy2D(void *To, size_t ToPitch, const void *From,
                         size_t FromPitch, size_t Width, size_t Height,
                         cudaMemcpyKind Kind) {
  return copy(at(To, ToPitch), at(From, FromPitch), {Width, Height, 1}, Kind,
              std::nullopt);
}

cudaError_t cudaMemcpy2DAsync(void *To, size_t ToPitch, const void *From,
                              size_t FromPitch, size_t Width, size_t Height,
                              cudaMemcpyKind Kind, cudaStream_t Stream) {
  return copy(at(To, ToPitch), at(From, FromPitch), {Width, Height, 1}, Kind,
              Stream);
}

static weft_place at(const cudaPitchedPtr &Base, const cudaPos &Position) {
  size_t SlicePitch = Base.pitch * Base.ysize;
  size_t Offset =
      Position.x + Position.y * Base.pitch + Position.z * SlicePitch;
  return at(Base.ptr ? static_cast<char *>(Base.ptr) + Offset : nullptr,
            Base.pitch, SlicePitch);
}

static cudaError_t copy3D(const cudaMemcpy3DParms *P, When Stream) {
  if (!P || P->srcArray || P->dstArray)
    return report(cudaErrorInvalidValue);
  return copy(at(P->dstPtr, P->dstPos), at(P->srcPtr, P->srcPos),
              {P->extent.width, P->extent.height, P->extent.depth}, P->kind,
              Stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *Params) {
  return copy3D(Params, std::nullopt);
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *Params,
                              cudaStream_t Stream) {
  return copy3D(Params, Stream);
}

/// Copies between \p Other and a part of \p Symbol.
static cudaError_t copySymbol(const void *Symbol, size_t Offset,
                              const void *Other, bool ToSymbol, size_t Size,
                              cudaMemcpyKind Kind, When Stream) {
  size_t Whole = 0;
  if (cudaError_t Error = cudaGetSymbolSize(&Whole, Symbol))
    return Error;
  if (Offset > Whole || Size > Whole - Offset)
    return report(cudaErrorInvalidValue);
  weft_place Part = at(static_cast<const char *>(Symbol) + Offset);
  return ToSymbol ? copy(Part, at(Other), {Size, 1, 1}, Kind, Stream)
                  : copy(at(Other), Part, {Size, 1, 1}, Kind, Stream);
}

cudaError_t cudaMemcpyToSymbol(const void *Symbol, const void *From,
                               size_t Size, size_t Offset,
                               cudaMemcpyKind Kind) {
  return copySymbol(Symbol, Offset, From, true, Size, Kind, std::nullopt);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *Symbol, const void *From,
                                    size_t Size, size_t Offset,
                                    cudaMemcpyKind Kind, cudaStream_t Stream) {
  return copySymbol(Symbol, Offset, From, true, Size, Kind, Stream);
}

cudaError_t cudaMemcpyFromSymbol(void *To, const void *Symbol, size_t Size,
                                 size_t Offset, cudaMemcpyKind Kind) {
  return copySymbol(Symbol, Offset, To, false, Size, Kind, std::nullopt);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *To, const void *Symbol, size_t Size,
                                      size_t Offset, cudaMemcpyKind Kind,
                                      cudaStream_t Stream) {
  return copySymbol(Symbol, Offset, To, false, Size, Kind, Stream);
}

cudaError_t cudaMemset(void *To, int Value, size_t Size) {
  return fill(at(To), Value, {Size, 1, 1}, std::nullopt);
}

cudaError_t cudaMemsetAsync(void *To, int Value, size_t Size,
                            cudaStream_t Stream) {
  return fill(at(To), Value, {Size, 1, 1}, Stream);
}

cudaError_t cudaMemset2D(void *To, size_t Pitch, int Value, size_t Width,
                         size_t Height) {
  return fill(at(To, Pitch), Value, {Width, Height, 1}, std::nullopt);
}

cudaError_t cudaMemset2DAsync(void *To, size_t Pitch, int Value, size_t Width,
                              size_t Height, cudaStream_t Stream) {
  return fill(at(To, Pitch), Value, {Width, Height, 1}, Stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr To, int Value, cudaExtent Size) {
  return fill(at(To, {}), Value, {Size.width, Size.height, Size.depth},
              std::nullopt);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr To, int Value, cudaExtent Size,
                              cudaStream_t Stream) {
  return fill(at(To, {}), Value, {Size.width, Size.height, Size.depth}, Stream);
}
