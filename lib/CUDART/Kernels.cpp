//===- Kernels.cpp - A program's kernels and their launches ---------------===//

#include "Kernels.h"
#include "Captures.h"
#include "Device.h"
#include "Shared.h"
#include <algorithm>
#include <array>
#include <climits>
#include <cstring>
#include <optional>
#include <unordered_map>

using namespace weft::cuda;

namespace {

using Size3 = std::array<unsigned, 3>;

struct Kernel : KernelCode {
  const weft_kernel *pickVariant(const Size3 &Block) const;
  size_t getStaticShared() const { return Variants[0]->local_bytes; }
  size_t getDynamicSharedLimit() const;
  unsigned getMaxThreads() const;

  /// What cudaFuncSetAttribute allowed.
  std::optional<size_t> DynamicSharedLimit;
};

struct KernelTable {
  /// By the address of the host function that launches it.
  std::unordered_map<const void *, Kernel> Kernels;
};

struct Configuration {
  dim3 Grid, Block;
  size_t SharedBytes;
  cudaStream_t Stream;
};

} // namespace

/// A stack, because evaluating a launch's arguments may launch another kernel.
static thread_local std::vector<Configuration> Configurations;

const weft_kernel *Kernel::pickVariant(const Size3 &Block) const {
  const weft_kernel *const *Variant = Variants;
  while (Variant[1] &&
         !std::ranges::equal(Block, (*Variant)->required_local_size))
    ++Variant;
  return *Variant;
}

size_t Kernel::getDynamicSharedLimit() const {
  size_t All = getProperties().sharedMemPerBlock;
  return DynamicSharedLimit.value_or(All - std::min(All, getStaticShared()));
}

unsigned Kernel::getMaxThreads() const {
  unsigned Most = getProperties().maxThreadsPerBlock;
  return MaxThreads ? std::min(MaxThreads, Most) : Most;
}

static unsigned getDeviceArch() {
  return getProperties().major * 10 + getProperties().minor;
}

static std::optional<Kernel> findKernel(const void *Function) {
  Shared<KernelTable> Table;
  auto Found = Table->Kernels.find(Function);
  if (Found == Table->Kernels.end())
    return std::nullopt;
  return Found->second;
}

void weft::cuda::addKernel(const void *Function, const KernelCode &Code) {
  Shared<KernelTable>()->Kernels[Function] = {Code};
}

void weft::cuda::removeKernel(const void *Function) {
  Shared<KernelTable>()->Kernels.erase(Function);
}

static Size3 toSize(dim3 Size) { return {Size.x, Size.y, Size.z}; }

static bool isWithin(const Size3 &Size, const int (&Limits)[3]) {
  return std::ranges::equal(Size, Limits, [](unsigned Extent, int Limit) {
    return Extent >= 1 && Extent <= unsigned(Limit);
  });
}

cudaError_t Launch::prepare(const cudaKernelNodeParams &Params) {
  std::optional<Kernel> Found = findKernel(Params.func);
  if (!Found)
    return cudaErrorInvalidDeviceFunction;
  if (Found->Arch > getDeviceArch())
    return cudaErrorNoKernelImageForDevice;
  const cudaDeviceProp &Limits = getProperties();
  Size3 Grid = toSize(Params.gridDim), Block = toSize(Params.blockDim);
  if (!isWithin(Grid, Limits.maxGridSize) ||
      !isWithin(Block, Limits.maxThreadsDim) ||
      Block[0] * Block[1] * Block[2] > unsigned(Limits.maxThreadsPerBlock))
    return cudaErrorInvalidConfiguration;
  const weft_kernel &Code = *Found->pickVariant(Block);
  if (Block[0] * Block[1] * Block[2] > Found->getMaxThreads() ||
      Params.sharedMemBytes > Found->getDynamicSharedLimit() || Params.extra ||
      (Code.param_count && !Params.kernelParams))
    return cudaErrorInvalidValue;

  Values.resize(Code.args_size);
  Args.reserve(Code.param_count);
  for (uint32_t I = 0; I != Code.param_count; ++I) {
    const weft_param &Param = Code.params[I];
    const void *Value = Params.kernelParams[I];
    Args.push_back(
        Param.kind == WEFT_PARAM_VALUE
            ? weft_value_arg(
                  std::memcpy(Values.data() + Param.offset, Value, Param.size),
                  Param.size)
            : weft_pointer_arg(*static_cast<void *const *>(Value)));
  }
  Prepared = {&Code, Args.data(), Args.size(), {3}, Params.sharedMemBytes};
  for (unsigned D = 0; D != 3; ++D) {
    Prepared.range.global[D] = uint64_t(Grid[D]) * Block[D];
    Prepared.range.local[D] = Block[D];
  }
  return cudaSuccess;
}

cudaError_t api::cudaLaunchKernel(const void *Function, dim3 Grid, dim3 Block,
                                  void **Args, size_t SharedBytes,
                                  cudaStream_t Stream) {
  auto Work = std::make_shared<Launch>();
  if (cudaError_t Error = Work->prepare(
          {const_cast<void *>(Function), Grid, Block,
           unsigned(std::min<size_t>(SharedBytes, UINT_MAX)), Args})) {
    // A graph without this launch would be another computation.
    refuseCaptured(Stream);
    return Error;
  }
  return submit(Stream, [Work](weft_queue *Queue) {
    return weft_enqueue_launch(Queue, &Work->get(), nullptr, nullptr);
  });
}

