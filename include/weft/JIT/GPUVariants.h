//===- GPUVariants.h - The forms of one kernel on a GPU ---------*- C++ -*-===//

#ifndef WEFT_JIT_GPUVARIANTS_H
#define WEFT_JIT_GPUVARIANTS_H

#include "weft/GPU/Map/Launcher.h"
#include "llvm/ADT/DenseMap.h"
#include <deque>
#include <mutex>

namespace weft {

/// Decides what the code for a launch may assume. The first launch of a shape
/// gets code for its very sizes and integer arguments. A value that a later one
/// changes is from then on known only by its alignment, and then not at all, so
/// that a few compilations serve any sequence of launches.
class GPUVariants {
public:
  using Compiler = llvm::function_ref<llvm::Expected<std::string>(
      const LaunchKnowledge &, bool Task)>;

  llvm::Expected<const weft_gpu_code *>
  get(const Signature &Sig, const weft_gpu_request &Request, Compiler Compile);

private:
  struct Variant {
    Variant(LaunchKnowledge Assumed, std::string PTX, Launcher Launch,
            unsigned Arch);
    Variant(const Variant &) = delete;
    Variant &operator=(const Variant &) = delete;
    ~Variant();

    static void atRelease(const weft_gpu_code *Code,
                          weft_gpu_release_callback Callback, void *Data);

    LaunchKnowledge Assumed;
    std::string PTX;
    Launcher Launch;
    /// Points into the two above.
    weft_gpu_code Code;
    /// The devices that have loaded the code, by their callbacks' data.
    llvm::SmallDenseMap<void *, weft_gpu_release_callback, 2> Holders;
    std::mutex HoldersMutex;
  };

  LaunchKnowledge generalize(LaunchKnowledge Seen, bool Task) const;

  std::mutex Mutex;
  std::deque<Variant> Made;
};

} // namespace weft

#endif // WEFT_JIT_GPUVARIANTS_H
