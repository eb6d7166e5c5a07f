//===- AssumeLaunch.h - What holds for one kernel's launches ----*- C++ -*-===//

#ifndef WEFT_TRANSFORMS_ASSUMELAUNCH_H
#define WEFT_TRANSFORMS_ASSUMELAUNCH_H

#include "weft/Target/PTXOptions.h"

namespace weft {

/// Makes constants of the integer arguments and the sizes that \p Launch knows.
/// Both pipelines start with it. Needs the markers as the source has them.
void assumeLaunch(llvm::Function &Kernel, const LaunchKnowledge &Launch);

/// For a GPU: does the above for each kernel, and adds the bounds of its ids
/// and the alignment of its buffers.
void assumeLaunch(llvm::Module &M, const PTXOptions &Options);

/// Tells the optimizer that buffers do not overlap, if the launch says so of
/// the arguments and the kernel reaches no memory by any other way. Gains from
/// SROA, since a pointer that is kept in a private variable counts as another
/// way.
void assumeDisjointBuffers(llvm::Module &M, const PTXOptions &Options);

/// Adds to \p Options what the source of \p Kernel says of its launches.
PTXOptions getOptionsForKernel(const llvm::Function &Kernel,
                               PTXOptions Options);

/// Tells the optimizer and the code generator of the buffers that nothing
/// writes during a launch.
void markReadOnlyBuffers(llvm::Function &Kernel, const PTXOptions &Options);

} // namespace weft

#endif // WEFT_TRANSFORMS_ASSUMELAUNCH_H
