// One GPU, as the parts of the back end share it.

#ifndef WEFT_RUNTIME_CUDA_GPU_H
#define WEFT_RUNTIME_CUDA_GPU_H

#include "PrintBuffer.h"
#include "StackSpace.h"

namespace weft::rt::cuda {

/// Lives as long as any memory, code or work of Weft's on the device.
struct Gpu {
  Gpu(int Handle, const weft_device_info &Info);

  /// \p Size is not 0.
  Owned<void> allocate(size_t Size) const;
  /// Copies from the host, and waits for that but not for the device's work.
  void upload(void *To, const void *From, size_t Size) const;

  const weft_device_info &Info;
  const PrimaryContext Primary;
  /// All commands run in this stream.
  const Owned<CUstream_st> Commands;
  StackSpace Stacks{Primary};
  PrintBuffer Output{*this};

private:
  const Owned<CUstream_st> Uploads;
};

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_GPU_H
