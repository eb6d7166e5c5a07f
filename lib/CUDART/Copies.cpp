//===- Copies.cpp - cudaMemcpy and cudaMemset in all their forms ----------===//

#include "Arrays.h"
#include "Streams.h"
#include <array>
#include <optional>
#include <vector>

using namespace weft::cuda;

namespace {
/// The bytes of a row, the rows of a slice, and the slices.
using Box = std::array<size_t, 3>;
/// The stream of an asynchronous call, or none for one that waits.
using When = std::optional<cudaStream_t>;
} // namespace

/// A GPU's driver sets aside this much pageable memory for an Async copy.
static constexpr size_t MaxStagedBytes = size_t(64) << 10;

static weft_place at(const void *Address, size_t RowPitch = 0,
                     size_t SlicePitch = 0) {
  return {nullptr, const_cast<void *>(Address), 0, RowPitch, SlicePitch};
}

static bool isEmpty(const Box &Size) {
  return !Size[0] || !Size[1] || !Size[2];
}

static cudaError_t checkBounds(const weft_place &Place, const Box &Size) {
  if (Size[1] > 1 && Place.row_pitch < Size[0])
    return cudaErrorInvalidPitchValue;
  __extension__ using Wide = unsigned __int128;
  Wide End = Wide(Size[2] - 1) * Place.slice_pitch +
             Wide(Size[1] - 1) * Place.row_pitch + Size[0];
  bool Fits = Place.pointer && End <= findExtent(Place.pointer).Size;
  return Fits ? cudaSuccess : cudaErrorInvalidValue;
}

static bool isPageable(const weft_place &Place) {
  return findExtent(Place.pointer).Type == cudaMemoryTypeUnregistered;
}

static bool isOnDevice(const weft_place &Place) {
  return findExtent(Place.pointer).Type == cudaMemoryTypeDevice;
}

/// After a kernel's failure a program cannot read the device's memory any more,
/// so writes to it need not be cancelled, and may overlap nearby launches.
static weft_result enqueueWrite(
    weft_queue *Queue, bool IsToDevice,
    const std::function<weft_result(const weft_wait_list *)> &Enqueue) {
  return IsToDevice ? Enqueue(nullptr) : enqueueUnlessFailed(Queue, Enqueue);
}

/// For a call without a stream that touches only the device's memory, which a
/// GPU's host does not wait for. If nothing is ahead of it, a GPU ends it so
/// soon that programs get away with using its result in any stream.
static cudaError_t submitOnDevice(const Operation &Work, size_t Count = 1) {
  return isBehind(nullptr) ? submit(nullptr, Work, Count)
                           : submitAndWait(nullptr, Work);
}

/// Copies what is at \p From now, once it is the turn of \p Stream.
static cudaError_t stage(void *To, const void *From, size_t Size,
                         cudaStream_t Stream) {
  const auto *Start = static_cast<const char *>(From);
  auto Bytes = std::make_shared<std::vector<char>>(Start, Start + Size);
  constexpr size_t BytesPerCommand = 1024;
  return submit(
      Stream,
      [=](weft_queue *Queue) {
        if (weft_result Result =
                enqueueUnlessFailed(Queue, [&](const weft_wait_list *Wait) {
                  return weft_enqueue_copy(Queue, at(To), at(Bytes->data()),
                                           Size, Wait, nullptr);
                }))
          return Result;
        Marker Done;
        if (weft_result Result = mark(Queue, Done))
          return Result;
        return whenReached(Done, [Bytes] {});
      },
      1 + Size / BytesPerCommand);
}

static cudaPitchedPtr toPitched(const weft_place &Place, const Box &Size) {
  size_t Pitch = Place.row_pitch ? Place.row_pitch : Size[0];
  return {Place.pointer, Pitch, Size[0],
          Place.slice_pitch ? Place.slice_pitch / Pitch : Size[1]};
}

