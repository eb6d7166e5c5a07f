//===- Accesses.h - How a kernel's items address buffers --------*- C++ -*-===//

#ifndef WEFT_LIB_GPU_MAP_ACCESSES_H
#define WEFT_LIB_GPU_MAP_ACCESSES_H

#include "llvm/Analysis/ScalarEvolution.h"

namespace weft {

struct BufferAccess {
  llvm::Instruction *At;
  llvm::Argument *Buffer;
  unsigned Bytes;
  /// The likely distance in bytes between neighbours in x, if it is constant.
  std::optional<int64_t> Stride;
  /// The distance between iterations of the innermost loop, if it is constant.
  std::optional<int64_t> LoopStride;
  /// By dimension: whether neighbours may differ in their addresses.
  std::array<bool, 2> Varies;
  bool InLoop;
  /// The alignment, within the buffer, of the address where the id in x is 0.
  llvm::Align RowAlignment;

  bool isContiguous() const { return Stride == Bytes; }
};

/// The loads and stores that go through one global or constant parameter.
/// Changes no IR.
llvm::SmallVector<BufferAccess, 0>
findBufferAccesses(llvm::Function &Kernel, llvm::FunctionAnalysisManager &FAM);

/// What an iteration of \p L adds to \p V, if that is a constant.
const llvm::APInt *getStep(llvm::Value *V, const llvm::Loop &L,
                           llvm::ScalarEvolution &SE);

} // namespace weft

#endif // WEFT_LIB_GPU_MAP_ACCESSES_H
