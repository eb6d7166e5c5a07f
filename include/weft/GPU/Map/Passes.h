//===- Passes.h - Passes on a GPU thread's code -----------------*- C++ -*-===//

#ifndef WEFT_GPU_MAP_PASSES_H
#define WEFT_GPU_MAP_PASSES_H

#include "weft/Target/Optimizer.h"
#include "weft/Target/PTXOptions.h"

namespace weft {

/// Rewrites markers into markers. Each kernel gains a weft_geometry and a
/// weft_group_range as parameters, and runs those groups of that NDRange on
/// whatever grid it is itself launched on. It is still in the kernel form, and
/// has a Launcher that says which grids will do.
void mapKernels(llvm::Module &M, const PTXOptions &Options,
                llvm::FunctionAnalysisManager &FAM);

/// Puts `afn` on the divisions and roots whose `fpmath` lets the GPU
/// approximate them. LLVM drops the metadata of what it speculates.
void markApproximations(llvm::Function &F);

/// As settleRounding, but what may be approximated keeps `afn`.
void settleRoundingForGPU(llvm::Function &F);

/// Whether \p F computes with vectors of `half`, which a GPU has instructions
/// for.
bool hasHalfVectors(const llvm::Function &F);

enum class Unrolling { Full, FullOrPartial };

/// Unrolls innermost loops further than LLVM would. A thread then has more
/// loads in flight, and adjacent ones can merge.
void unrollForGPU(llvm::Function &F, Unrolling How, Optimizer &Passes);

/// Computes an address that lies a constant away from an earlier one from that
/// one. The copies in a jammed or unrolled body then visibly access the same or
/// adjacent memory, which LLVM cannot tell through 32-bit index arithmetic.
void shareAddresses(llvm::Function &F);

} // namespace weft

#endif // WEFT_GPU_MAP_PASSES_H
