#include "Gpu.h"

#include "Arithmetic.h"

namespace weft::rt::cuda {

static Owned<CUstream_st> createStream(const PrimaryContext &Primary) {
  ContextScope Scope(Primary);
  Stream Created = nullptr;
  WEFT_CUDA(cuStreamCreate, &Created, NonBlockingStream);
  return Primary.own(Created, driver().cuStreamDestroy);
}

Gpu::Gpu(int Handle, const weft_device_info &Info)
    : Info(Info), Primary(Handle), Uploads(createStream(Primary)) {}

Stream Gpu::stream(size_t Index) {
  while (Streams.size() <= Index)
    Streams.push_back(createStream(Primary));
  return Streams[Index].get();
}

Owned<void> Gpu::allocate(size_t Size) const {
  ContextScope Scope(Primary);
  void *Address = nullptr;
  // Code may load a byte as a part of its word.
  WEFT_CUDA(cuMemAlloc, &Address, roundUp(Size, 4));
  return Primary.own(Address, driver().cuMemFree);
}

void Gpu::upload(void *To, const void *From, size_t Size) const {
  ContextScope Scope(Primary);
  WEFT_CUDA(cuMemcpyAsync, To, From, Size, Uploads.get());
  WEFT_CUDA(cuStreamSynchronize, Uploads.get());
}

} // namespace weft::rt::cuda
