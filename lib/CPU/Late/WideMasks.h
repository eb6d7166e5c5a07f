//===- WideMasks.h - Masks as vectors of words ------------------*- C++ -*-===//

#ifndef WEFT_LIB_CPU_LATE_WIDEMASKS_H
#define WEFT_LIB_CPU_LATE_WIDEMASKS_H

#include "weft/Target/VectorUnit.h"
#include "llvm/IR/Function.h"

namespace weft {

/// Without mask registers, the code generator packs a mask into the narrowest
/// vector, and unpacks it at each use. This computes and carries as words the
/// masks that have a lane for each word of a register. InstCombine would undo
/// it.
void widenMasks(llvm::Function &F, const VectorUnit &Unit);

} // namespace weft

#endif // WEFT_LIB_CPU_LATE_WIDEMASKS_H
