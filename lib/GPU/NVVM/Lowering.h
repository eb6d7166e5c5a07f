//===- Lowering.h - The parts of the lowering to NVVM -----------*- C++ -*-===//

#ifndef WEFT_LIB_GPU_NVVM_LOWERING_H
#define WEFT_LIB_GPU_NVVM_LOWERING_H

#include "weft/GPU/Map/Launcher.h"
#include "llvm/IR/IRBuilder.h"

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

/// Uses the GPU's approximations where `afn` allows them, and its conversions.
void selectMath(llvm::Function &F);

/// Has calls of `printf` write to the weft_gpu_print_buffer if the launcher has
/// set one up, and otherwise call the driver.
void lowerPrintfForGPU(llvm::Module &M);

/// Prints by the driver's `vprintf`. The result is negative on failure.
llvm::Value *callDriverPrintf(llvm::IRBuilderBase &B, llvm::Value *Format,
                              llvm::ArrayRef<llvm::Value *> Args);

/// Lays \p Args out in private memory, each at its natural alignment.
llvm::Value *packArguments(llvm::IRBuilderBase &B,
                           llvm::ArrayRef<llvm::Value *> Args);

} // namespace weft

#endif // WEFT_LIB_GPU_NVVM_LOWERING_H
