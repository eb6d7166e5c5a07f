//===- MemoryPools.cpp - Accounts of what streams allocate ----------------===//
//
// A pool holds no memory back, so what it has reserved is what is in use.
//
//===----------------------------------------------------------------------===//

#include "MemoryPools.h"
#include "Shared.h"
#include <algorithm>
#include <array>
#include <map>

using namespace weft::cuda;

static const auto DefaultPool = reinterpret_cast<cudaMemPool_t>(1);

namespace {
/// Indexed by cudaMemPoolAttr.
using Attributes = std::array<uint64_t, cudaMemPoolAttrUsedMemHigh + 1>;
constexpr Attributes Initial = {0, 1, 1, 1};

struct PoolTable {
  Attributes *find(cudaMemPool_t Handle) {
    auto Found = Pools.find(Handle);
    return Found == Pools.end() ? nullptr : &Found->second;
  }

  std::map<cudaMemPool_t, Attributes> Pools = {{DefaultPool, Initial}};
  cudaMemPool_t Current = DefaultPool;
  uintptr_t NextHandle = 16;
};
} // namespace

cudaError_t weft::cuda::checkPoolProperties(const cudaMemPoolProps &P) {
  if (P.allocType != cudaMemAllocationTypePinned ||
      P.location.type != cudaMemLocationTypeDevice || P.location.id)
    return cudaErrorInvalidValue;
  return P.handleTypes ? cudaErrorNotSupported : cudaSuccess;
}

bool weft::cuda::isPool(cudaMemPool_t Handle) {
  return Shared<PoolTable>()->find(Handle);
}

/// \p Change wraps, to take bytes away.
static void account(cudaMemPool_t Handle, uint64_t Change) {
  Shared<PoolTable> Table;
  Attributes *Pool = Table->find(Handle);
  if (!Pool)
    return;
  for (auto [Now, Most] :
       {std::pair(cudaMemPoolAttrUsedMemCurrent, cudaMemPoolAttrUsedMemHigh),
        {cudaMemPoolAttrReservedMemCurrent, cudaMemPoolAttrReservedMemHigh}}) {
    (*Pool)[Now] += Change;
    (*Pool)[Most] = std::max((*Pool)[Most], (*Pool)[Now]);
  }
}

void weft::cuda::chargePool(cudaMemPool_t Handle, Allocation &Memory) {
  account(Handle, Memory.Size);
  Memory.OnRelease = [Handle, Size = Memory.Size] { account(Handle, -Size); };
}

cudaError_t api::cudaDeviceGetDefaultMemPool(cudaMemPool_t *Pool, int Device) {
  return Device ? cudaErrorInvalidDevice : answer(Pool, DefaultPool);
}

cudaError_t api::cudaDeviceGetMemPool(cudaMemPool_t *Pool, int Device) {
  return Device ? cudaErrorInvalidDevice
                : answer(Pool, Shared<PoolTable>()->Current);
}

cudaError_t api::cudaDeviceSetMemPool(int Device, cudaMemPool_t Pool) {
  Shared<PoolTable> Table;
  if (Device || !Table->find(Pool))
    return Device ? cudaErrorInvalidDevice : cudaErrorInvalidValue;
  return answer(&Table->Current, Pool);
}

cudaError_t api::cudaMemPoolCreate(cudaMemPool_t *Pool,
                                   const cudaMemPoolProps *Properties) {
  if (!Pool || !Properties)
    return cudaErrorInvalidValue;
  if (cudaError_t Error = checkPoolProperties(*Properties))
    return Error;
  Shared<PoolTable> Table;
  *Pool = reinterpret_cast<cudaMemPool_t>(Table->NextHandle++);
  Table->Pools[*Pool] = Initial;
  return cudaSuccess;
}

cudaError_t api::cudaMemPoolDestroy(cudaMemPool_t Pool) {
  Shared<PoolTable> Table;
  if (Pool == DefaultPool || !Table->Pools.erase(Pool))
    return cudaErrorInvalidValue;
  if (Table->Current == Pool)
    Table->Current = DefaultPool;
  return cudaSuccess;
}

cudaError_t api::cudaMemPoolTrimTo(cudaMemPool_t Pool, size_t) {
  return isPool(Pool) ? cudaSuccess : cudaErrorInvalidValue;
}

static bool isKnown(cudaMemPoolAttr Which) {
  return Which >= 1 && Which <= cudaMemPoolAttrUsedMemHigh;
}

/// The others have 64 bits.
static bool isInt(cudaMemPoolAttr Which) {
  return Which < cudaMemPoolAttrReleaseThreshold;
}

cudaError_t api::cudaMemPoolGetAttribute(cudaMemPool_t Handle,
                                         cudaMemPoolAttr Which, void *Value) {
  Shared<PoolTable> Table;
  Attributes *Pool = Table->find(Handle);
  if (!Pool || !isKnown(Which))
    return cudaErrorInvalidValue;
  return isInt(Which) ? answer(static_cast<int *>(Value), int((*Pool)[Which]))
                      : answer(static_cast<uint64_t *>(Value), (*Pool)[Which]);
}

cudaError_t api::cudaMemPoolSetAttribute(cudaMemPool_t Handle,
                                         cudaMemPoolAttr Which, void *Value) {
  Shared<PoolTable> Table;
  Attributes *Pool = Table->find(Handle);
  if (!Pool || !isKnown(Which) || !Value)
    return cudaErrorInvalidValue;
  uint64_t New = isInt(Which) ? *static_cast<int *>(Value) != 0
                              : *static_cast<uint64_t *>(Value);
  if (Which <= cudaMemPoolAttrReleaseThreshold)
    return answer(&(*Pool)[Which], New);
  // Of the counters, only a high-water mark can be reset.
  if (New || (Which != cudaMemPoolAttrReservedMemHigh &&
              Which != cudaMemPoolAttrUsedMemHigh))
    return cudaErrorInvalidValue;
  return answer(&(*Pool)[Which], (*Pool)[cudaMemPoolAttrUsedMemCurrent]);
}