static cudaError_t describe(const weft_place &To, const weft_place &From,
                            const Box &Size, cudaMemcpyKind Kind,
                            Operation &Work) {
  if (unsigned(Kind) > cudaMemcpyDefault)
    return cudaErrorInvalidMemcpyDirection;
  cudaMemcpy3DParms Params = {};
  Params.srcPtr = toPitched(From, Size);
  Params.dstPtr = toPitched(To, Size);
  Params.extent = {Size[0], Size[1], Size[2]};
  Params.kind = Kind;
  Work = {cudaGraphNodeTypeMemcpy, nullptr, Params};
  if (isEmpty(Size))
    return cudaSuccess;
  for (const weft_place &Place : {To, From})
    if (cudaError_t Error = checkBounds(Place, Size))
      return Error;
  Work.Run = [=, IsToDevice = isOnDevice(To)](weft_queue *Queue) {
    return enqueueWrite(Queue, IsToDevice, [&](const weft_wait_list *Wait) {
      if (Size[1] != 1 || Size[2] != 1)
        return weft_enqueue_copy_rect(Queue, To, From, Size.data(), Wait,
                                      nullptr);
      if (To.pointer == From.pointer)
        return WEFT_SUCCESS;
      return weft_enqueue_copy(Queue, To, From, Size[0], Wait, nullptr);
    });
  };
  return cudaSuccess;
}

cudaError_t weft::cuda::describeCopy(void *To, const void *From, size_t Size,
                                     cudaMemcpyKind Kind, Operation &Work) {
  return describe(at(To), at(From), {Size, 1, 1}, Kind, Work);
}

static cudaError_t copy(const weft_place &To, const weft_place &From,
                        const Box &Size, cudaMemcpyKind Kind, When Stream) {
  Operation Copy;
  if (cudaError_t Error = describe(To, From, Size, Kind, Copy);
      Error || isEmpty(Size))
    return Error;
  if (!Stream)
    return isOnDevice(To) && isOnDevice(From) ? submitOnDevice(Copy)
                                              : submitAndWait(nullptr, Copy);
  if (!isPageable(To) && !isPageable(From))
    return submit(*Stream, Copy);
  // A program may reuse pageable memory as soon as even an Async call returns.
  if (isOnDevice(To) && Size[0] <= MaxStagedBytes && Size[1] == 1 &&
      Size[2] == 1 && isBehind(*Stream))
    return stage(To.pointer, From.pointer, Size[0], *Stream);
  return submitAndWait(*Stream, Copy);
}

/// \p Size is in bytes, and the low \p Width bytes of \p Value are repeated.
static cudaError_t describe(const weft_place &To, unsigned Value,
                            unsigned Width, const Box &Size, Operation &Work) {
  if (cudaError_t Error = checkBounds(To, Size))
    return Error;
  auto Run = [=, IsToDevice = isOnDevice(To)](weft_queue *Queue) {
    return enqueueWrite(Queue, IsToDevice, [&](const weft_wait_list *Wait) {
      weft_place Row = at(To.pointer);
      for (size_t Z = 0; Z != Size[2]; ++Z)
        for (size_t Y = 0; Y != Size[1]; ++Y) {
          Row.offset = Z * To.slice_pitch + Y * To.row_pitch;
          if (weft_result Result = weft_enqueue_fill(Queue, Row, &Value, Width,
                                                     Size[0], Wait, nullptr))
            return Result;
        }
      return WEFT_SUCCESS;
    });
  };
  Work = {cudaGraphNodeTypeMemset, Run};
  if (Size[2] == 1)
    Work.Params = cudaMemsetParams{To.pointer, To.row_pitch,    Value,
                                   Width,      Size[0] / Width, Size[1]};
  return cudaSuccess;
}

cudaError_t weft::cuda::describeFill(const cudaMemsetParams &P,
                                     Operation &Work) {
  size_t Row = 0;
  if ((P.elementSize != 1 && P.elementSize != 2 && P.elementSize != 4) ||
      __builtin_mul_overflow(P.width, P.elementSize, &Row) || !Row ||
      !P.height || uintptr_t(P.dst) % P.elementSize ||
      (P.height > 1 && P.pitch % P.elementSize))
    return cudaErrorInvalidValue;
  return describe(at(P.dst, P.pitch), P.value, P.elementSize,
                  {Row, P.height, 1}, Work);
}

static cudaError_t fill(const weft_place &To, int Value, const Box &Size,
                        When Stream) {
  if (isEmpty(Size))
    return cudaSuccess;
  Operation Fill;
  if (cudaError_t Error = describe(To, uint8_t(Value), 1, Size, Fill))
    return Error;
  if (Stream)
    return submit(*Stream, Fill, Size[1] * Size[2]);
  return isOnDevice(To) ? submitOnDevice(Fill, Size[1] * Size[2])
                        : submitAndWait(nullptr, Fill);
}

