//===- HostCode.h - The host side of a CUDA program -------------*- C++ -*-===//

#ifndef WEFT_LIB_NVCC_HOSTCODE_H
#define WEFT_LIB_NVCC_HOSTCODE_H

#include "llvm/IR/Module.h"

namespace weft::nvcc {

/// Replaces Clang's registration of a GPU binary with that of libweft-cudart.
/// \p Host then refers to the symbols that lowerDeviceCode will export, and has
/// no copies of device variables. \p Device learns the block sizes in use.
/// \p Arch is what it was compiled as for.
void connectSides(llvm::Module &Host, llvm::Module &Device, unsigned Arch);

} // namespace weft::nvcc

#endif // WEFT_LIB_NVCC_HOSTCODE_H
