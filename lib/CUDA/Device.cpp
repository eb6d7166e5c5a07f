//===- Device.cpp - The CPU, as a CUDA device -----------------------------===//

#include "Device.h"
#include "Allocation.h"
#include "Errors.h"
#include "Shared.h"
#include <algorithm>
#include <climits>
#include <cstdio>

using namespace weft::cuda;

namespace {
struct Settings {
  unsigned Flags = cudaDeviceMapHost;
  /// Indexed by cudaLimit.
  size_t Limits[7] = {1024, size_t(1) << 20, size_t(8) << 20, 2, 2048, 64, 0};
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
  P.memPitch = INT_MAX;
  P.textureAlignment = P.texturePitchAlignment = WEFT_BUFFER_ALIGNMENT;
}

static cudaDeviceProp describeDevice() {
  const weft_device_info &CPU = *weft_device_get_info(weft_cpu_device());
  cudaDeviceProp P = {};
  describeLimits(P);
  std::snprintf(P.name, sizeof(P.name), "Weft on %s", CPU.name);
  P.multiProcessorCount = int(CPU.compute_units);
  P.totalGlobalMem = CPU.memory_bytes;
  P.l2CacheSize = int(std::min<uint64_t>(CPU.cache_bytes, INT_MAX));
  // Programs divide by these, so what is not known has a nominal value.
  P.clockRate = P.memoryClockRate = int(std::max(CPU.clock_mhz, 1000u) * 1000);
  P.memoryBusWidth = 128;
  P.singleToDoublePrecisionPerfRatio = 2;

  P.deviceOverlap = P.asyncEngineCount = P.concurrentKernels = 1;
  P.integrated = P.unifiedAddressing = P.canMapHostMemory = 1;
  P.managedMemory = P.concurrentManagedAccess = P.pageableMemoryAccess = 1;
  P.directManagedMemAccessFromHost = P.hostNativeAtomicSupported = 1;
  P.hostRegisterSupported = 1;
  P.globalL1CacheSupported = P.localL1CacheSupported = 1;
  return P;
}

const cudaDeviceProp &weft::cuda::getProperties() {
  static const cudaDeviceProp Properties = describeDevice();
  return Properties;
}

cudaError_t cudaDriverGetVersion(int *Version) {
  return answer(Version, CUDART_VERSION);
}

cudaError_t cudaRuntimeGetVersion(int *Version) {
  return answer(Version, CUDART_VERSION);
}

cudaError_t cudaGetDeviceCount(int *Count) { return answer(Count, 1); }

cudaError_t cudaGetDevice(int *Device) { return answer(Device, 0); }

cudaError_t cudaSetDevice(int Device) {
  return report(Device ? cudaErrorInvalidDevice : cudaSuccess);
}

cudaError_t cudaChooseDevice(int *Device, const cudaDeviceProp *) {
  return cudaGetDevice(Device);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *Properties, int Device) {
  return Device ? report(cudaErrorInvalidDevice)
                : answer(Properties, getProperties());
}

cudaError_t cudaDeviceGetAttribute(int *Value, cudaDeviceAttr Attribute,
                                   int Device) {
  if (Device)
    return report(cudaErrorInvalidDevice);
  switch (Attribute) {
#define READ(Name, Number, Field)                                              \
  case cudaDevAttr##Name:                                                      \
    return answer(Value, int(getProperties().Field));
    WEFT_CUDA_FOR_EACH_ATTRIBUTE(READ)
#undef READ
  }
  return report(cudaErrorInvalidValue);
}

cudaError_t cudaDeviceGetPCIBusId(char *Id, int Length, int Device) {
  if (Device || !Id || Length < 1)
    return report(Device ? cudaErrorInvalidDevice : cudaErrorInvalidValue);
  const cudaDeviceProp &P = getProperties();
  std::snprintf(Id, Length, "%04x:%02x:%02x.0", P.pciDomainID, P.pciBusID,
                P.pciDeviceID);
  return cudaSuccess;
}

cudaError_t cudaDeviceCanAccessPeer(int *CanAccess, int Device, int Peer) {
  return Device || Peer ? report(cudaErrorInvalidDevice) : answer(CanAccess, 0);
}

cudaError_t cudaDeviceEnablePeerAccess(int, unsigned) {
  return report(cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceDisablePeerAccess(int) {
  return report(cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceReset() {
  cudaDeviceSynchronize();
  freeAllocations();
  clearDeviceError();
  cudaGetLastError();
  return cudaSuccess;
}

cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

cudaError_t cudaSetDeviceFlags(unsigned Flags) {
  return answer(&Shared<Settings>()->Flags, Flags | cudaDeviceMapHost);
}

cudaError_t cudaGetDeviceFlags(unsigned *Flags) {
  return answer(Flags, Shared<Settings>()->Flags);
}

cudaError_t cudaDeviceSetLimit(cudaLimit Limit, size_t Value) {
  if (unsigned(Limit) > cudaLimitPersistingL2CacheSize)
    return report(cudaErrorUnsupportedLimit);
  return answer(&Shared<Settings>()->Limits[Limit], Value);
}

cudaError_t cudaDeviceGetLimit(size_t *Value, cudaLimit Limit) {
  if (unsigned(Limit) > cudaLimitPersistingL2CacheSize)
    return report(cudaErrorUnsupportedLimit);
  return answer(Value, Shared<Settings>()->Limits[Limit]);
}

cudaError_t cudaThreadSetLimit(cudaLimit Limit, size_t Value) {
  return cudaDeviceSetLimit(Limit, Value);
}

cudaError_t cudaThreadGetLimit(size_t *Value, cudaLimit Limit) {
  return cudaDeviceGetLimit(Value, Limit);
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache Config) {
  return answer(&Shared<Settings>()->Cache, Config);
}

cudaError_t cudaThreadSetCacheConfig(cudaFuncCache Config) {
  return cudaDeviceSetCacheConfig(Config);
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *Config) {
  return answer(Config, Shared<Settings>()->Cache);
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig Config) {
  return answer(&Shared<Settings>()->Banks, Config);
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *Config) {
  return answer(Config, Shared<Settings>()->Banks);
}
