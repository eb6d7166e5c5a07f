//===- OverlapTests.h - Tests that LLVM put before loops --------*- C++ -*-===//

#ifndef WEFT_TRANSFORMS_OVERLAPTESTS_H
#define WEFT_TRANSFORMS_OVERLAPTESTS_H

#include "llvm/IR/Function.h"

namespace weft {

/// Answers the tests of whether ranges in two buffers overlap, or one wraps,
/// by which LLVM picks a version of a loop. They differ between items, so both
/// versions would run under masks. Needs the kernel's buffers to be disjoint.
/// Returns whether it found any.
bool foldOverlapTests(llvm::Function &Kernel);

} // namespace weft

#endif // WEFT_TRANSFORMS_OVERLAPTESTS_H
