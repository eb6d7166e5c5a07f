//===- CPUVariant.h - A variant's code in this process ----------*- C++ -*-===//

#ifndef WEFT_LIB_JIT_CPUVARIANT_H
#define WEFT_LIB_JIT_CPUVARIANT_H

#include "VariantCache.h"

namespace weft {

class KernelCompiler;

llvm::Expected<std::shared_ptr<CompiledVariant>>
makeCPUVariant(std::shared_ptr<KernelCompiler> Compiler, llvm::StringRef Kernel,
               const LaunchKnowledge &Assumed, bool HasAtomics);

} // namespace weft

#endif // WEFT_LIB_JIT_CPUVARIANT_H
