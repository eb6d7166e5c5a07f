//===- References.cpp - Texture and surface references --------------------===//

#include "References.h"
#include "Arrays.h"
#include "Device.h"
#include "Shared.h"
#include "Streams.h"
#include "Textures.h"
#include <algorithm>
#include <atomic>
#include <cstring>
#include <map>

using namespace weft::cuda;

namespace {
struct Binding {
  cudaResourceDesc Resource;
  /// Null for a surface.
  const textureReference *Settings;
  /// The settings as they last were, and the object for them.
  cudaTextureDesc Sampling;
  TextureState Object;
};

struct Variable {
  cudaTextureObject_t *OnDevice;
  /// What it holds, if that is not the blank texture.
  TextureState Object;
};

/// Both are by the address of the host's variable.
struct ReferenceTable {
  std::map<const void *, Binding> Bindings;
  std::map<const void *, Variable> Variables;
};

using Snapshot = std::vector<std::pair<const void *, TextureState>>;

/// Held from giving the variables their objects until the launch is enqueued.
struct Turn {};
} // namespace

static std::atomic<bool> WasAnyBound;

void weft::cuda::addReference(const void *OnHost,
                              cudaTextureObject_t *OnDevice) {
  *OnDevice = getBlankTexture();
  Shared<ReferenceTable>()->Variables[OnHost] = {OnDevice};
}

void weft::cuda::removeReference(const void *OnHost) {
  Shared<ReferenceTable> Table;
  Table->Bindings.erase(OnHost);
  Table->Variables.erase(OnHost);
}

void weft::cuda::resetReferences() {
  Shared<ReferenceTable> Table;
  Table->Bindings.clear();
  for (auto &[OnHost, Each] : Table->Variables) {
    *Each.OnDevice = getBlankTexture();
    Each.Object = nullptr;
  }
}

static cudaTextureDesc getSampling(const textureReference *Settings) {
  cudaTextureDesc Sampling = {};
  if (!Settings)
    return Sampling;
  std::ranges::copy(Settings->addressMode, Sampling.addressMode);
  Sampling.filterMode = Settings->filterMode;
  Sampling.readMode = Settings->__read_mode;
  Sampling.sRGB = Settings->sRGB;
  Sampling.normalizedCoords = Settings->normalized;
  Sampling.mipmapFilterMode = Settings->mipmapFilterMode;
  Sampling.mipmapLevelBias = Settings->mipmapLevelBias;
  Sampling.minMipmapLevelClamp = Settings->minMipmapLevelClamp;
  Sampling.maxMipmapLevelClamp = Settings->maxMipmapLevelClamp;
  return Sampling;
}

/// Makes the object anew if the settings have changed.
static cudaError_t refresh(Binding &Bound) {
  cudaTextureDesc Now = getSampling(Bound.Settings);
  if (Bound.Object && !std::memcmp(&Now, &Bound.Sampling, sizeof(Now)))
    return cudaSuccess;
  if (cudaError_t Error = makeTextureState(Bound.Resource, Now, Bound.Object))
    return Error;
  Bound.Sampling = Now;
  return cudaSuccess;
}

/// Gives the variables the objects of \p Wanted. Earlier kernels read them
/// too, and must end first if one changes.
static void install(const Snapshot &Wanted) {
  auto Differs = [](const auto &Entry) {
    Shared<ReferenceTable> Table;
    auto Found = Table->Variables.find(Entry.first);
    return Found != Table->Variables.end() &&
           Found->second.Object != Entry.second;
  };
  if (std::ranges::none_of(Wanted, Differs))
    return;
  finishStreams();
  Shared<ReferenceTable> Table;
  for (const auto &[OnHost, Object] : Wanted)
    if (auto Found = Table->Variables.find(OnHost);
        Found != Table->Variables.end()) {
      Found->second.Object = Object;
      *Found->second.OnDevice = uintptr_t(Object->Start);
    }
}

cudaError_t weft::cuda::takeBindings(Command &Launch) {
  if (!WasAnyBound)
    return cudaSuccess;
  Snapshot Wanted;
  Shared<ReferenceTable> Table;
  for (auto &[OnHost, Bound] : Table->Bindings) {
    // Programs free an array that is still bound, and go on without it.
    cudaError_t Error = refresh(Bound);
    if (Error && Error != cudaErrorInvalidResourceHandle)
      return Error;
    Wanted.emplace_back(OnHost, Bound.Object);
  }
  if (!Wanted.empty())
    Launch = [Wanted, Plain = std::move(Launch)](weft_queue *Queue) {
      Shared<Turn> Own;
      install(Wanted);
      return Plain(Queue);
    };
  return cudaSuccess;
}

static cudaError_t bind(const void *OnHost, const textureReference *Settings,
                        const cudaResourceDesc &Resource) {
  if (!OnHost)
    return cudaErrorInvalidTexture;
  Binding New = {Resource, Settings};
  if (cudaError_t Error = refresh(New))
    return Error;
  WasAnyBound = true;
  Shared<ReferenceTable> Table;
  Binding &Old = Table->Bindings[OnHost];
  // Many programs bind the same again before each launch, which needs no wait.
  if (Old.Object && Old.Object->Size == New.Object->Size &&
      !std::memcmp(Old.Object->Start, New.Object->Start, New.Object->Size))
    New.Object = Old.Object;
  Old = New;
  return cudaSuccess;
}

