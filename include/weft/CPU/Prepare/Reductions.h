//===- Reductions.h - Atomic updates that a thread may collect --*- C++ -*-===//
//
// A privatized reduction is a buffer that a kernel only adds to, such as a
// histogram, or updates with one bitwise operation. If the kernel signals to no
// one and waits for no one, each thread may collect its updates and make them
// together, unless their scope includes the host.
//
// Floating-point terms are kept apart and added to memory one after another, so
// that the result is one that the updates could have had by themselves.
//
// Programs also watch counters of a narrower scope, to show their progress. So
// a thread collects only once its updates come in quick succession, which is
// also when that pays.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_CPU_PREPARE_REDUCTIONS_H
#define WEFT_CPU_PREPARE_REDUCTIONS_H

#include "llvm/IR/Function.h"

namespace weft {

/// Gives the updates of reductions a scope of their own. The buffers of \p
/// Kernel must not overlap, and its atomics' scopes must have been narrowed but
/// not yet widened.
void markReductions(llvm::Function &Kernel);

/// Collects the marked updates in tables, which \p Entry empties as it returns.
void privatizeReductions(llvm::Function &Entry);

} // namespace weft

#endif // WEFT_CPU_PREPARE_REDUCTIONS_H
