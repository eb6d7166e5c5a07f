//===- Warps.h - NVVM's warp operations as sub-group markers ----*- C++ -*-===//

#ifndef WEFT_LIB_NORMALIZE_CUDA_WARPS_H
#define WEFT_LIB_NORMALIZE_CUDA_WARPS_H

#include "llvm/IR/IRBuilder.h"

namespace weft {

constexpr unsigned WarpSize = 32;

/// Lowers `llvm.nvvm.read.ptx.sreg.<Name>`, or returns null if that register
/// says nothing of warps.
llvm::Value *readWarpRegister(llvm::IRBuilderBase &B, llvm::StringRef Name);

/// Lowers \p Call of `llvm.nvvm.<Name>`, or returns null if it is no warp
/// operation.
llvm::Value *lowerWarpIntrinsic(llvm::IRBuilderBase &B, llvm::StringRef Name,
                                llvm::CallInst &Call);

} // namespace weft

#endif // WEFT_LIB_NORMALIZE_CUDA_WARPS_H
