//===- Device.cpp - The CPU, as a CUDA device -----------------------------===//

#include "Device.h"
#include "Allocation.h"
#include "Arrays.h"
#include "Heap.h"
#include "Modules.h"
#include "References.h"
#include "Shared.h"
#include "Streams.h"
#include "Textures.h"
#include <algorithm>
#include <climits>
#include <cstdio>

using namespace weft::cuda;

namespace {
struct Settings {
  unsigned Flags = cudaDeviceMapHost;
  /// Indexed by cudaLimit.
  size_t Limits[7] = {1024, size_t(1) << 20, DefaultHeapSize, 2, 2048, 64, 0};
  cudaFuncCache Cache = cudaFuncCachePreferNone;
  cudaSharedMemConfig Banks = cudaSharedMemBankSizeFourByte;
};
} // namespace

static void describeLimits(cudaDeviceProp &P) {
  P.major = 9;
  P.warpSize = 32;
  P.maxThreadsPerBlock = P.maxThreadsDim[0] = P.maxThreadsDim[1] = 1024;
  P.maxThreadsDim[2] = 64;
  P.maxGridSize[0] = INT_MAX;
  P.maxGridSize[1] = P.maxGridSize[2] = 65535;
  P.maxThreadsPerMultiProcessor = 2048;
  P.maxBlocksPerMultiProcessor = 32;
  P.regsPerBlock = P.regsPerMultiprocessor = 65536;
  P.sharedMemPerBlock = size_t(48) << 10;
  P.sharedMemPerBlockOptin = P.sharedMemPerMultiprocessor = size_t(227) << 10;
  P.totalConstMem = size_t(64) << 10;
  P.accessPolicyMaxWindowSize = 128 << 20;
  P.memPitch = INT_MAX;
}

static void describeTextures(cudaDeviceProp &P) {
  auto Set = [](int *Limits, std::initializer_list<int> Values) {
    std::ranges::copy(Values, Limits);
  };
  P.textureAlignment = P.surfaceAlignment = WEFT_BUFFER_ALIGNMENT;
  P.texturePitchAlignment = 32;
  P.maxTexture1D = 131072;
  P.maxTexture1DLinear = 1 << 28;
  P.maxTexture1DMipmap = P.maxTextureCubemap = P.maxSurface1D = 32768;
  Set(P.maxTexture1DLayered, {32768, 2048});
  Set(P.maxTexture2D, {131072, 65536});
  Set(P.maxTexture2DLinear, {131072, 65000, 2097120});
  Set(P.maxTexture2DLayered, {32768, 32768, 2048});
  Set(P.maxTexture2DMipmap, {32768, 32768});
  Set(P.maxTexture2DGather, {32768, 32768});
  Set(P.maxTexture3D, {16384, 16384, 16384});
  Set(P.maxTextureCubemapLayered, {32768, 2046});
  Set(P.maxSurface2D, {131072, 65536});
  Set(P.maxSurface3D, {16384, 16384, 16384});
}

static cudaDeviceProp describeDevice() {
  const weft_device_info &CPU = *weft_device_get_info(weft_cpu_device());
  cudaDeviceProp P = {};
  describeLimits(P);
  describeTextures(P);
  std::snprintf(P.name, sizeof(P.name), "Weft on %s", CPU.name);
  P.multiProcessorCount = int(CPU.compute_units);
  // The host must still have some when a program has filled the device.
  P.totalGlobalMem = CPU.memory_bytes / 8 * 7;
  P.l2CacheSize = int(std::min<uint64_t>(CPU.cache_bytes, INT_MAX));
  // Programs divide by these, so what is not known has a nominal value.
  P.clockRate = P.memoryClockRate = int(std::max(CPU.clock_mhz, 1000u) * 1000);
  P.memoryBusWidth = 128;
  P.singleToDoublePrecisionPerfRatio = 2;

  P.deviceOverlap = P.asyncEngineCount = P.concurrentKernels = 1;
  P.integrated = P.unifiedAddressing = P.canMapHostMemory = 1;
  P.managedMemory = P.concurrentManagedAccess = P.pageableMemoryAccess = 1;
  P.directManagedMemAccessFromHost = P.hostNativeAtomicSupported = 1;
  P.hostRegisterSupported = P.memoryPoolsSupported = P.ipcEventSupported = 1;
  P.cooperativeLaunch = P.canUseHostPointerForRegisteredMem = 1;
  P.globalL1CacheSupported = P.localL1CacheSupported = 1;
  return P;
}

const cudaDeviceProp &weft::cuda::getProperties() {
  static const cudaDeviceProp Properties = describeDevice();
  return Properties;
}

cudaError_t api::cudaDriverGetVersion(int *Version) {
  return answer(Version, CUDART_VERSION);
}

