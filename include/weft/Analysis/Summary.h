//===- Summary.h - What a launcher needs to know of a kernel ----*- C++ -*-===//

#ifndef WEFT_ANALYSIS_SUMMARY_H
#define WEFT_ANALYSIS_SUMMARY_H

#include "weft/IR/Descriptor.h"

namespace weft {

/// The CPU's sub-group size for a kernel: the source's, else \p ForcedWidth if
/// that is not 0, else 16.
unsigned getSubGroupSize(const Signature &Sig, unsigned ForcedWidth);

/// Whether \p Kernel has no barrier, local memory or sub-group operation.
bool hasFreeItems(llvm::Function &Kernel);

/// Summarizes a kernel in the kernel form, simplified or not. Changes no IR.
KernelSummary summarize(llvm::Function &Kernel, unsigned ForcedWidth);

} // namespace weft

#endif // WEFT_ANALYSIS_SUMMARY_H
