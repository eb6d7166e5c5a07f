//===- Textures.cpp - Texture and surface objects -------------------------===//

#include "Textures.h"
#include "Arrays.h"
#include "Device.h"
#include "Shared.h"
#include "Streams.h"
#include "weft/image.h"
#include <algorithm>
#include <bit>
#include <map>
#include <weft_cuda/texture_state.h>

using namespace weft::cuda;
using State = __weft::__texture;

#define SAME(Own, Name) static_assert(int(__weft::Own) == int(WEFT_##Name))
SAME(__order_r, ORDER_R);
SAME(__order_rg, ORDER_RG);
SAME(__order_rgba, ORDER_RGBA);
SAME(__channel_int8, CHANNEL_INT8);
SAME(__channel_uint8, CHANNEL_UINT8);
SAME(__channel_float, CHANNEL_FLOAT);
SAME(__sampler_normalized, SAMPLER_NORMALIZED);
SAME(__sampler_edge, SAMPLER_EDGE);
SAME(__sampler_border, SAMPLER_BORDER);
SAME(__sampler_linear, SAMPLER_LINEAR);
SAME(__sampler_8_bit_weights, SAMPLER_8_BIT_WEIGHTS);
#undef SAME

/// A program may destroy an object while a kernel still uses it. So many of
/// those are kept before the host waits for the device.
static constexpr size_t MaxDestroyed = 4096;

namespace {
struct Object {
  cudaResourceDesc Resource;
  cudaTextureDesc Sampling;
  TextureState Memory;
};

struct ObjectTable {
  std::map<cudaTextureObject_t, Object> Objects;
  std::vector<TextureState> Destroyed;
};

/// What a resource description comes to.
struct Source {
  cudaChannelFormatDesc Format;
  /// Only where the texels are.
  std::vector<State> Levels;
  bool IsCube = false;
};
} // namespace

static State place(void *Texels, const cudaExtent &Size, size_t Pitch,
                   size_t TexelBytes) {
  State Level = {static_cast<char *>(Texels)};
  Level.__width = Size.width;
  Level.__height = Size.height;
  Level.__depth = Size.depth;
  Level.__row_texels = Pitch / TexelBytes;
  Level.__row_bytes = Pitch;
  return Level;
}

static cudaError_t readArrays(const std::vector<Array> &Levels, Source &Found) {
  if (Levels.empty())
    return cudaErrorInvalidResourceHandle;
  Found.Format = Levels[0].Format;
  Found.IsCube = Levels[0].Flags & cudaArrayCubemap;
  for (const Array &Level : Levels)
    Found.Levels.push_back(place(Level.Memory->Start, Level.getSize(),
                                 Level.getTexels().pitch,
                                 getTexelBytes(Level.Format)));
  return cudaSuccess;
}

/// A GPU happens to align large variables, and Weft has no reason to.
static bool canStartTexture(const void *Pointer) {
  return Pointer &&
         (uintptr_t(Pointer) % getProperties().textureAlignment == 0 ||
          findExtent(Pointer).IsVariable);
}

static cudaError_t readResource(const cudaResourceDesc &Resource,
                                Source &Found) {
  const cudaDeviceProp &P = getProperties();
  switch (Resource.resType) {
  case cudaResourceTypeArray:
    if (std::optional<Array> Only = findArray(Resource.res.array.array))
      return readArrays({*Only}, Found);
    return cudaErrorInvalidResourceHandle;
  case cudaResourceTypeMipmappedArray:
    return readArrays(findLevels(Resource.res.mipmap.mipmap), Found);
  case cudaResourceTypeLinear: {
    auto [Texels, Format, Bytes] = Resource.res.linear;
    size_t Texel = getTexelBytes(Format);
    if (!Texel)
      return cudaErrorInvalidChannelDescriptor;
    if (!canStartTexture(Texels) || Bytes < Texel ||
        Bytes / Texel > size_t(P.maxTexture1DLinear))
      return cudaErrorInvalidValue;
    Found = {Format, {place(Texels, {Bytes / Texel, 1, 1}, 0, Texel)}};
    return cudaSuccess;
  }
  case cudaResourceTypePitch2D: {
    auto [Texels, Format, Width, Height, Pitch] = Resource.res.pitch2D;
    size_t Texel = getTexelBytes(Format);
    if (!Texel)
      return cudaErrorInvalidChannelDescriptor;
    const int *Most = P.maxTexture2DLinear;
    if (!canStartTexture(Texels) || !Width || Width > size_t(Most[0]) ||
        !Height || Height > size_t(Most[1]) || Pitch > size_t(Most[2]) ||
        Pitch < Width * Texel || Pitch % P.texturePitchAlignment)
      return cudaErrorInvalidValue;
    Found = {Format, {place(Texels, {Width, Height, 1}, Pitch, Texel)}};
    return cudaSuccess;
  }
  }
  return cudaErrorInvalidValue;
}

