// A launch together with the code that suits it.

#ifndef WEFT_RUNTIME_CUDA_BOUNDKERNEL_H
#define WEFT_RUNTIME_CUDA_BOUNDKERNEL_H

#include "Launch.h"
#include "Module.h"

namespace weft::rt::cuda {

/// Which of a launch's groups the code will be asked to run, and how.
enum class Use { WholeRange, Subgrids, Task };

/// A launch's code, and its arguments as that code expects them.
struct Binding {
  /// Null only for a task, if the kernel has no such code.
  const weft_gpu_code *Code = nullptr;
  std::vector<std::byte> Args;
  weft_geometry Geometry;
  uint64_t DynamicSharedBytes = 0;
};

/// Picks or compiles the code for \p L.
Binding bind(const Launch &L, Use How, const weft_device_info &Info);

/// All that could fail before a launch starts has been done in making this.
class BoundKernel final : public DeviceCode {
public:
  BoundKernel(const Gpu &Device, KernelCache &Cache, const Launch &L, Use How);

  /// Puts \p Groups in the device's stream. Needs its context to be current.
  void enqueue(const weft_group_range &Groups,
               const uint64_t *WorksetData = nullptr) const;

  void refine(weft_kernel_usage &Usage) const override;

private:
  const weft_kernel &Descriptor;
  Binding Bound;
  std::shared_ptr<Kernel> Loaded;
  Shape Block;
  uint32_t Resident;
};

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_BOUNDKERNEL_H
