#include "Gpu.h"

namespace weft::rt::cuda {

static Owned<CUstream_st> createStream(const PrimaryContext &Primary) {
  ContextScope Scope(Primary);
  Stream Created = nullptr;
  WEFT_CUDA(cuStreamCreate, &Created, NonBlockingStream);
  return Primary.own(Created, driver().cuStreamDestroy);
}

Gpu::Gpu(int Handle, const weft_device_info &Info)
    : Info(Info), Primary(Handle), Commands(createStream(Primary)),
      Uploads(createStream(Primary)) {}

Owned<void> Gpu::allocate(size_t Size) const {
  ContextScope Scope(Primary);
  void *Address = nullptr;
  WEFT_CUDA(cuMemAlloc, &Address, Size);
  return Primary.own(Address, driver().cuMemFree);
}

void Gpu::upload(void *To, const void *From, size_t Size) const {
  ContextScope Scope(Primary);
  WEFT_CUDA(cuMemcpyAsync, To, From, Size, Uploads.get());
  WEFT_CUDA(cuStreamSynchronize, Uploads.get());
}

} // namespace weft::rt::cuda
