//===- Arrays.cpp - CUDA arrays, the memory of textures -------------------===//

#include "Arrays.h"
#include "Captures.h"
#include "Device.h"
#include "Shared.h"
#include <algorithm>
#include <bit>

using namespace weft::cuda;

namespace {
struct ArrayTable {
  cudaArray_t add(Array New) {
    auto Handle = reinterpret_cast<cudaArray_t>(NextHandle++);
    Arrays.emplace(Handle, std::move(New));
    return Handle;
  }

  std::map<cudaArray_const_t, Array> Arrays;
  std::map<cudaMipmappedArray_const_t, std::vector<cudaArray_t>> Mipmaps;
  uintptr_t NextHandle = 16;
};
} // namespace

cudaChannelFormatDesc api::cudaCreateChannelDesc(int X, int Y, int Z, int W,
                                                 cudaChannelFormatKind Kind) {
  return {X, Y, Z, W, Kind};
}

size_t weft::cuda::getTexelBytes(const cudaChannelFormatDesc &Format) {
  auto [X, Y, Z, W, Kind] = Format;
  size_t Channels = !Y && !Z && !W               ? 1
                    : Y == X && !Z && !W         ? 2
                    : Y == X && Z == X && W == X ? 4
                                                 : 0;
  bool IsKnown =
      unsigned(Kind) <= cudaChannelFormatKindFloat &&
      (X == 16 || X == 32 || (X == 8 && Kind != cudaChannelFormatKindFloat));
  return IsKnown ? Channels * X / 8 : 0;
}

cudaExtent Array::getSize() const {
  return {Extent.width, std::max<size_t>(Extent.height, 1),
          std::max<size_t>(Extent.depth, 1)};
}

cudaPitchedPtr Array::getTexels() const {
  size_t Row = Extent.width * getTexelBytes(Format);
  return {Memory->Start, Row, Row, getSize().height};
}

std::optional<Array> weft::cuda::findArray(cudaArray_const_t Handle) {
  Shared<ArrayTable> Table;
  auto Found = Table->Arrays.find(Handle);
  if (Found == Table->Arrays.end())
    return std::nullopt;
  return Found->second;
}

std::vector<Array> weft::cuda::findLevels(cudaMipmappedArray_const_t Handle) {
  Shared<ArrayTable> Table;
  std::vector<Array> Levels;
  if (auto Found = Table->Mipmaps.find(Handle); Found != Table->Mipmaps.end())
    for (cudaArray_t Level : Found->second)
      Levels.push_back(Table->Arrays.at(Level));
  return Levels;
}

void weft::cuda::resetArrays() {
  Shared<ArrayTable> Table;
  Table->Arrays.clear();
  Table->Mipmaps.clear();
}

static bool isShape(const cudaExtent &Size, unsigned Flags) {
  constexpr unsigned Known = cudaArrayLayered | cudaArraySurfaceLoadStore |
                             cudaArrayCubemap | cudaArrayTextureGather;
  const cudaDeviceProp &P = getProperties();
  auto [Width, Height, Depth] = Size;
  auto Within = [](size_t Length, size_t Most) {
    return Length && Length <= Most;
  };
  if (Flags & ~Known)
    return false;
  if (Flags & cudaArrayTextureGather)
    return !(Flags & (cudaArrayLayered | cudaArrayCubemap)) && !Depth &&
           Within(Width, P.maxTexture2DGather[0]) &&
           Within(Height, P.maxTexture2DGather[1]);
  if (Flags & cudaArrayCubemap)
    return Within(Width, P.maxTextureCubemap) && Height == Width &&
           Depth % 6 == 0 &&
           Within(Depth,
                  Flags & cudaArrayLayered ? P.maxTextureCubemapLayered[1] : 6);
  if (Flags & cudaArrayLayered)
    return Within(Width, P.maxTexture2DLayered[0]) &&
           Height <= size_t(P.maxTexture2DLayered[1]) &&
           Within(Depth, P.maxTexture2DLayered[2]);
  if (Depth)
    return Within(Width, P.maxTexture3D[0]) &&
           Within(Height, P.maxTexture3D[1]) &&
           Within(Depth, P.maxTexture3D[2]);
  return Within(Width, P.maxTexture2D[0]) &&
         Height <= size_t(P.maxTexture2D[1]);
}

