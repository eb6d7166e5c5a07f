// PTX that the driver has compiled and loaded.

#ifndef WEFT_RUNTIME_CUDA_MODULE_H
#define WEFT_RUNTIME_CUDA_MODULE_H

#include "Gpu.h"
#include "Grid.h"
#include "Replays.h"

#include <map>
#include <mutex>
#include <set>
#include <span>
#include <string>

namespace weft::rt::cuda {

/// Whether the code calls `printf`. A descriptor's flag speaks for its whole
/// program.
bool prints(const weft_gpu_code &Code);

struct Module {
  /// \p Image is PTX, or what the linker has made of some.
  Module(std::shared_ptr<Gpu> Device, const void *Image);

  std::shared_ptr<Gpu> Device;
  Owned<CUmod_st> Handle;
  bool Prints = false;
  bool StartsEarly = false;
};

/// An entry, with the module that keeps it loaded.
class Kernel {
public:
  Kernel(std::shared_ptr<const Module> From, const char *Name);
  Kernel(const Kernel &) = delete;
  Kernel &operator=(const Kernel &) = delete;
  ~Kernel();

  Function handle() const { return Handle; }
  uint32_t registers() const { return Registers; }
  uint32_t staticSharedBytes() const { return StaticSharedBytes; }
  bool hasLargeStack() const { return HasLargeStack; }
  bool prints() const { return From->Prints; }

  /// The blocks that the whole device holds at once. Throws if that is none.
  uint32_t residentBlocks(uint32_t Threads, uint64_t DynamicSharedBytes) const;
  /// Needs the device's context to be current.
  void launch(const Shape &Grid, const Shape &Block,
              uint32_t DynamicSharedBytes, void **Args, Stream In) const;

private:
  std::shared_ptr<const Module> From;
  Gpu &Device;
  std::string Name;
  Function Handle = nullptr;
  uint32_t Registers, StaticSharedBytes;
  bool HasLargeStack;
};

/// Links several texts into one module, for blocks of \p Threads.
std::shared_ptr<Kernel> linkKernel(const std::shared_ptr<Gpu> &Device,
                                   std::span<const std::string> Texts,
                                   const char *Entry, uint32_t Threads);

/// Finds code by its contents, since a descriptor's address may be reused once
/// its program is released. When full, forgets what has gone unused the
/// longest.
class KernelCache {
public:
  /// What a cache tells the compilers of the code in it. It outlives them all.
  struct Keeper : weft_gpu_assembler {
    /// Is called, with the keeper, when code that was loaded is destroyed.
    weft_gpu_release_callback OnRelease;
  };

  explicit KernelCache(std::shared_ptr<Gpu> Device, Keeper *Owner = nullptr)
      : Device(std::move(Device)), Owner(Owner) {}

  /// Null if the code is not loaded.
  std::shared_ptr<Kernel> find(const weft_gpu_code &Code);
  bool has(const weft_gpu_code &Code) { return find(Code) != nullptr; }
  /// Loads the code if need be, for which the driver waits until the GPU is
  /// idle.
  std::shared_ptr<Kernel> get(const weft_gpu_code &Code);
  /// For code that no launch needs. hasRefused() tells of a failure.
  void tryToLoad(const weft_gpu_code &Code);
  bool hasRefused(const weft_gpu_code &Code);
  /// Does the slow part of loading, which needs no idle GPU.
  void assemble(const weft_gpu_code &Code);
  weft_gpu_assembler *assembler() const { return Owner; }
  /// Unloads \p Code, unless another program has the same.
  void forget(const weft_gpu_code &Code) noexcept;

  const std::shared_ptr<Gpu> Device;
  Replays Graphs;

private:
  struct Loaded {
    std::shared_ptr<const Module> Code;
    std::map<std::string, std::shared_ptr<Kernel>, std::less<>> Entries;
    std::set<const weft_gpu_code *> Owners;
    /// What assemble() has made, until it is loaded.
    std::string Image;
    bool WasRefused = false;
    uint64_t LastUse = 0;
  };

  /// Needs the lock.
  Loaded &use(const weft_gpu_code &Code);

  Keeper *Owner;
  /// Guards the two that follow.
  std::mutex Lock;
  std::map<std::pair<uint64_t, uint64_t>, Loaded> Modules;
  uint64_t Uses = 0;
};

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_MODULE_H
