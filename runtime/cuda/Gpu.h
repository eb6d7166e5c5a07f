// One GPU, as the parts of the back end share it.

#ifndef WEFT_RUNTIME_CUDA_GPU_H
#define WEFT_RUNTIME_CUDA_GPU_H

#include "PrintBuffer.h"
#include "StackSpace.h"

#include <vector>

namespace weft::rt::cuda {

/// Lives as long as any memory, code or work of Weft's on the device.
struct Gpu {
  Gpu(int Handle, const weft_device_info &Info);

  /// \p Size is not 0.
  Owned<void> allocate(size_t Size) const;
  /// Copies from the host, and waits for that but not for the device's work.
  void upload(void *To, const void *From, size_t Size) const;
  /// A stream for commands, which is made if need be. One thread at a time may
  /// call this.
  Stream stream(size_t Index);

  const weft_device_info &Info;
  const PrimaryContext Primary;
  StackSpace Stacks{Primary};
  PrintBuffer Output{*this};

private:
  const Owned<CUstream_st> Uploads;
  std::vector<Owned<CUstream_st>> Streams;
};

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_GPU_H
