//===- FullMasks.h - Plain accesses where all lanes are active --*- C++ -*-===//

#ifndef WEFT_LIB_WORKGROUP_FULLMASKS_H
#define WEFT_LIB_WORKGROUP_FULLMASKS_H

#include "weft/Analysis/Schedule.h"

namespace weft {

/// Where \p Unit has no cheap masked load or store, tests the mask first and
/// takes a plain access if it is full, as it mostly is.
void branchOnFullMasks(llvm::Function &F, const VectorUnit &Unit);

} // namespace weft

#endif // WEFT_LIB_WORKGROUP_FULLMASKS_H