cudaError_t api::cudaMemcpy(void *To, const void *From, size_t Size,
                            cudaMemcpyKind Kind) {
  return copy(at(To), at(From), {Size, 1, 1}, Kind, std::nullopt);
}

cudaError_t api::cudaMemcpyAsync(void *To, const void *From, size_t Size,
                                 cudaMemcpyKind Kind, cudaStream_t Stream) {
  return copy(at(To), at(From), {Size, 1, 1}, Kind, Stream);
}

cudaError_t api::cudaMemcpyPeer(void *To, int ToDevice, const void *From,
                                int FromDevice, size_t Size) {
  if (ToDevice || FromDevice)
    return cudaErrorInvalidDevice;
  return api::cudaMemcpy(To, From, Size, cudaMemcpyDefault);
}

cudaError_t api::cudaMemcpyPeerAsync(void *To, int ToDevice, const void *From,
                                     int FromDevice, size_t Size,
                                     cudaStream_t Stream) {
  if (ToDevice || FromDevice)
    return cudaErrorInvalidDevice;
  return api::cudaMemcpyAsync(To, From, Size, cudaMemcpyDefault, Stream);
}

cudaError_t api::cudaMemcpy2D(void *To, size_t ToPitch, const void *From,
                              size_t FromPitch, size_t Width, size_t Height,
                              cudaMemcpyKind Kind) {
  return copy(at(To, ToPitch), at(From, FromPitch), {Width, Height, 1}, Kind,
              std::nullopt);
}

