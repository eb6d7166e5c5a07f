//===- GPUVariant.h - A variant's PTX ---------------------------*- C++ -*-===//

#ifndef WEFT_LIB_JIT_GPUVARIANT_H
#define WEFT_LIB_JIT_GPUVARIANT_H

#include "VariantCache.h"

namespace weft {

/// A copy of \p Source whose code is \p PTX, which has one entry or task.
llvm::Expected<std::shared_ptr<CompiledVariant>>
makeGPUVariant(const weft_kernel &Source, std::string PTX, unsigned Arch);

} // namespace weft

#endif // WEFT_LIB_JIT_GPUVARIANT_H
