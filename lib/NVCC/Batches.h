//===- Batches.h - Lowers a module's kernels on all cores -------*- C++ -*-===//

#ifndef WEFT_LIB_NVCC_BATCHES_H
#define WEFT_LIB_NVCC_BATCHES_H

#include "weft/Target/CPUOptions.h"
#include "llvm/IR/Module.h"

namespace weft::nvcc {

/// Does what lowerForCPU does, with the same result on any number of cores.
llvm::Error lowerInBatches(llvm::Module &Device, CPUOptions Options,
                           bool Verbose);

} // namespace weft::nvcc

#endif // WEFT_LIB_NVCC_BATCHES_H
