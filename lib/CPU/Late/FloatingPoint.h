//===- FloatingPoint.h - Cheaper floating-point instructions ----*- C++ -*-===//

#ifndef WEFT_LIB_CPU_LATE_FLOATINGPOINT_H
#define WEFT_LIB_CPU_LATE_FLOATINGPOINT_H

#include "llvm/IR/Function.h"
#include "llvm/Target/TargetMachine.h"

namespace weft {

/// Rewrites the operations of \p F for which the code generator would pick slow
/// instructions. Must follow InstCombine, which would undo some of it.
void cheapenFloatingPoint(llvm::Function &F,
                          const llvm::TargetMachine &Machine);

/// Has the processor flush subnormal numbers while \p Entry runs, if the
/// function allows that for every type. They are slow on many x86 processors.
void flushSubnormals(llvm::Function &Entry, const llvm::TargetMachine &Machine);

} // namespace weft

#endif // WEFT_LIB_CPU_LATE_FLOATINGPOINT_H
