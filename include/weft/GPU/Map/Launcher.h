//===- Launcher.h - What it takes to launch a mapped kernel -----*- C++ -*-===//
//
// A mapped kernel carries these facts as an attribute, and its PTX as a
// comment, so that the text alone is enough to launch it:
//
//   // weft-launch-1 entry=add mapping=hybrid units=items tile=4x1x1 ...
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_GPU_MAP_LAUNCHER_H
#define WEFT_GPU_MAP_LAUNCHER_H

#include "weft/Target/PTXOptions.h"

namespace weft {

/// The fields of a weft_gpu_code that follow from the kernel.
struct Launcher {
  std::string Entry;
  weft_gpu_mapping Mapping = WEFT_MAPPING_DIRECT;
  bool FreeItems = false;
  bool Task = false;
  unsigned Facts = 0;
  Size3 Tile = {1, 1, 1};
  unsigned Spread = 1;
  std::optional<Size3> Block;
  unsigned ArenaBytes = 0;

  /// The result points into this object and \p PTX.
  weft_gpu_code describe(const char *PTX, unsigned Arch) const;
};

void setLauncher(llvm::Function &Kernel, const Launcher &L);
/// Empty if \p Kernel has not been mapped.
std::optional<Launcher> getLauncher(const llvm::Function &Kernel);

/// Has the PTX that is made from \p M state \p L.
void addLauncherComment(llvm::Module &M, const Launcher &L);
llvm::SmallVector<Launcher, 0> findLauncherComments(llvm::StringRef PTX);

} // namespace weft

#endif // WEFT_GPU_MAP_LAUNCHER_H
