//===- Allocation.cpp - The memory that CUDA knows of ---------------------===//
//
// Device, managed and pinned memory are all the host's. Programs have come to
// rely on two things that a GPU does without promising them: fresh memory is
// zero, and reading a little beyond an array does no harm. Both hold here too.
//
//===----------------------------------------------------------------------===//

#include "Allocation.h"
#include "Errors.h"
#include "Shared.h"
#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <sys/mman.h>
#include <unistd.h>

using namespace weft::cuda;

static constexpr size_t Alignment = WEFT_BUFFER_ALIGNMENT;
static constexpr size_t MaxMargin = size_t(256) << 10;
/// Larger allocations are cleared without touching their pages.
static constexpr size_t MaxWrittenZeros = size_t(256) << 20;

static std::atomic<bool> HasMargins = true;

namespace {

struct Allocation {
  Extent Whole;
  /// Null for memory that the program owns.
  std::shared_ptr<weft_buffer> Buffer;
};

struct AllocationTable {
  std::map<uintptr_t, Allocation> ByAddress;
};

} // namespace

static size_t roundUp(size_t Size, size_t Unit) {
  return (Size + Unit - 1) / Unit * Unit;
}

static void record(const void *Address, Allocation New) {
  Shared<AllocationTable>()->ByAddress[uintptr_t(Address)] = std::move(New);
}

Extent weft::cuda::findExtent(const void *Address) {
  Shared<AllocationTable> Table;
  auto After = Table->ByAddress.upper_bound(uintptr_t(Address));
  if (After == Table->ByAddress.begin())
    return {};
  const auto &[Start, Found] = *std::prev(After);
  size_t Offset = uintptr_t(Address) - Start;
  if (Offset >= Found.Whole.Size)
    return {};
  return {Found.Whole.Type, Found.Whole.Size - Offset, Found.Whole.IsVariable};
}

void weft::cuda::freeAllocations() {
  std::erase_if(Shared<AllocationTable>()->ByAddress, [](const auto &Entry) {
    return !Entry.second.Whole.IsVariable;
  });
}

void weft::cuda::dropMargins() { HasMargins = false; }

static void clear(char *Start, size_t Size) {
  auto Page = size_t(sysconf(_SC_PAGESIZE));
  size_t Head = roundUp(uintptr_t(Start), Page) - uintptr_t(Start);
  if (Size > MaxWrittenZeros) {
    size_t Pages = (Size - Head) / Page * Page;
    if (madvise(Start + Head, Pages, MADV_DONTNEED) == 0) {
      std::memset(Start + Head + Pages, 0, Size - Head - Pages);
      Size = Head;
    }
  }
  std::memset(Start, 0, Size);
}

static cudaError_t allocate(void **Pointer, size_t Size, cudaMemoryType Type) {
  if (cudaError_t Error = answer(Pointer, nullptr); Error || !Size)
    return Error;
  if (Size > weft_device_get_info(weft_cpu_device())->memory_bytes)
    return report(cudaErrorMemoryAllocation);
  size_t Margin =
      HasMargins ? roundUp(std::min(Size, MaxMargin), Alignment) : 0;
  weft_buffer *Buffer = nullptr;
  if (weft_result Result =
          weft_buffer_create(weft_cpu_device(), Size + 2 * Margin, &Buffer))
    return report(Result);
  auto *Start = static_cast<char *>(weft_buffer_address(Buffer));
  clear(Start, Size + 2 * Margin);
  *Pointer = Start + Margin;
  record(*Pointer, {{Type, Size}, {Buffer, weft_buffer_release}});
  return cudaSuccess;
}

/// Drops the allocation that starts at \p Pointer, if \p Matches accepts it.
static bool forget(void *Pointer, bool (*Matches)(const Allocation &)) {
  Shared<AllocationTable> Table;
  auto Found = Table->ByAddress.find(uintptr_t(Pointer));
  if (Found == Table->ByAddress.end() || !Matches(Found->second))
    return false;
  Table->ByAddress.erase(Found);
  return true;
}

static cudaError_t release(void *Pointer, bool (*Matches)(const Allocation &)) {
  // A kernel may reach the memory by a pointer that the runtime never saw.
  cudaError_t Error = Pointer ? cudaDeviceSynchronize() : cudaSuccess;
  if (Pointer && !forget(Pointer, Matches))
    return report(cudaErrorInvalidValue);
  return Error;
}

cudaError_t cudaMalloc(void **Pointer, size_t Size) {
  return allocate(Pointer, Size, cudaMemoryTypeDevice);
}

cudaError_t cudaMallocAsync(void **Pointer, size_t Size, cudaStream_t) {
  return cudaMalloc(Pointer, Size);
}

cudaError_t cudaMallocManaged(void **Pointer, size_t Size, unsigned) {
  return allocate(Pointer, Size, cudaMemoryTypeManaged);
}

cudaError_t cudaMallocHost(void **Pointer, size_t Size) {
  return allocate(Pointer, Size, cudaMemoryTypeHost);
}

