//===- Passes.h - The steps of weft-gpu-to-cpu that are Weft's --*- C++ -*-===//
//
// Upstream's conversions take MLIR's gpu dialect to NVVM IR, which Normalize
// accepts, and host code to calls of the `mgpu` runtime interface. These passes
// fill the gaps between them.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_MLIR_PASSES_H
#define WEFT_MLIR_PASSES_H

#include <memory>

namespace mlir {
class Pass;
} // namespace mlir

namespace weft {

/// As on NVIDIA's GPUs, which MLIR's kernels are mostly written for.
constexpr unsigned MLIRSubgroupSize = 32;

/// `weft-expand-ops`, on a module whose kernels are outlined. Rewrites the
/// operations that upstream does not convert in terms of ones that it does.
std::unique_ptr<mlir::Pass> createExpandOpsPass();

/// `weft-prepare-gpu`, on a module whose kernels are outlined. Reports what has
/// no meaning on a CPU, and puts the rest in the forms that upstream converts.
std::unique_ptr<mlir::Pass> createPrepareGPUPass();

/// `weft-lower-collectives`, on a gpu.module without structured control flow.
/// Leaves only barriers and the calls of weft/MLIR/SubgroupCalls.h.
std::unique_ptr<mlir::Pass> createLowerCollectivesPass();

/// `weft-embed-kernels`, on a module in the LLVM dialect. Replaces each
/// gpu.module by a gpu.binary of bitcode that Weft's compiler has accepted.
std::unique_ptr<mlir::Pass> createEmbedKernelsPass();

} // namespace weft

#endif // WEFT_MLIR_PASSES_H
