// PTX that the driver has compiled and loaded.

#ifndef WEFT_RUNTIME_CUDA_MODULE_H
#define WEFT_RUNTIME_CUDA_MODULE_H

#include "Gpu.h"
#include "Grid.h"

#include <map>
#include <mutex>
#include <span>
#include <string>

namespace weft::rt::cuda {

/// An entry, with the module that keeps it loaded.
class Kernel {
public:
  Kernel(const Gpu &Device, std::shared_ptr<CUmod_st> Module, const char *Name);

  Function handle() const { return Handle; }
  uint32_t registers() const { return Registers; }
  uint32_t staticSharedBytes() const { return StaticSharedBytes; }

  /// The blocks that the whole device holds at once. Throws if that is none.
  uint32_t residentBlocks(uint32_t Threads, uint64_t DynamicSharedBytes) const;
  /// Needs the device's context to be current.
  void launch(const Shape &Grid, const Shape &Block,
              uint32_t DynamicSharedBytes, void **Args) const;

private:
  const Gpu &Device;
  std::shared_ptr<CUmod_st> Module;
  std::string Name;
  Function Handle = nullptr;
  uint32_t Registers, StaticSharedBytes;
};

/// Links several texts into one module, for blocks of \p Threads.
std::shared_ptr<Kernel> linkKernel(const Gpu &Device,
                                   std::span<const std::string> Texts,
                                   const char *Entry, uint32_t Threads);

/// Finds code by its contents, since a descriptor's address may be reused once
/// its program is released. Forgets what has gone unused the longest.
class KernelCache {
public:
  std::shared_ptr<Kernel> get(const Gpu &Device, const weft_gpu_code &Code);

private:
  struct Loaded {
    std::shared_ptr<CUmod_st> Module;
    std::map<std::string, std::shared_ptr<Kernel>, std::less<>> Entries;
    uint64_t LastUse = 0;
  };

  /// Guards the two that follow.
  std::mutex Lock;
  std::map<std::pair<uint64_t, uint64_t>, Loaded> Modules;
  uint64_t Uses = 0;
};

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_MODULE_H
