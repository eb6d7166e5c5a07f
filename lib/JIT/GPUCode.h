//===- GPUCode.h - PTX as a launcher sees it --------------------*- C++ -*-===//

#ifndef WEFT_LIB_JIT_GPUCODE_H
#define WEFT_LIB_JIT_GPUCODE_H

#include "weft/GPU/Map/Launcher.h"
#include <mutex>

namespace weft {

/// Tells the devices that have loaded it when it is destroyed.
class GPUCode {
public:
  /// \p PTX has one entry or task, and was compiled with \p Options. \p Tuner
  /// may be null.
  static llvm::Expected<std::unique_ptr<GPUCode>>
  create(llvm::Expected<std::string> PTX, const PTXOptions &Options,
         weft_gpu_tuner *Tuner);
  /// \p Other, which takes any block, for blocks of this shape.
  GPUCode(const GPUCode &Other, Size3 Block);
  ~GPUCode();

  const weft_gpu_code &get() const { return Code; }
  const Launcher &getLauncher() const { return Launch; }

private:
  GPUCode(std::string Text, Launcher How, unsigned Arch);
  static void atRelease(const weft_gpu_code *Code,
                        weft_gpu_release_callback Callback, void *Data);

  std::string PTX;
  Launcher Launch;
  /// Points into the two above.
  weft_gpu_code Code;
  /// The devices that have loaded the code, by their callbacks' data.
  llvm::SmallDenseMap<void *, weft_gpu_release_callback, 2> Holders;
  std::mutex HoldersMutex;
};

} // namespace weft

#endif // WEFT_LIB_JIT_GPUCODE_H
