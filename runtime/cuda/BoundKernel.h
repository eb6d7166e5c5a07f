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

class BoundKernel final : public DeviceCode {
public:
  BoundKernel(std::shared_ptr<KernelCache> Cache, const Launch &L, Use How);

  /// Does all that could still fail before the launch starts.
  void load();
  bool isLoaded() const { return Loaded != nullptr; }
  bool loadingMayBlock() const { return !Cache->has(*Bound.Code); }

  /// Puts \p Groups in the device's stream. Needs the code to be loaded, and
  /// its context to be current.
  void enqueue(const weft_group_range &Groups,
               const uint64_t *WorksetData = nullptr) const;

  bool prints() const { return Loaded && Loaded->prints(); }
  void refine(weft_kernel_usage &Usage) const override;

private:
  const weft_kernel &Descriptor;
  Binding Bound;
  Shape Block;
  /// One of these two is null.
  std::shared_ptr<KernelCache> Cache;
  std::shared_ptr<Kernel> Loaded;
  uint32_t Resident = 0;
};

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_BOUNDKERNEL_H
