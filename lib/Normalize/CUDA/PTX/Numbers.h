//===- Numbers.h - Floating point as PTX rounds and flushes it --*- C++ -*-===//

#ifndef WEFT_LIB_NORMALIZE_CUDA_PTX_NUMBERS_H
#define WEFT_LIB_NORMALIZE_CUDA_PTX_NUMBERS_H

#include "Emitter.h"

namespace weft::ptx {

using Formula =
    llvm::function_ref<llvm::Value *(llvm::ArrayRef<llvm::Value *>)>;

/// Applies \p Compute, and flushes its floats if and only if \p Flushes: nvcc's
/// -ftz does not reach into assembly. \p Compute uses only its parameters.
llvm::Value *computeFlushing(llvm::IRBuilderBase &B, bool Flushes,
                             llvm::ArrayRef<llvm::Value *> Args,
                             Formula Compute);

/// Takes `.rn`, `.rz`, `.rm` or `.rp`, followed by \p Suffix. Returns the name
/// that libdevice has for it, or "".
llvm::StringRef takeRounding(Emitter &E, llvm::StringRef Suffix = "");

/// Calls `__nv_<Name>`.
llvm::Value *callLibdevice(llvm::IRBuilderBase &B, const llvm::Twine &Name,
                           llvm::Type *Result,
                           llvm::ArrayRef<llvm::Value *> Args);

/// What `.sat` does: the nearest number from 0 to 1, and 0 for a NaN.
llvm::Value *createSaturation(llvm::IRBuilderBase &B, llvm::Value *X);

/// `cvt`.
void emitConversion(Emitter &E);

} // namespace weft::ptx

#endif // WEFT_LIB_NORMALIZE_CUDA_PTX_NUMBERS_H
