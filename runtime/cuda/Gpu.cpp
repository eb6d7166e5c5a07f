#include "Gpu.h"

namespace weft::rt::cuda {

Gpu::Gpu(int Handle, const weft_device_info &Info) : Info(Info) {
  WEFT_CUDA(cuDevicePrimaryCtxRetain, &Primary, Handle);
  ContextScope Scope(Primary);
  WEFT_CUDA(cuStreamCreate, &Commands, NonBlockingStream);
  WEFT_CUDA(cuStreamCreate, &Uploads, NonBlockingStream);
}

void *Gpu::allocate(size_t Size) const {
  ContextScope Scope(Primary);
  void *Address = nullptr;
  WEFT_CUDA(cuMemAlloc, &Address, Size);
  return Address;
}

void Gpu::deallocate(void *Address) const noexcept {
  releaseIn(Primary, [&] { return driver().cuMemFree(Address); });
}

void Gpu::upload(void *To, const void *From, size_t Size) const {
  ContextScope Scope(Primary);
  WEFT_CUDA(cuMemcpyAsync, To, From, Size, Uploads);
  WEFT_CUDA(cuStreamSynchronize, Uploads);
}

} // namespace weft::rt::cuda
