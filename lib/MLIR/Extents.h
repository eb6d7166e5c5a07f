//===- Extents.h - The memory that a kernel's memrefs span ------*- C++ -*-===//
//
// A launch is faster if it can see that its buffers do not overlap. Each
// memref's sizes are among its arguments, but lowering forgets which they are.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_MLIR_EXTENTS_H
#define WEFT_LIB_MLIR_EXTENTS_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "llvm/IR/Module.h"

namespace weft {

/// Notes on each kernel which of its lowered parameters will be memrefs, unless
/// \p Module can reach past a memref's end.
void noteMemRefs(mlir::gpu::GPUModuleOp Module);

/// Gives those parameters the names that the runtime reads. \p Translated is
/// the LLVM IR of \p Lowered.
void nameMemRefs(mlir::gpu::GPUModuleOp Lowered, llvm::Module &Translated);

} // namespace weft

#endif // WEFT_LIB_MLIR_EXTENTS_H
