//===- Stages.h - The steps from a dialect to the kernel form ---*- C++ -*-===//
//
// lib/Pipelines/Passes.def has their names and their order. A pass that cannot
// do its job calls reportError.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_NORMALIZE_STAGES_H
#define WEFT_NORMALIZE_STAGES_H

#include "llvm/IR/Module.h"

namespace weft {

/// Whether \p F is a kernel as Clang or MLIR wrote it.
bool isSourceKernel(const llvm::Function &F);

/// Gives each source kernel its signature, and marks the local variables. All
/// other functions become internal, and are dropped if no kernel needs them.
/// Needs the source's address spaces.
void importKernels(llvm::Module &M);

/// Most of what Clang emits moves scalars to and from the stack. Without that,
/// the other stages see constants and have a third of the code to copy.
void promoteScalars(llvm::Module &M);

/// Moves every pointer into address space 0. Needs them all to be 64 bits wide.
void flattenAddressSpaces(llvm::Module &M);

/// Gives kernels the parameters that weft/image.h describes, and makes images
/// and samplers the pointers that the builtins expect. Needs flat pointers.
void lowerImageParameters(llvm::Module &M);

/// Turns `x - x / y * y`, as an optimizer writes it, back into `x % y`.
void restoreRemainders(llvm::Module &M);

/// Makes integer division total: no divisor is 0, nor -1 if it is signed.
void guardDivisions(llvm::Module &M);

/// Replaces OpenCL's work-item functions, barriers and address-space casts with
/// markers. Needs flat pointers.
void lowerWorkItemFunctions(llvm::Module &M);

/// Replaces NVVM's registers, barriers and warp operations with markers, and
/// its fences and atomics with LLVM's own.
void lowerNVVMIntrinsics(llvm::Module &M);

/// Replaces each constant that holds the address of a local variable with a
/// variable of the functions that use it. Needs flat pointers.
void buildSharedTables(llvm::Module &M);

/// Makes CUDA's accesses with a cache hint volatile, in case they poll.
void pinHintedAccesses(llvm::Module &M);

/// Gives NVVM's casts to integers the values that a GPU does, out of range too.
void defineConversions(llvm::Module &M);

/// Replaces libdevice's functions, and the math that LLVM would leave to the C
/// library, with calls of OpenCL's builtins.
void lowerMathCalls(llvm::Module &M);

/// Makes a CPU flush subnormal floats, and no doubles, in the functions that
/// ask for that. \p MayUseMode lets it leave that to the entry of a kernel,
/// which sets the processor's mode. Needs builtins to be calls still.
void flushFloats(llvm::Module &M, bool MayUseMode = true);

/// Makes CUDA's atomic sums of floats in global memory take a subnormal operand
/// or sum as zero, as a GPU does whatever -ftz says. Needs kernels to be
/// inlined.
void flushGlobalSums(llvm::Module &M);

/// Gives some value of its type to each result that the source leaves to the
/// implementation. Needs the builtins, and must precede any folding.
void removePoison(llvm::Module &M);

/// Marks the calls through pointers that cannot synchronize as `nosync`, and
/// has those that could wait call such a callee by name.
void resolveIndirectCalls(llvm::Module &M);

/// Inlines into each kernel whatever reaches a marker, a local variable or a
/// loop that waits. With
/// \p Optimize, inlines the other calls too, smallest first, within a budget.
void inlineIntoKernels(llvm::Module &M, bool Optimize = true);

/// Hands the parameters of an image straight to the accesses that inlining has
/// brought into its kernel.
void forwardImageHandles(llvm::Module &M);

/// Turns NVVM's `exit` into a return. Needs its callers to be inlined.
void lowerExits(llvm::Module &M);

/// Makes those accesses plain again in the kernels that never wait.
void releaseHintedAccesses(llvm::Module &M);

/// Takes CUDA's indices into shared memory as signed numbers of 32 bits.
void wrapSharedIndices(llvm::Module &M);

/// Rewrites OpenCL's printf and CUDA's vprintf as calls of C's printf. Inlining
/// first makes more of the formats constant.
void lowerPrintf(llvm::Module &M);

/// Makes kernels read their struct parameters in place, and copy one only to
/// change it.
void shareStructParameters(llvm::Module &M);

/// Replaces small copies in kernels with loads and stores of their fields.
void splitStructCopies(llvm::Module &M);

/// Drops `noalias` from the functions in which another item's stores may become
/// visible.
void stripNoAlias(llvm::Module &M);

/// Sets WEFT_PARAM_NEVER_WRITTEN, which lets a launch pass one buffer twice
/// and still have WEFT_FACT_DISJOINT_BUFFERS.
void markUnwrittenBuffers(llvm::Module &M);

/// Reports whatever the kernel form has no place for.
void checkKernelForm(llvm::Module &M, bool ForGPU = false);

} // namespace weft

#endif // WEFT_NORMALIZE_STAGES_H
