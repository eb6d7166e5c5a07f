//===- Memory.cpp - cudaMalloc, cudaFree and their kin --------------------===//

#include "Captures.h"
#include "Device.h"

using namespace weft::cuda;

static cudaError_t allocateOwned(void **Pointer, size_t Size,
                                 cudaMemoryType Type) {
  if (cudaError_t Error = refuseUnsafeCall())
    return Error;
  if (cudaError_t Error = answer(Pointer, nullptr); Error || !Size)
    return Error;
  std::shared_ptr<Allocation> Memory;
  if (cudaError_t Error = allocate(Origin::Call, Type, Size, Memory))
    return Error;
  setOwned(Memory, true);
  return answer(Pointer, Memory->Start);
}

/// Takes from the program the allocation that starts at \p Pointer, if
/// \p Matches accepts it.
static cudaError_t release(void *Pointer, bool (*Matches)(const Allocation &),
                           cudaError_t Otherwise = cudaErrorInvalidValue) {
  if (cudaError_t Error = refuseUnsafeCall(); Error || !Pointer)
    return Error;
  std::shared_ptr<Allocation> Memory = findAllocation(Pointer);
  if (!Memory || !Matches(*Memory) || !setOwned(Memory, false))
    return Otherwise;
  // The program must know that no work uses memory from a stream any more.
  if (Memory->From == Origin::Stream || Memory->From == Origin::Graph)
    return cudaSuccess;
  // A kernel may reach the memory by a pointer that the runtime never saw.
  return finishStreams();
}

cudaError_t api::cudaMalloc(void **Pointer, size_t Size) {
  return allocateOwned(Pointer, Size, cudaMemoryTypeDevice);
}

cudaError_t api::cudaMallocManaged(void **Pointer, size_t Size, unsigned) {
  return allocateOwned(Pointer, Size, cudaMemoryTypeManaged);
}

cudaError_t api::cudaMallocHost(void **Pointer, size_t Size) {
  return allocateOwned(Pointer, Size, cudaMemoryTypeHost);
}

cudaError_t api::cudaHostAlloc(void **Pointer, size_t Size, unsigned) {
  return api::cudaMallocHost(Pointer, Size);
}

cudaError_t api::cudaMallocPitch(void **Pointer, size_t *Pitch, size_t Width,
                                 size_t Height) {
  size_t Row = Width + -Width % WEFT_BUFFER_ALIGNMENT, Size = 0;
  if (Row < Width || __builtin_mul_overflow(Row, Height, &Size))
    return cudaErrorMemoryAllocation;
  if (cudaError_t Error = answer(Pitch, Row))
    return Error;
  return api::cudaMalloc(Pointer, Size);
}

cudaError_t api::cudaMalloc3D(cudaPitchedPtr *Pointer, cudaExtent Size) {
  size_t Rows = 0;
  if (__builtin_mul_overflow(Size.height, Size.depth, &Rows))
    return cudaErrorMemoryAllocation;
  if (cudaError_t Error =
          answer(Pointer, cudaPitchedPtr{nullptr, 0, Size.width, Size.height}))
    return Error;
  return api::cudaMallocPitch(&Pointer->ptr, &Pointer->pitch, Size.width, Rows);
}

cudaError_t api::cudaFree(void *Pointer) {
  return release(Pointer, [](const Allocation &A) {
    return A.Buffer && A.Type != cudaMemoryTypeHost;
  });
}

cudaError_t api::cudaFreeHost(void *Pointer) {
  return release(Pointer, [](const Allocation &A) {
    return A.Buffer && A.Type == cudaMemoryTypeHost;
  });
}

cudaError_t api::cudaHostRegister(void *Pointer, size_t Size, unsigned) {
  if (cudaError_t Error = refuseUnsafeCall())
    return Error;
  if (!Pointer || !Size)
    return cudaErrorInvalidValue;
  if (findExtent(Pointer).Type != cudaMemoryTypeUnregistered)
    return cudaErrorHostMemoryAlreadyRegistered;
  adopt(Origin::Registered, cudaMemoryTypeHost, Pointer, Size);
  return cudaSuccess;
}

cudaError_t api::cudaHostUnregister(void *Pointer) {
  if (!Pointer)
    return cudaErrorInvalidValue;
  return release(
      Pointer, [](const Allocation &A) { return A.From == Origin::Registered; },
      cudaErrorHostMemoryNotRegistered);
}

cudaError_t api::cudaHostGetDevicePointer(void **Device, void *Host, unsigned) {
  if (findExtent(Host).Type == cudaMemoryTypeUnregistered)
    return cudaErrorInvalidValue;
  return answer(Device, Host);
}

cudaError_t api::cudaPointerGetAttributes(cudaPointerAttributes *Attributes,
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

cudaError_t api::cudaMemGetInfo(size_t *Free, size_t *Total) {
  if (cudaError_t Error = answer(Total, getProperties().totalGlobalMem))
    return Error;
  return answer(Free, getFreeDeviceBytes());
}

cudaError_t api::cudaGetSymbolAddress(void **Pointer, const void *Symbol) {
  if (!findExtent(Symbol).IsVariable)
    return cudaErrorInvalidSymbol;
  return answer(Pointer, const_cast<void *>(Symbol));
}

cudaError_t api::cudaGetSymbolSize(size_t *Size, const void *Symbol) {
  Extent Found = findExtent(Symbol);
  return Found.IsVariable ? answer(Size, Found.Size) : cudaErrorInvalidSymbol;
}

static cudaError_t acceptHint(const void *Pointer, size_t Size) {
  bool IsValid = Pointer && Size <= findExtent(Pointer).Size;
  return IsValid ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t api::cudaMemAdvise(const void *Pointer, size_t Size,
                               cudaMemoryAdvise, int) {
  return acceptHint(Pointer, Size);
}

cudaError_t api::cudaMemPrefetchAsync(const void *Pointer, size_t Size,
                                      int Device, cudaStream_t) {
  if (Device != 0 && Device != cudaCpuDeviceId)
    return cudaErrorInvalidDevice;
  return acceptHint(Pointer, Size);
}

cudaError_t api::cudaStreamAttachMemAsync(cudaStream_t, void *Pointer,
                                          size_t Size, unsigned) {
  return acceptHint(Pointer, Size);
}
