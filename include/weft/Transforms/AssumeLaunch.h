//===- AssumeLaunch.h - What holds for one kernel's launches ----*- C++ -*-===//

#ifndef WEFT_TRANSFORMS_ASSUMELAUNCH_H
#define WEFT_TRANSFORMS_ASSUMELAUNCH_H

#include "weft/Target/PTXOptions.h"

namespace weft {

/// Adds to \p Options what the source of \p Kernel says of its launches.
PTXOptions getOptionsForKernel(const llvm::Function &Kernel,
                               PTXOptions Options);

/// Tells the optimizer and the code generator of the buffers that nothing
/// writes during a launch.
void markReadOnlyBuffers(llvm::Function &Kernel, const PTXOptions &Options);

} // namespace weft

#endif // WEFT_TRANSFORMS_ASSUMELAUNCH_H
