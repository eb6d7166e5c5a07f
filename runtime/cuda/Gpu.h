// One GPU, as the parts of the back end share it.

#ifndef WEFT_RUNTIME_CUDA_GPU_H
#define WEFT_RUNTIME_CUDA_GPU_H

#include "Driver.h"

#include <memory>

namespace weft::rt::cuda {

/// Made at the first use of a device, and never destroyed.
struct Gpu {
  Gpu(int Handle, const weft_device_info &Info);

  /// \p Size is not 0.
  void *allocate(size_t Size) const;
  void deallocate(void *Address) const noexcept;
  /// Copies from the host, and waits for that but not for the device's work.
  void upload(void *To, const void *From, size_t Size) const;

  const weft_device_info &Info;
  /// The primary context, so that addresses are good in other CUDA code too.
  Context Primary = nullptr;
  /// All commands run in this stream.
  Stream Commands = nullptr;

private:
  Stream Uploads = nullptr;
};

struct FreeOnGpu {
  void operator()(std::byte *Address) const { Owner->deallocate(Address); }
  const Gpu *Owner;
};
using GpuMemory = std::unique_ptr<std::byte, FreeOnGpu>;

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_GPU_H
