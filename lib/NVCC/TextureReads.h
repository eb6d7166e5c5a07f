//===- TextureReads.h - Which texture reads are inlined ---------*- C++ -*-===//

#ifndef WEFT_LIB_NVCC_TEXTUREREADS_H
#define WEFT_LIB_NVCC_TEXTUREREADS_H

#include "llvm/IR/Function.h"

namespace weft::nvcc {

/// The code that reads a texture of any format is long, so weft_cuda/sampling.h
/// leaves it a call, which threads make one at a time. Inlines those calls if
/// \p Kernel has few.
void inlineTextureReads(llvm::Function &Kernel);

} // namespace weft::nvcc

#endif // WEFT_LIB_NVCC_TEXTUREREADS_H
