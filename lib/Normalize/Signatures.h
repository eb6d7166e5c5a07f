//===- Signatures.h - What the source says of a kernel ----------*- C++ -*-===//

#ifndef WEFT_LIB_NORMALIZE_SIGNATURES_H
#define WEFT_LIB_NORMALIZE_SIGNATURES_H

#include "weft/IR/Kernel.h"

namespace weft {

/// Whether the source kernel \p Kernel is OpenCL C, as opposed to NVVM.
bool isOpenCLKernel(const llvm::Function &Kernel);

/// Reads the signature of a source kernel: from Clang's metadata for OpenCL C,
/// and from the debug info, or failing that the IR types, for NVVM.
Signature readSourceSignature(llvm::Function &Kernel);

} // namespace weft

#endif // WEFT_LIB_NORMALIZE_SIGNATURES_H