/// Most attributes are hints, or allow an overlap that need not happen.
static cudaError_t checkAttribute(const cudaLaunchAttribute &Attribute) {
  switch (Attribute.id) {
  case cudaLaunchAttributeIgnore:
  case cudaLaunchAttributeAccessPolicyWindow:
  case cudaLaunchAttributeProgrammaticStreamSerialization:
  case cudaLaunchAttributePriority:
  case cudaLaunchAttributePreferredSharedMemoryCarveout:
    return cudaSuccess;
  case cudaLaunchAttributeCooperative:
    return Attribute.val.cooperative ? cudaErrorNotSupported : cudaSuccess;
  case cudaLaunchAttributeClusterDimension: {
    auto [X, Y, Z] = Attribute.val.clusterDim;
    return X == 1 && Y == 1 && Z == 1 ? cudaSuccess : cudaErrorNotSupported;
  }
  default:
    return cudaErrorInvalidValue;
  }
}

cudaError_t api::cudaLaunchKernelExC(const cudaLaunchConfig_t *Config,
                                     const void *Function, void **Args) {
  if (!Config || (Config->numAttrs && !Config->attrs))
    return cudaErrorInvalidValue;
  for (unsigned I = 0; I != Config->numAttrs; ++I)
    if (cudaError_t Error = checkAttribute(Config->attrs[I])) {
      refuseCaptured(Config->stream);
      return Error;
    }
  return api::cudaLaunchKernel(Function, Config->gridDim, Config->blockDim,
                               Args, Config->dynamicSmemBytes, Config->stream);
}

void api::weft_cuda_push_configuration(unsigned X, unsigned Y, unsigned Z,
                                       dim3 Grid, size_t SharedBytes,
                                       cudaStream_t Stream) {
  Configurations.push_back({Grid, {X, Y, Z}, SharedBytes, Stream});
}

void api::weft_cuda_push_configuration_ptsz(unsigned X, unsigned Y, unsigned Z,
                                            dim3 Grid, size_t SharedBytes,
                                            cudaStream_t Stream) {
  api::weft_cuda_push_configuration(X, Y, Z, Grid, SharedBytes,
                                    Stream ? Stream : cudaStreamPerThread);
}

cudaError_t api::__cudaPopCallConfiguration(dim3 *Grid, dim3 *Block,
                                            size_t *SharedBytes,
                                            cudaStream_t *Stream) {
  // Clang's code launches whatever this returns, so give it an empty grid.
  Configuration Top = {0, 0, 0, nullptr};
  if (!Configurations.empty()) {
    Top = Configurations.back();
    Configurations.pop_back();
  }
  *Grid = Top.Grid;
  *Block = Top.Block;
  *SharedBytes = Top.SharedBytes;
  *Stream = Top.Stream;
  return cudaSuccess;
}

cudaError_t api::cudaFuncGetAttributes(cudaFuncAttributes *Attributes,
                                       const void *Function) {
  std::optional<Kernel> Found = findKernel(Function);
  if (!Found)
    return cudaErrorInvalidDeviceFunction;
  if (Found->Arch > getDeviceArch())
    return cudaErrorNoKernelImageForDevice;
  const cudaDeviceProp &Device = getProperties();
  cudaFuncAttributes Result = {};
  Result.sharedSizeBytes = Found->getStaticShared();
  Result.localSizeBytes = Found->Variants[0]->private_bytes;
  Result.maxThreadsPerBlock = int(Found->getMaxThreads());
  // As many as never limit occupancy.
  Result.numRegs =
      Device.regsPerMultiprocessor / Device.maxThreadsPerMultiProcessor;
  Result.ptxVersion = int(Found->Arch);
  Result.binaryVersion = int(getDeviceArch());
  Result.maxDynamicSharedSizeBytes = int(Found->getDynamicSharedLimit());
  Result.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
  return answer(Attributes, Result);
}

static cudaError_t checkKernel(const void *Function) {
  return findKernel(Function) ? cudaSuccess : cudaErrorInvalidDeviceFunction;
}

cudaError_t api::cudaFuncSetAttribute(const void *Function,
                                      cudaFuncAttribute Attribute, int Value) {
  if (cudaError_t Error = checkKernel(Function);
      Error || Attribute == cudaFuncAttributePreferredSharedMemoryCarveout)
    return Error;
  Shared<KernelTable> Table;
  Kernel &Found = Table->Kernels[Function];
  if (Attribute != cudaFuncAttributeMaxDynamicSharedMemorySize || Value < 0 ||
      Found.getStaticShared() + Value > getProperties().sharedMemPerBlockOptin)
    return cudaErrorInvalidValue;
  Found.DynamicSharedLimit = Value;
  return cudaSuccess;
}

cudaError_t api::cudaFuncSetCacheConfig(const void *Function, cudaFuncCache) {
  return checkKernel(Function);
}

cudaError_t api::cudaFuncSetSharedMemConfig(const void *Function,
                                            cudaSharedMemConfig) {
  return checkKernel(Function);
}

cudaError_t api::cudaOccupancyMaxActiveBlocksPerMultiprocessor(
    int *Blocks, const void *Function, int BlockSize, size_t SharedBytes) {
  std::optional<Kernel> Found = findKernel(Function);
  if (!Found || BlockSize < 1)
    return Found ? cudaErrorInvalidValue : cudaErrorInvalidDeviceFunction;
  // More blocks can be resident, but would take turns on a core. Programs that
  // wait between blocks size their grids by this.
  bool Fits = BlockSize <= getProperties().maxThreadsPerBlock &&
              SharedBytes <= Found->getDynamicSharedLimit();
  return answer(Blocks, int(Fits));
}

cudaError_t api::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *Blocks, const void *Function, int BlockSize, size_t SharedBytes,
    unsigned Flags) {
  if (Flags > cudaOccupancyDisableCachingOverride)
    return cudaErrorInvalidValue;
  return api::cudaOccupancyMaxActiveBlocksPerMultiprocessor(
      Blocks, Function, BlockSize, SharedBytes);
}