static weft_channel_type getChannelType(const cudaChannelFormatDesc &Format,
                                        bool IsNormalized) {
  if (Format.f == cudaChannelFormatKindFloat)
    return Format.x == 16 ? WEFT_CHANNEL_HALF : WEFT_CHANNEL_FLOAT;
  bool IsSigned = Format.f == cudaChannelFormatKindSigned;
  weft_channel_type OfBytes =
      IsNormalized ? (IsSigned ? WEFT_CHANNEL_SNORM8 : WEFT_CHANNEL_UNORM8)
                   : (IsSigned ? WEFT_CHANNEL_INT8 : WEFT_CHANNEL_UINT8);
  // The wider types follow each of those.
  return weft_channel_type(OfBytes + Format.x / 16);
}

static cudaError_t chooseFormat(const cudaChannelFormatDesc &Format,
                                const cudaTextureDesc &Sampling,
                                uint32_t &Chosen) {
  bool IsNormalized = Sampling.readMode == cudaReadModeNormalizedFloat;
  if (IsNormalized && Format.x == 32 && Format.f != cudaChannelFormatKindFloat)
    return cudaErrorInvalidNormSetting;
  weft_channel_type Type = getChannelType(Format, IsNormalized);
  weft_channel_order Order = Format.w   ? WEFT_ORDER_RGBA
                             : Format.y ? WEFT_ORDER_RG
                                        : WEFT_ORDER_R;
  if (Sampling.sRGB && Type == WEFT_CHANNEL_UNORM8) {
    if (Order != WEFT_ORDER_RGBA)
      return cudaErrorNotSupported;
    Order = WEFT_ORDER_SRGBA;
  }
  Chosen = weft_image_format(Order, Type);
  return cudaSuccess;
}

static uint32_t getAddressing(cudaTextureAddressMode Mode, bool IsNormalized) {
  if (Mode == cudaAddressModeBorder)
    return WEFT_SAMPLER_BORDER;
  if (Mode == cudaAddressModeClamp || !IsNormalized)
    return WEFT_SAMPLER_EDGE;
  return Mode == cudaAddressModeWrap ? WEFT_SAMPLER_REPEAT
                                     : WEFT_SAMPLER_MIRROR;
}

/// Fills in all of \p Level but its place and its format.
static void describeSampling(const cudaTextureDesc &Sampling, State &Level) {
  bool HasColor = std::ranges::any_of(Sampling.borderColor, [](float Channel) {
    return std::bit_cast<uint32_t>(Channel) != 0;
  });
  uint32_t Modes[3];
  for (unsigned Axis : {0, 1, 2}) {
    Modes[Axis] =
        getAddressing(Sampling.addressMode[Axis], Sampling.normalizedCoords);
    if (HasColor && Modes[Axis] == WEFT_SAMPLER_BORDER)
      Level.__colored_axes |= 1 << Axis;
  }
  Level.__sampler = weft_sampler_axes(Modes[0], Modes[1], Modes[2]) |
                    (Sampling.normalizedCoords ? WEFT_SAMPLER_NORMALIZED : 0) |
                    (Sampling.filterMode ? WEFT_SAMPLER_LINEAR : 0);
  std::ranges::copy(Sampling.borderColor, Level.__border);
  Level.__blends_levels = Sampling.mipmapFilterMode;
  Level.__level_bias = Sampling.mipmapLevelBias;
  Level.__least_level = Sampling.minMipmapLevelClamp;
  Level.__most_level = Sampling.maxMipmapLevelClamp;
}

static bool hasKnownModes(const cudaTextureDesc &Sampling) {
  return unsigned(Sampling.filterMode) <= cudaFilterModeLinear &&
         unsigned(Sampling.mipmapFilterMode) <= cudaFilterModeLinear &&
         unsigned(Sampling.readMode) <= cudaReadModeNormalizedFloat &&
         std::ranges::all_of(Sampling.addressMode, [](unsigned Mode) {
           return Mode <= cudaAddressModeBorder;
         });
}