cudaError_t api::cudaMemcpy2DAsync(void *To, size_t ToPitch, const void *From,
                                   size_t FromPitch, size_t Width,
                                   size_t Height, cudaMemcpyKind Kind,
                                   cudaStream_t Stream) {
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

/// One side of a copy. \p Unit becomes the bytes of an array's texel, in which
/// its position and the copy's width are counted.
static cudaError_t locate(cudaArray_const_t Handle, const cudaPitchedPtr &Base,
                          cudaPos Position, const cudaExtent &Size,
                          weft_place &Place, size_t &Unit) {
  if (!Handle) {
    Place = at(Base, Position);
    return cudaSuccess;
  }
  std::optional<Array> Found = findArray(Handle);
  if (!Found)
    return cudaErrorInvalidResourceHandle;
  auto Fits = [](size_t Start, size_t Length, size_t Whole) {
    return Start <= Whole && Length <= Whole - Start;
  };
  cudaExtent Whole = Found->getSize();
  size_t Texel = getTexelBytes(Found->Format);
  if (Base.ptr || (Unit && Unit != Texel) ||
      !Fits(Position.x, Size.width, Whole.width) ||
      !Fits(Position.y, Size.height, Whole.height) ||
      !Fits(Position.z, Size.depth, Whole.depth))
    return cudaErrorInvalidValue;
  Unit = Texel;
  Position.x *= Texel;
  Place = at(Found->getTexels(), Position);
  return cudaSuccess;
}

static cudaError_t locate(const cudaMemcpy3DParms &P, weft_place &To,
                          weft_place &From, Box &Size) {
  size_t Unit = 0;
  if (cudaError_t Error =
          locate(P.dstArray, P.dstPtr, P.dstPos, P.extent, To, Unit))
    return Error;
  if (cudaError_t Error =
          locate(P.srcArray, P.srcPtr, P.srcPos, P.extent, From, Unit))
    return Error;
  Size = {P.extent.width * (Unit ? Unit : 1), P.extent.height, P.extent.depth};
  return cudaSuccess;
}

cudaError_t weft::cuda::describeCopy(const cudaMemcpy3DParms &Params,
                                     Operation &Work) {
  weft_place To, From;
  Box Size;
  if (cudaError_t Error = locate(Params, To, From, Size))
    return Error;
  cudaError_t Error = describe(To, From, Size, Params.kind, Work);
  Work.Params = Params;
  return Error;
}

static cudaError_t copy3D(const cudaMemcpy3DParms *Params, When Stream) {
  weft_place To, From;
  Box Size;
  if (!Params)
    return cudaErrorInvalidValue;
  if (cudaError_t Error = locate(*Params, To, From, Size))
    return Error;
  return copy(To, From, Size, Params->kind, Stream);
}

cudaError_t api::cudaMemcpy3D(const cudaMemcpy3DParms *Params) {
  return copy3D(Params, std::nullopt);
}

cudaError_t api::cudaMemcpy3DAsync(const cudaMemcpy3DParms *Params,
                                   cudaStream_t Stream) {
  return copy3D(Params, Stream);
}

cudaError_t weft::cuda::findSymbolPart(const void *Symbol, size_t Offset,
                                       size_t Size, cudaMemcpyKind Kind,
                                       bool ToSymbol, void *&Part) {
  size_t Whole = 0;
  if (cudaError_t Error = api::cudaGetSymbolSize(&Whole, Symbol))
    return Error;
  if (Offset > Whole || Size > Whole - Offset)
    return cudaErrorInvalidValue;
  if (Kind == cudaMemcpyHostToHost ||
      Kind == (ToSymbol ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice))
    return cudaErrorInvalidMemcpyDirection;
  Part = static_cast<char *>(const_cast<void *>(Symbol)) + Offset;
  return cudaSuccess;
}

/// Copies between \p Other and a part of \p Symbol.
static cudaError_t copySymbol(const void *Symbol, size_t Offset,
                              const void *Other, bool ToSymbol, size_t Size,
                              cudaMemcpyKind Kind, When Stream) {
  void *Part = nullptr;
  if (cudaError_t Error =
          findSymbolPart(Symbol, Offset, Size, Kind, ToSymbol, Part))
    return Error;
  return ToSymbol ? copy(at(Part), at(Other), {Size, 1, 1}, Kind, Stream)
                  : copy(at(Other), at(Part), {Size, 1, 1}, Kind, Stream);
}

cudaError_t api::cudaMemcpyToSymbol(const void *Symbol, const void *From,
                                    size_t Size, size_t Offset,
                                    cudaMemcpyKind Kind) {
  return copySymbol(Symbol, Offset, From, true, Size, Kind, std::nullopt);
}

cudaError_t api::cudaMemcpyToSymbolAsync(const void *Symbol, const void *From,
                                         size_t Size, size_t Offset,
                                         cudaMemcpyKind Kind,
                                         cudaStream_t Stream) {
  return copySymbol(Symbol, Offset, From, true, Size, Kind, Stream);
}

cudaError_t api::cudaMemcpyFromSymbol(void *To, const void *Symbol, size_t Size,
                                      size_t Offset, cudaMemcpyKind Kind) {
  return copySymbol(Symbol, Offset, To, false, Size, Kind, std::nullopt);
}

cudaError_t api::cudaMemcpyFromSymbolAsync(void *To, const void *Symbol,
                                           size_t Size, size_t Offset,
                                           cudaMemcpyKind Kind,
                                           cudaStream_t Stream) {
  return copySymbol(Symbol, Offset, To, false, Size, Kind, Stream);
}

cudaError_t api::cudaMemset(void *To, int Value, size_t Size) {
  return fill(at(To), Value, {Size, 1, 1}, std::nullopt);
}

cudaError_t api::cudaMemsetAsync(void *To, int Value, size_t Size,
                                 cudaStream_t Stream) {
  return fill(at(To), Value, {Size, 1, 1}, Stream);
}

cudaError_t api::cudaMemset2D(void *To, size_t Pitch, int Value, size_t Width,
                              size_t Height) {
  return fill(at(To, Pitch), Value, {Width, Height, 1}, std::nullopt);
}

cudaError_t api::cudaMemset2DAsync(void *To, size_t Pitch, int Value,
                                   size_t Width, size_t Height,
                                   cudaStream_t Stream) {
  return fill(at(To, Pitch), Value, {Width, Height, 1}, Stream);
}

cudaError_t api::cudaMemset3D(cudaPitchedPtr To, int Value, cudaExtent Size) {
  return fill(at(To, {}), Value, {Size.width, Size.height, Size.depth},
              std::nullopt);
}

cudaError_t api::cudaMemset3DAsync(cudaPitchedPtr To, int Value,
                                   cudaExtent Size, cudaStream_t Stream) {
  return fill(at(To, {}), Value, {Size.width, Size.height, Size.depth}, Stream);
}
