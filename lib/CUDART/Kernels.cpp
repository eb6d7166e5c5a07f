//===- Kernels.cpp - A program's kernels and their launches ---------------===//

#include "Kernels.h"
#include "Blocks.h"
#include "Captures.h"
#include "Cooperation.h"
#include "Device.h"
#include "References.h"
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
  size_t getStaticShared() const { return Code->local_bytes; }
  size_t getDynamicSharedLimit() const;
  unsigned getMaxThreads() const;
  uint64_t getMaxCooperativeBlocks(unsigned Threads) const;

  /// What cudaFuncSetAttribute allowed.
  std::optional<size_t> DynamicSharedLimit;
  bool HasToldOccupancy = false;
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

/// Those of the largest GPU of the compute capability that the device claims.
static constexpr int GPUMultiprocessors = 132;

/// A stack, because evaluating a launch's arguments may launch another kernel.
static thread_local std::vector<Configuration> Configurations;

size_t Kernel::getDynamicSharedLimit() const {
  size_t All = getProperties().sharedMemPerBlock;
  return DynamicSharedLimit.value_or(All - std::min(All, getStaticShared()));
}

unsigned Kernel::getMaxThreads() const {
  unsigned Most = getProperties().maxThreadsPerBlock;
  return MaxThreads ? std::min(MaxThreads, Most) : Most;
}

/// The blocks of \p Threads that can be resident at once on a large GPU, or
/// here.
static uint64_t getResidentGrid(unsigned Threads) {
  return getResidentBlocks(Threads) *
         std::max(getProperties().multiProcessorCount, GPUMultiprocessors);
}

/// CUDA's limit is what the occupancy functions say. A program that never asks
/// has sized its grid for a GPU, which works too, if slowly.
uint64_t Kernel::getMaxCooperativeBlocks(unsigned Threads) const {
  return HasToldOccupancy ? getProperties().multiProcessorCount
                          : getResidentGrid(Threads);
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

cudaError_t Launch::prepare(const cudaKernelNodeParams &Params,
                            bool Cooperative) {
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
  const weft_kernel &Code = *Found->Code;
  unsigned Threads = Block[0] * Block[1] * Block[2];
  if (Threads > Found->getMaxThreads() ||
      Params.sharedMemBytes > Found->getDynamicSharedLimit() || Params.extra ||
      (Code.param_count && !Params.kernelParams))
    return cudaErrorInvalidValue;
  uint64_t Blocks = uint64_t(Grid[0]) * Grid[1] * Grid[2];
  if (Cooperative && Blocks > Found->getMaxCooperativeBlocks(Threads))
    return cudaErrorCooperativeLaunchTooLarge;

  Values.resize(Code.args_size);
  Args.reserve(Code.param_count);
  Addresses.reserve(Code.param_count);
  for (uint32_t I = 0; I != Code.param_count; ++I) {
    const weft_param &Param = Code.params[I];
    if (!Params.kernelParams[I])
      return cudaErrorInvalidValue;
    void *Value = std::memcpy(Values.data() + Param.offset,
                              Params.kernelParams[I], Param.size);
    Addresses.push_back(Value);
    Args.push_back(Param.kind == WEFT_PARAM_VALUE
                       ? weft_value_arg(Value, Param.size)
                       : weft_pointer_arg(*static_cast<void *const *>(Value)));
  }
  Given = Params;
  Given.kernelParams = Addresses.data();
  // CUDA asks for a cooperative launch, but a GPU synchronizes any grid that
  // happens to be resident.
  IsCooperative =
      Cooperative || (!std::strcmp(Code.attributes, "cooperative") &&
                      Blocks <= getResidentGrid(Threads));
  Prepared = {&Code, Args.data(), Args.size(), {3}, Params.sharedMemBytes};
  for (unsigned D = 0; D != 3; ++D) {
    Prepared.range.global[D] = uint64_t(Grid[D]) * Block[D];
    Prepared.range.local[D] = Block[D];
  }
  return cudaSuccess;
}

bool weft::cuda::isCooperative(const Operation &Work) {
  const auto *Kernel = std::get_if<std::shared_ptr<Launch>>(&Work.Params);
  return Kernel && (*Kernel)->isCooperative();
}

cudaError_t weft::cuda::describeLaunch(const cudaKernelNodeParams &Params,
                                       bool IsCooperative, Operation &Work) {
  auto Own = std::make_shared<Launch>();
  if (cudaError_t Error = Own->prepare(Params, IsCooperative))
    return Error;
  // Work keeps the launch alive.
  auto Run = [&Kept = *Own](weft_queue *Queue) {
    return Kept.isCooperative()
               ? enqueueCooperative(Queue, Kept.get())
               : weft_enqueue_launch(Queue, &Kept.get(), nullptr, nullptr);
  };
  Work = {cudaGraphNodeTypeKernel, Run, std::move(Own)};
  return takeBindings(Work.Run);
}

static cudaError_t launch(const void *Function, dim3 Grid, dim3 Block,
                          void **Args, size_t SharedBytes, cudaStream_t Stream,
                          bool IsCooperative) {
  Operation Work;
  if (cudaError_t Error = describeLaunch(
          {const_cast<void *>(Function), Grid, Block,
           unsigned(std::min<size_t>(SharedBytes, UINT_MAX)), Args},
          IsCooperative, Work)) {
    // A graph without this launch would be another computation.
    refuseCaptured(Stream);
    return Error;
  }
  return submit(Stream, Work);
}

cudaError_t api::cudaLaunchKernel(const void *Function, dim3 Grid, dim3 Block,
                                  void **Args, size_t SharedBytes,
                                  cudaStream_t Stream) {
  return launch(Function, Grid, Block, Args, SharedBytes, Stream,
                /*IsCooperative=*/false);
}

cudaError_t api::cudaLaunchCooperativeKernel(const void *Function, dim3 Grid,
                                             dim3 Block, void **Args,
                                             size_t SharedBytes,
                                             cudaStream_t Stream) {
  return launch(Function, Grid, Block, Args, SharedBytes, Stream,
                /*IsCooperative=*/true);
}

/// Most attributes are hints, or allow an overlap that need not happen.
static cudaError_t readAttribute(const cudaLaunchAttribute &Attribute,
                                 bool &IsCooperative) {
  switch (Attribute.id) {
  case cudaLaunchAttributeIgnore:
  case cudaLaunchAttributeAccessPolicyWindow:
  case cudaLaunchAttributeProgrammaticStreamSerialization:
  case cudaLaunchAttributePriority:
  case cudaLaunchAttributePreferredSharedMemoryCarveout:
    return cudaSuccess;
  case cudaLaunchAttributeCooperative:
    IsCooperative = Attribute.val.cooperative;
    return cudaSuccess;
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
  bool IsCooperative = false;
  for (unsigned I = 0; I != Config->numAttrs; ++I)
    if (cudaError_t Error = readAttribute(Config->attrs[I], IsCooperative)) {
      refuseCaptured(Config->stream);
      return Error;
    }
  return launch(Function, Config->gridDim, Config->blockDim, Args,
                Config->dynamicSmemBytes, Config->stream, IsCooperative);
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
  Result.localSizeBytes = Found->Code->private_bytes;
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
  Shared<KernelTable>()->Kernels[Function].HasToldOccupancy = true;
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