/// Moves \p Texels back to where a texture can start, if the program asks for
/// the \p Offset that its kernels must then add. Returns that.
static size_t align(void *&Texels, size_t *Offset) {
  if (!Offset)
    return 0;
  *Offset = findExtent(Texels).IsVariable
                ? 0
                : uintptr_t(Texels) % getProperties().textureAlignment;
  Texels = static_cast<char *>(Texels) - *Offset;
  return *Offset;
}

cudaError_t api::cudaBindTexture(size_t *Offset, const textureReference *Ref,
                                 const void *Pointer,
                                 const cudaChannelFormatDesc *Format,
                                 size_t Size) {
  size_t Texel = Format ? getTexelBytes(*Format) : 0;
  if (!Texel)
    return cudaErrorInvalidChannelDescriptor;
  // The default size stands for all that there is.
  if (Size == UINT_MAX)
    Size = std::min(findExtent(Pointer).Size,
                    Texel * getProperties().maxTexture1DLinear);
  if (!Size || !Pointer)
    return api::cudaUnbindTexture(Ref);
  cudaResourceDesc Resource = {cudaResourceTypeLinear};
  auto &Linear = Resource.res.linear = {const_cast<void *>(Pointer), *Format};
  Linear.sizeInBytes = Size + align(Linear.devPtr, Offset);
  return bind(Ref, Ref, Resource);
}

cudaError_t api::cudaBindTexture2D(size_t *Offset, const textureReference *Ref,
                                   const void *Pointer,
                                   const cudaChannelFormatDesc *Format,
                                   size_t Width, size_t Height, size_t Pitch) {
  size_t Texel = Format ? getTexelBytes(*Format) : 0;
  if (!Texel)
    return cudaErrorInvalidChannelDescriptor;
  cudaResourceDesc Resource = {cudaResourceTypePitch2D};
  auto &Pitched = Resource.res.pitch2D = {const_cast<void *>(Pointer), *Format,
                                          Width, Height, Pitch};
  Pitched.width += align(Pitched.devPtr, Offset) / Texel;
  return bind(Ref, Ref, Resource);
}

/// \p Format need not be given, but cannot change that of an array.
static cudaError_t checkFormat(const cudaChannelFormatDesc *Format,
                               const Array &Bound) {
  return Format && std::memcmp(Format, &Bound.Format, sizeof(*Format))
             ? cudaErrorInvalidChannelDescriptor
             : cudaSuccess;
}

static cudaError_t bindArray(const void *OnHost,
                             const textureReference *Settings,
                             cudaArray_const_t Handle,
                             const cudaChannelFormatDesc *Format) {
  std::optional<Array> Found = findArray(Handle);
  if (!Found)
    return cudaErrorInvalidResourceHandle;
  if (cudaError_t Error = checkFormat(Format, *Found))
    return Error;
  cudaResourceDesc Resource = {cudaResourceTypeArray};
  Resource.res.array.array = const_cast<cudaArray_t>(Handle);
  return bind(OnHost, Settings, Resource);
}

cudaError_t api::cudaBindTextureToArray(const textureReference *Ref,
                                        cudaArray_const_t Handle,
                                        const cudaChannelFormatDesc *Format) {
  return bindArray(Ref, Ref, Handle, Format);
}

cudaError_t api::cudaBindSurfaceToArray(const surfaceReference *Ref,
                                        cudaArray_const_t Handle,
                                        const cudaChannelFormatDesc *Format) {
  return bindArray(Ref, nullptr, Handle, Format);
}

cudaError_t
api::cudaBindTextureToMipmappedArray(const textureReference *Ref,
                                     cudaMipmappedArray_const_t Handle,
                                     const cudaChannelFormatDesc *Format) {
  std::vector<Array> Levels = findLevels(Handle);
  if (Levels.empty())
    return cudaErrorInvalidResourceHandle;
  if (cudaError_t Error = checkFormat(Format, Levels[0]))
    return Error;
  cudaResourceDesc Resource = {cudaResourceTypeMipmappedArray};
  Resource.res.mipmap.mipmap = const_cast<cudaMipmappedArray_t>(Handle);
  return bind(Ref, Ref, Resource);
}

cudaError_t api::cudaUnbindTexture(const textureReference *Ref) {
  Shared<ReferenceTable>()->Bindings.erase(Ref);
  return Ref ? cudaSuccess : cudaErrorInvalidTexture;
}

cudaError_t api::cudaGetTextureReference(const textureReference **Ref,
                                         const void *Symbol) {
  if (!Shared<ReferenceTable>()->Variables.contains(Symbol))
    return cudaErrorInvalidTexture;
  return answer(Ref, static_cast<const textureReference *>(Symbol));
}