static cudaError_t create(const cudaChannelFormatDesc *Format,
                          const cudaExtent &Size, unsigned Flags, Array &New) {
  if (cudaError_t Error = refuseUnsafeCall())
    return Error;
  if (!Format || !isShape(Size, Flags))
    return cudaErrorInvalidValue;
  size_t Texel = getTexelBytes(*Format);
  if (!Texel)
    return cudaErrorInvalidChannelDescriptor;
  New = {*Format, Size, Flags};
  auto [Width, Height, Depth] = New.getSize();
  return allocate(Origin::Call, cudaMemoryTypeDevice,
                  Texel * Width * Height * Depth, New.Memory);
}

cudaError_t api::cudaMalloc3DArray(cudaArray_t *Result,
                                   const cudaChannelFormatDesc *Format,
                                   cudaExtent Size, unsigned Flags) {
  Array New;
  if (cudaError_t Error = answer(Result, nullptr))
    return Error;
  if (cudaError_t Error = create(Format, Size, Flags, New))
    return Error;
  return answer(Result, Shared<ArrayTable>()->add(std::move(New)));
}

cudaError_t api::cudaMallocArray(cudaArray_t *Result,
                                 const cudaChannelFormatDesc *Format,
                                 size_t Width, size_t Height, unsigned Flags) {
  return api::cudaMalloc3DArray(Result, Format, {Width, Height, 0}, Flags);
}

cudaError_t api::cudaMallocMipmappedArray(cudaMipmappedArray_t *Result,
                                          const cudaChannelFormatDesc *Format,
                                          cudaExtent Size, unsigned Count,
                                          unsigned Flags) {
  if (cudaError_t Error = answer(Result, nullptr))
    return Error;
  bool HasLayers = Flags & (cudaArrayLayered | cudaArrayCubemap);
  size_t Longest = std::max(
      {Size.width, Size.height, HasLayers ? 1 : Size.depth, size_t(1)});
  std::vector<Array> Levels(
      std::clamp<unsigned>(Count, 1, std::bit_width(Longest)));
  auto Halve = [](size_t Length) { return Length > 1 ? Length / 2 : Length; };
  for (Array &Level : Levels) {
    if (cudaError_t Error = create(Format, Size, Flags, Level))
      return Error;
    Level.IsLevel = true;
    Size = {Halve(Size.width), Halve(Size.height),
            HasLayers ? Size.depth : Halve(Size.depth)};
  }
  Shared<ArrayTable> Table;
  *Result = reinterpret_cast<cudaMipmappedArray_t>(Table->NextHandle++);
  for (Array &Level : Levels)
    Table->Mipmaps[*Result].push_back(Table->add(std::move(Level)));
  return cudaSuccess;
}

cudaError_t api::cudaGetMipmappedArrayLevel(cudaArray_t *Result,
                                            cudaMipmappedArray_const_t Handle,
                                            unsigned Level) {
  Shared<ArrayTable> Table;
  auto Found = Table->Mipmaps.find(Handle);
  if (Found == Table->Mipmaps.end())
    return cudaErrorInvalidResourceHandle;
  return Level < Found->second.size() ? answer(Result, Found->second[Level])
                                      : cudaErrorInvalidValue;
}

cudaError_t api::cudaFreeArray(cudaArray_t Handle) {
  if (cudaError_t Error = refuseUnsafeCall(); Error || !Handle)
    return Error;
  std::optional<Array> Found = findArray(Handle);
  if (!Found || Found->IsLevel)
    return cudaErrorInvalidValue;
  Shared<ArrayTable>()->Arrays.erase(Handle);
  return finishStreams();
}

cudaError_t api::cudaFreeMipmappedArray(cudaMipmappedArray_t Handle) {
  if (cudaError_t Error = refuseUnsafeCall(); Error || !Handle)
    return Error;
  cudaError_t Error = finishStreams();
  Shared<ArrayTable> Table;
  auto Found = Table->Mipmaps.extract(Handle);
  if (!Found)
    return cudaErrorInvalidValue;
  for (cudaArray_t Level : Found.mapped())
    Table->Arrays.erase(Level);
  return Error;
}

cudaError_t api::cudaArrayGetInfo(cudaChannelFormatDesc *Format,
                                  cudaExtent *Size, unsigned *Flags,
                                  cudaArray_t Handle) {
  std::optional<Array> Found = findArray(Handle);
  if (!Found)
    return cudaErrorInvalidResourceHandle;
  // Each of these may be null.
  answer(Format, Found->Format);
  answer(Size, Found->Extent);
  answer(Flags, Found->Flags);
  return cudaSuccess;
}

cudaError_t api::cudaGetChannelDesc(cudaChannelFormatDesc *Format,
                                    cudaArray_const_t Handle) {
  std::optional<Array> Found = findArray(Handle);
  return Found ? answer(Format, Found->Format) : cudaErrorInvalidResourceHandle;
}
