//===- DeviceCode.h - The device side of a CUDA program ---------*- C++ -*-===//

#ifndef WEFT_LIB_NVCC_DEVICECODE_H
#define WEFT_LIB_NVCC_DEVICECODE_H

#include "weft/IR/Kernel.h"
#include "weft/NVCC/Build.h"

namespace weft::nvcc {

/// The symbol of the descriptor that weft_cuda_add_kernel takes for \p Kernel.
std::string getExportedName(llvm::StringRef Kernel);

/// Notes in \p Device that \p Kernel deserves code for this block size, or with
/// zeros, that the size of some launch is not certain.
void requestVariant(llvm::Module &Device, llvm::StringRef Kernel, Size3 Block);

/// The threads that `__launch_bounds__` allows, or 0.
unsigned getLaunchBounds(const llvm::Function &Kernel);

/// Takes NVVM IR to the CPU's. It then exports the descriptor of each
/// kernel, and its variables.
llvm::Error lowerDeviceCode(llvm::Module &Device, const Job &J);

} // namespace weft::nvcc

#endif // WEFT_LIB_NVCC_DEVICECODE_H
