//===- Passes.h - From mapped kernels to NVVM IR ----------------*- C++ -*-===//

#ifndef WEFT_GPU_NVVM_PASSES_H
#define WEFT_GPU_NVVM_PASSES_H

#include "weft/IR/LaunchKnowledge.h"

namespace weft {

/// Turns a module of mapped kernels into NVVM IR, with no markers left.
void lowerToNVVM(llvm::Module &M);

/// Has each PTX entry fail an assertion on a launch that is not as \p Known
/// says. Needs optimization to be over, which would take the tests to hold.
void guardEntries(llvm::Module &M, const LaunchKnowledge &Known);

} // namespace weft

#endif // WEFT_GPU_NVVM_PASSES_H
