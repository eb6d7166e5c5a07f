//===- Plugin.cpp - WeftMLIR.so and its pipeline, weft-gpu-to-cpu ---------===//

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "weft/MLIR/Passes.h"

using namespace mlir;

constexpr llvm::StringLiteral GPUToCPU =
    // Kernels get their own modules, with constants folded in.
    "canonicalize,"
    "gpu-launch-sink-index-computations,"
    "gpu-kernel-outlining,"
    "weft-expand-ops,"
    "weft-prepare-gpu,"
    // Host and kernels alike come down to branches and plain accesses.
    "convert-linalg-to-loops,"
    "convert-vector-to-scf,"
    "memref-expand,"
    "expand-strided-metadata,"
    "lower-affine,"
    "convert-scf-to-cf,"
    // Kernels become NVVM, with line tables for diagnostics and debuggers.
    "gpu.module(weft-lower-collectives,"
    "           convert-vector-to-llvm,"
    "           convert-gpu-to-nvvm,"
    "           reconcile-unrealized-casts,"
    "           canonicalize),"
    "ensure-debug-info-scope-on-llvm-func,"
    "nvvm-attach-target,"
    // The host calls the C library and the runtime library.
    "func.func(lower-vector-multi-reduction),"
    "convert-math-to-llvm,"
    "convert-math-to-libm,"
    "convert-vector-to-llvm,"
    "gpu-to-llvm,"
    "reconcile-unrealized-casts,"
    "weft-embed-kernels";

static LogicalResult
addGPUToCPU(OpPassManager &PM, StringRef Options,
            function_ref<LogicalResult(const Twine &)> Fail) {
  if (!Options.empty())
    return Fail("'weft-gpu-to-cpu' takes no options");
  return parsePassPipeline(GPUToCPU, PM);
}

static void registerPasses() {
  registerPass(weft::createExpandOpsPass);
  registerPass(weft::createPrepareGPUPass);
  registerPass(weft::createLowerCollectivesPass);
  registerPass(weft::createEmbedKernelsPass);
  registerPassPipeline("weft-gpu-to-cpu",
                       "Lower the gpu dialect to run on CPU cores, with "
                       "libweft-mlir-runtime",
                       addGPUToCPU, /*optHandler=*/[](auto) {});
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Weft", WEFT_VERSION, registerPasses};
}