cudaError_t api::cudaRuntimeGetVersion(int *Version) {
  return answer(Version, CUDART_VERSION);
}

cudaError_t api::cudaGetDeviceCount(int *Count) { return answer(Count, 1); }

cudaError_t api::cudaGetDevice(int *Device) { return answer(Device, 0); }

cudaError_t api::cudaSetDevice(int Device) {
  return Device ? cudaErrorInvalidDevice : cudaSuccess;
}

cudaError_t api::cudaChooseDevice(int *Device, const cudaDeviceProp *) {
  return api::cudaGetDevice(Device);
}

cudaError_t api::cudaGetDeviceProperties(cudaDeviceProp *Properties,
                                         int Device) {
  return Device ? cudaErrorInvalidDevice : answer(Properties, getProperties());
}

cudaError_t api::cudaDeviceGetAttribute(int *Value, cudaDeviceAttr Attribute,
                                        int Device) {
  if (Device)
    return cudaErrorInvalidDevice;
  switch (Attribute) {
#define READ(Name, Number, Field)                                              \
  case cudaDevAttr##Name:                                                      \
    return answer(Value, int(getProperties().Field));
    WEFT_CUDA_FOR_EACH_ATTRIBUTE(READ)
#undef READ
  }
  return cudaErrorInvalidValue;
}

cudaError_t api::cudaDeviceGetPCIBusId(char *Id, int Length, int Device) {
  if (Device || !Id || Length < 1)
    return Device ? cudaErrorInvalidDevice : cudaErrorInvalidValue;
  const cudaDeviceProp &P = getProperties();
  std::snprintf(Id, Length, "%04x:%02x:%02x.0", P.pciDomainID, P.pciBusID,
                P.pciDeviceID);
  return cudaSuccess;
}

cudaError_t api::cudaDeviceCanAccessPeer(int *CanAccess, int Device, int Peer) {
  return Device || Peer ? cudaErrorInvalidDevice : answer(CanAccess, 0);
}

cudaError_t api::cudaDeviceEnablePeerAccess(int, unsigned) {
  return cudaErrorInvalidDevice;
}

cudaError_t api::cudaDeviceDisablePeerAccess(int) {
  return cudaErrorInvalidDevice;
}

cudaError_t api::cudaDeviceReset() {
  finishStreams();
  resetStreams();
  resetAllocations();
  resetHeap();
  resetVariables();
  resetReferences();
  resetTextures();
  resetArrays();
  *Shared<Settings>() = {};
  clearDeviceError();
  api::cudaGetLastError();
  return cudaSuccess;
}

cudaError_t api::cudaThreadExit() { return api::cudaDeviceReset(); }

cudaError_t api::cudaSetDeviceFlags(unsigned Flags) {
  return answer(&Shared<Settings>()->Flags, Flags | cudaDeviceMapHost);
}

cudaError_t api::cudaGetDeviceFlags(unsigned *Flags) {
  return answer(Flags, Shared<Settings>()->Flags);
}

cudaError_t api::cudaDeviceSetLimit(cudaLimit Limit, size_t Value) {
  if (unsigned(Limit) > cudaLimitPersistingL2CacheSize)
    return cudaErrorUnsupportedLimit;
  return answer(&Shared<Settings>()->Limits[Limit], Value);
}

cudaError_t api::cudaDeviceGetLimit(size_t *Value, cudaLimit Limit) {
  if (unsigned(Limit) > cudaLimitPersistingL2CacheSize)
    return cudaErrorUnsupportedLimit;
  return answer(Value, Shared<Settings>()->Limits[Limit]);
}

cudaError_t api::cudaThreadSetLimit(cudaLimit Limit, size_t Value) {
  return api::cudaDeviceSetLimit(Limit, Value);
}

cudaError_t api::cudaThreadGetLimit(size_t *Value, cudaLimit Limit) {
  return api::cudaDeviceGetLimit(Value, Limit);
}

cudaError_t api::cudaDeviceSetCacheConfig(cudaFuncCache Config) {
  return answer(&Shared<Settings>()->Cache, Config);
}

cudaError_t api::cudaThreadSetCacheConfig(cudaFuncCache Config) {
  return api::cudaDeviceSetCacheConfig(Config);
}

cudaError_t api::cudaDeviceGetCacheConfig(cudaFuncCache *Config) {
  return answer(Config, Shared<Settings>()->Cache);
}

cudaError_t api::cudaDeviceSetSharedMemConfig(cudaSharedMemConfig Config) {
  return answer(&Shared<Settings>()->Banks, Config);
}

cudaError_t api::cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *Config) {
  return answer(Config, Shared<Settings>()->Banks);
}

cudaError_t api::cudaCtxResetPersistingL2Cache() { return cudaSuccess; }