cudaError_t cudaHostAlloc(void **Pointer, size_t Size, unsigned) {
  return cudaMallocHost(Pointer, Size);
}

cudaError_t cudaMallocPitch(void **Pointer, size_t *Pitch, size_t Width,
                            size_t Height) {
  size_t Row = roundUp(Width, Alignment), Size = 0;
  if (Row < Width || __builtin_mul_overflow(Row, Height, &Size))
    return report(cudaErrorMemoryAllocation);
  if (cudaError_t Error = answer(Pitch, Row))
    return Error;
  return cudaMalloc(Pointer, Size);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *Pointer, cudaExtent Size) {
  size_t Rows = 0;
  if (__builtin_mul_overflow(Size.height, Size.depth, &Rows))
    return report(cudaErrorMemoryAllocation);
  if (cudaError_t Error =
          answer(Pointer, cudaPitchedPtr{nullptr, 0, Size.width, Size.height}))
    return Error;
  return cudaMallocPitch(&Pointer->ptr, &Pointer->pitch, Size.width, Rows);
}

cudaError_t cudaFree(void *Pointer) {
  return release(Pointer, [](const Allocation &A) {
    return A.Buffer && A.Whole.Type != cudaMemoryTypeHost;
  });
}

cudaError_t cudaFreeAsync(void *Pointer, cudaStream_t) {
  return cudaFree(Pointer);
}

cudaError_t cudaFreeHost(void *Pointer) {
  return release(Pointer, [](const Allocation &A) {
    return A.Buffer && A.Whole.Type == cudaMemoryTypeHost;
  });
}

cudaError_t cudaHostRegister(void *Pointer, size_t Size, unsigned) {
  if (!Pointer || !Size)
    return report(cudaErrorInvalidValue);
  if (findExtent(Pointer).Type != cudaMemoryTypeUnregistered)
    return report(cudaErrorHostMemoryAlreadyRegistered);
  record(Pointer, {{cudaMemoryTypeHost, Size}});
  return cudaSuccess;
}

cudaError_t cudaHostUnregister(void *Pointer) {
  cudaError_t Error = cudaDeviceSynchronize();
  auto IsRegistered = [](const Allocation &A) {
    return !A.Buffer && !A.Whole.IsVariable;
  };
  return forget(Pointer, IsRegistered)
             ? Error
             : report(cudaErrorHostMemoryNotRegistered);
}

cudaError_t cudaHostGetDevicePointer(void **Device, void *Host, unsigned) {
  if (findExtent(Host).Type == cudaMemoryTypeUnregistered)
    return report(cudaErrorInvalidValue);
  return answer(Device, Host);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *Attributes,
                                     const void *Pointer) {
  cudaMemoryType Type = findExtent(Pointer).Type;
  bool IsKnown = Type != cudaMemoryTypeUnregistered;
  void *Address = const_cast<void *>(Pointer);
  return answer(
      Attributes,
      cudaPointerAttributes{Type, IsKnown ? 0 : cudaInvalidDeviceId,
                            IsKnown ? Address : nullptr,
                            Type == cudaMemoryTypeDevice ? nullptr : Address});
}

cudaError_t cudaMemGetInfo(size_t *Free, size_t *Total) {
  size_t All = weft_device_get_info(weft_cpu_device())->memory_bytes, Used = 0;
  Shared<AllocationTable> Table;
  for (const auto &Entry : Table->ByAddress)
    Used += Entry.second.Whole.Size;
  if (cudaError_t Error = answer(Total, All))
    return Error;
  return answer(Free, All - std::min(Used, All));
}

void weft_cuda_register_variable(void *Address, size_t Size) {
  // A file may know an `extern` array without its length.
  if (Size)
    record(Address, {{cudaMemoryTypeDevice, Size, /*IsVariable=*/true}});
}

cudaError_t cudaGetSymbolAddress(void **Pointer, const void *Symbol) {
  if (!findExtent(Symbol).IsVariable)
    return report(cudaErrorInvalidSymbol);
  return answer(Pointer, const_cast<void *>(Symbol));
}

cudaError_t cudaGetSymbolSize(size_t *Size, const void *Symbol) {
  Extent Found = findExtent(Symbol);
  return Found.IsVariable ? answer(Size, Found.Size)
                          : report(cudaErrorInvalidSymbol);
}

static cudaError_t acceptHint(const void *Pointer, size_t Size) {
  bool IsValid = Pointer && Size <= findExtent(Pointer).Size;
  return report(IsValid ? cudaSuccess : cudaErrorInvalidValue);
}

cudaError_t cudaMemAdvise(const void *Pointer, size_t Size, cudaMemoryAdvise,
                          int) {
  return acceptHint(Pointer, Size);
}

cudaError_t cudaMemPrefetchAsync(const void *Pointer, size_t Size, int,
                                 cudaStream_t) {
  return acceptHint(Pointer, Size);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t, void *Pointer, size_t Size,
                                     unsigned) {
  return acceptHint(Pointer, Size);
}
