//===- Objects.h - Objects that hold a CUDA program's code ------*- C++ -*-===//

#ifndef WEFT_LIB_NVCC_OBJECTS_H
#define WEFT_LIB_NVCC_OBJECTS_H

#include "weft/NVCC/Build.h"

namespace weft::nvcc {

/// Compiles both sides of a .cu file into one object. A relocatable one holds
/// its device side as bitcode, for linkDeviceCode.
llvm::Error compileCUDAFile(const Job &J, const Input &In,
                            llvm::StringRef Object);

/// Links and lowers the bitcode in \p Files, which are objects and archives.
/// Returns false, and writes an empty object, if there is none or if one of
/// them is already the result of this.
llvm::Expected<bool> linkDeviceCode(const Job &J, const Arguments &Files,
                                    llvm::StringRef Object);

} // namespace weft::nvcc

#endif // WEFT_LIB_NVCC_OBJECTS_H
