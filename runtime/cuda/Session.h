// Decides how long Weft holds on to a GPU.

#ifndef WEFT_RUNTIME_CUDA_SESSION_H
#define WEFT_RUNTIME_CUDA_SESSION_H

#include "Module.h"

namespace weft::rt::cuda {

/// A context takes time to make and memory to keep. It is made at the first
/// need, and kept with the code loaded into it while the program has a queue or
/// a buffer on the device. Never destroyed.
class Session : KernelCache::Keeper {
public:
  Session(int Handle, const weft_device_info &Info);

  /// The GPU and its code, which are set up if need be.
  std::shared_ptr<KernelCache> open();

  void attach() noexcept;
  void detach() noexcept;
  void *allocate(size_t Size);
  void deallocate(void *Address) noexcept;

private:
  std::shared_ptr<KernelCache> current() noexcept;
  void dropIfReset();
  void assembleIfOpen(const weft_gpu_code &Code) noexcept;

  int Handle;
  const weft_device_info &Info;
  /// Keeps the session from closing while a compiler's thread is in the driver.
  /// Lock is never held while it is taken.
  std::mutex Assembling;
  /// Guards all that follows.
  std::mutex Lock;
  /// References to queues, and allocations.
  size_t Users = 0;
  size_t Allocations = 0;
  /// Null while there are no users.
  std::shared_ptr<KernelCache> Kept;
  /// Work and graphs keep the GPU alive by themselves. There is never a second.
  std::weak_ptr<Gpu> Living;
};

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_SESSION_H
