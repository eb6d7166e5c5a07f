//===- CUDA.h - Passes for what only CUDA's source has ----------*- C++ -*-===//

#ifndef WEFT_NORMALIZE_CUDA_H
#define WEFT_NORMALIZE_CUDA_H

#include "llvm/IR/Module.h"

namespace llvm {
class IRBuilderBase;
} // namespace llvm

namespace weft {

/// Replaces NVPTX's inline assembly with operations of LLVM and NVVM, and
/// reports each statement that it cannot. Needs flat pointers, and only those
/// functions to be left that a kernel reaches.
void lowerInlinePTX(llvm::Module &M);

/// Replaces `threadIdx` and its kin with NVVM's registers. Needs flat pointers.
void lowerIndexVariables(llvm::Module &M);

/// Has the functions that are recursive or are called through a pointer take
/// their thread's ids from their callers. Needs those to be markers.
void passThreadIds(llvm::Module &M);

/// PTX's `%globaltimer`: a call of `llvm.readsteadycounter`, which is that on a
/// GPU.
llvm::Value *readTimeOfDay(llvm::IRBuilderBase &B);

/// Makes those calls read the host's clock, in nanoseconds.
void defineSteadyCounter(llvm::Module &M);

} // namespace weft

#endif // WEFT_NORMALIZE_CUDA_H
