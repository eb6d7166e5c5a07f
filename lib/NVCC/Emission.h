//===- Emission.h - A module as one object, made on all cores ---*- C++ -*-===//

#ifndef WEFT_LIB_NVCC_EMISSION_H
#define WEFT_LIB_NVCC_EMISSION_H

#include "weft/NVCC/Build.h"
#include "llvm/IR/Module.h"

namespace weft::nvcc {

/// Lets emitObject compile the functions of \p Device apart from the module
/// that they end up in.
void markDeviceFunctions(llvm::Module &Device);

/// Writes the object \p Path, which is the same on any number of cores. Leaves
/// \p M in pieces.
llvm::Error emitObject(llvm::Module &M, const Job &J, llvm::StringRef Path);

} // namespace weft::nvcc

#endif // WEFT_LIB_NVCC_EMISSION_H