cudaError_t weft::cuda::makeTextureState(const cudaResourceDesc &Resource,
                                         const cudaTextureDesc &Given,
                                         TextureState &Made) {
  Source Found;
  if (cudaError_t Error = readResource(Resource, Found))
    return Error;
  cudaTextureDesc Sampling = Given;
  if (!hasKnownModes(Sampling))
    return cudaErrorInvalidValue;
  if (Resource.resType == cudaResourceTypeLinear)
    Sampling.filterMode = cudaFilterModePoint;
  if (Resource.resType != cudaResourceTypeMipmappedArray)
    Sampling.mipmapFilterMode = cudaFilterModePoint;
  // Neither levels nor directions have a size in texels.
  if (Found.IsCube || Found.Levels.size() > 1)
    Sampling.normalizedCoords = 1;
  if (Found.IsCube && Sampling.seamlessCubemap) {
    if (Sampling.filterMode)
      return cudaErrorNotSupported;
    std::ranges::fill(Sampling.addressMode, cudaAddressModeClamp);
  }
  uint32_t Format = 0;
  if (cudaError_t Error = chooseFormat(Found.Format, Sampling, Format))
    return Error;
  if ((Sampling.filterMode || Sampling.mipmapFilterMode) &&
      weft_channel_is_integer(Format >> 16))
    return cudaErrorInvalidFilterSetting;

  for (State &Level : Found.Levels) {
    Level.__format = Format;
    Level.__levels = Found.Levels.size();
    describeSampling(Sampling, Level);
  }
  if (cudaError_t Error = allocate(Origin::Call, cudaMemoryTypeDevice,
                                   Found.Levels.size() * sizeof(State), Made))
    return Error;
  std::ranges::copy(Found.Levels, static_cast<State *>(Made->Start));
  return cudaSuccess;
}

cudaTextureObject_t weft::cuda::getBlankTexture() {
  alignas(16) static char Zeros[16];
  static const State Blank = [] {
    State Level = place(Zeros, {1, 1, 1}, /*Pitch=*/0, sizeof(Zeros));
    Level.__format = weft_image_format(WEFT_ORDER_RGBA, WEFT_CHANNEL_FLOAT);
    Level.__levels = 1;
    return Level;
  }();
  return uintptr_t(&Blank);
}

void weft::cuda::resetTextures() { *Shared<ObjectTable>() = {}; }

cudaError_t api::cudaCreateTextureObject(cudaTextureObject_t *Result,
                                         const cudaResourceDesc *Resource,
                                         const cudaTextureDesc *Sampling,
                                         const cudaResourceViewDesc *View) {
  if (!Result || !Resource || !Sampling)
    return cudaErrorInvalidValue;
  if (View)
    return cudaErrorNotSupported;
  TextureState Memory;
  if (cudaError_t Error = makeTextureState(*Resource, *Sampling, Memory))
    return Error;
  *Result = uintptr_t(Memory->Start);
  Shared<ObjectTable>()->Objects[*Result] = {*Resource, *Sampling, Memory};
  return cudaSuccess;
}

cudaError_t api::cudaDestroyTextureObject(cudaTextureObject_t Handle) {
  std::vector<TextureState> Overdue;
  {
    Shared<ObjectTable> Table;
    auto Found = Table->Objects.extract(Handle);
    if (!Found)
      return Handle ? cudaErrorInvalidValue : cudaSuccess;
    Table->Destroyed.push_back(Found.mapped().Memory);
    if (Table->Destroyed.size() < MaxDestroyed)
      return cudaSuccess;
    Overdue.swap(Table->Destroyed);
  }
  return finishStreams();
}

template <typename T>
static cudaError_t get(T *Out, cudaTextureObject_t Handle, T Object::*Field) {
  Shared<ObjectTable> Table;
  auto Found = Table->Objects.find(Handle);
  return Found == Table->Objects.end() ? cudaErrorInvalidValue
                                       : answer(Out, Found->second.*Field);
}

cudaError_t api::cudaGetTextureObjectResourceDesc(cudaResourceDesc *Resource,
                                                  cudaTextureObject_t Handle) {
  return get(Resource, Handle, &Object::Resource);
}

cudaError_t api::cudaGetTextureObjectTextureDesc(cudaTextureDesc *Sampling,
                                                 cudaTextureObject_t Handle) {
  return get(Sampling, Handle, &Object::Sampling);
}

/// A surface is a texture whose sampling nobody looks at.
cudaError_t api::cudaCreateSurfaceObject(cudaSurfaceObject_t *Result,
                                         const cudaResourceDesc *Resource) {
  if (!Resource || Resource->resType != cudaResourceTypeArray)
    return cudaErrorInvalidValue;
  cudaTextureDesc Unused = {};
  return api::cudaCreateTextureObject(Result, Resource, &Unused, nullptr);
}

cudaError_t api::cudaDestroySurfaceObject(cudaSurfaceObject_t Handle) {
  return api::cudaDestroyTextureObject(Handle);
}

cudaError_t api::cudaGetSurfaceObjectResourceDesc(cudaResourceDesc *Resource,
                                                  cudaSurfaceObject_t Handle) {
  return get(Resource, Handle, &Object::Resource);
}
