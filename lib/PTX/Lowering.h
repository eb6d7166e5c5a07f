//===- Lowering.h - The parts of the lowering to NVVM -----------*- C++ -*-===//

#ifndef WEFT_LIB_PTX_LOWERING_H
#define WEFT_LIB_PTX_LOWERING_H

#include "weft/PTX/Launcher.h"

namespace weft {

/// Replaces sub-group operations by warp instructions, each with the mask of
/// the lanes that reach it together. Leaves markers for ids.
void lowerSubGroups(llvm::Function &Kernel, const Launcher &L, unsigned Arch);

/// Gives \p Kernel's local variables their places in shared memory. Returns the
/// bytes that they take at the start of the dynamic part.
unsigned placeLocalVariables(llvm::Function &Kernel, const Launcher &L);

/// Replaces \p Kernel by a PTX entry, or by the function of a task, whose
/// pointers have their address spaces.
llvm::Function &createEntry(llvm::Function &Kernel, const Launcher &L);

/// Uses the GPU's approximations where the IR's flags or `fpmath` allow them.
void selectMath(llvm::Function &F);

/// Turns calls of `printf` into calls of the driver's `vprintf`.
void lowerToVPrintf(llvm::Module &M);

} // namespace weft

#endif // WEFT_LIB_PTX_LOWERING_H
