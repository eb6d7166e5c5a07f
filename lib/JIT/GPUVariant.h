//===- GPUVariant.h - A variant's PTX ---------------------------*- C++ -*-===//

#ifndef WEFT_LIB_JIT_GPUVARIANT_H
#define WEFT_LIB_JIT_GPUVARIANT_H

#include "VariantCache.h"

namespace weft {

class KernelCompiler;

/// Compiles an entry or a task of \p Source. An entry goes on to measure other
/// mappings as it is launched, where that is safe.
llvm::Expected<std::shared_ptr<CompiledVariant>>
makeGPUVariant(std::shared_ptr<KernelCompiler> Compiler,
               const weft_kernel &Source, const LaunchKnowledge &Assumed,
               bool Task);

} // namespace weft

#endif // WEFT_LIB_JIT_GPUVARIANT_H
