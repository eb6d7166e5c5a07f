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
  /// Takes the code from \p Cache if that has it loaded.
  BoundKernel(std::shared_ptr<KernelCache> Cache, const Launch &L, Use How);

  /// Does all that could still fail before the launch starts.
  void load(KernelCache &From);
  bool isLoaded() const { return Loaded != nullptr; }
  const std::shared_ptr<Kernel> &loaded() const { return Loaded; }
  bool prints() const { return Loaded && Loaded->prints(); }
  void refine(weft_kernel_usage &Usage) const override;

  // The rest need the code to be loaded, and its context to be current.

  void enqueue(const weft_group_range &Groups, Stream In,
               const uint64_t *WorksetData = nullptr) const;
  /// Appends the addresses of the kernel's own arguments.
  void appendArguments(std::vector<void *> &Into) const;

  /// Null unless its compiler is in this process.
  weft_gpu_tuner *tuner() const;
  /// Changes to the code that the tuner wants for \p L, which is the launch
  /// that this was made for. If that must be loaded first, returns it instead.
  const weft_gpu_code *consultTuner(const Launch &L, KernelCache &From,
                                    uint64_t &Trial);
  void report(uint64_t Trial, uint64_t Nanoseconds) const;

  /// Whether the launch can be a node of the driver's graphs.
  bool canReplay() const;
  /// Appends all that such a node depends on.
  void describe(std::string &Key) const;
  /// Adds the node, behind \p Last unless that is null. Null on failure.
  GraphNode addTo(CUgraph_st *Graph, weft_group_range Groups,
                  GraphNode Last) const;

private:
  void take(std::shared_ptr<Kernel> Code);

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
