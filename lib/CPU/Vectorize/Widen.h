//===- Widen.h - One instruction for all the items of a step ----*- C++ -*-===//
//
// Each function emits the instruction for every part that owns it, under the
// builder's masks, and records the results.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_CPU_VECTORIZE_WIDEN_H
#define WEFT_LIB_CPU_VECTORIZE_WIDEN_H

#include "StepBuilder.h"

namespace weft {

/// Any instruction but a phi or a terminator.
void widen(StepBuilder &B, llvm::Instruction &I);

void widenAccess(StepBuilder &B, llvm::Instruction &LoadOrStore);
void widenSubGroupOperation(StepBuilder &B, llvm::CallInst &Call);

/// Only returns the vector of one part. \p I is an integer quotient or
/// remainder.
llvm::Value *createDivision(StepBuilder &B, llvm::BinaryOperator &I,
                            unsigned Part);

/// Likewise for a WideProduct.
llvm::Value *createWideProduct(StepBuilder &B, llvm::BinaryOperator &I,
                               unsigned Part);

/// Returns false unless the lanes of \p RMW can be combined into one update.
bool combineAtomicUpdate(StepBuilder &B, llvm::AtomicRMWInst &RMW);

/// Runs \p I once for each active lane of one part. This is right for any
/// instruction.
void replicate(StepBuilder &B, llvm::Instruction &I, unsigned Part);

/// Whether widen() is harmless and cheap for \p I when no lane is active.
bool isSafeWithoutLanes(const StepBuilder &B, llvm::Instruction &I);

} // namespace weft

#endif // WEFT_LIB_CPU_VECTORIZE_WIDEN_H
