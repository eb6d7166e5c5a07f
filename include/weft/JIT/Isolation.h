//===- Isolation.h - Keeps LLVM's failures from the host --------*- C++ -*-===//

#ifndef WEFT_JIT_ISOLATION_H
#define WEFT_JIT_ISOLATION_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace weft {

/// Runs \p Work with a deep stack of its own, whatever the caller's, and turns
/// LLVM's fatal errors and a lack of memory into an Error. In those two cases
/// \p Work is abandoned and its memory is lost, so it should hold no lock. It
/// does not start unless there is memory for an ordinary program.
llvm::Error runIsolated(llvm::function_ref<llvm::Error()> Work);

/// Whether \p Err, which stays as it is, is that runIsolated lacked memory.
bool isOutOfMemory(llvm::Error &Err);

/// Runs \p Work on the calling thread. Returns false if it ran out of memory,
/// which leaves code that is compiled without exceptions with no cleaning up.
bool runWithinMemory(llvm::function_ref<void()> Work);

/// Whether the calling thread is one that runIsolated made. It is safe in a
/// signal handler.
bool isIsolated();

} // namespace weft

#endif // WEFT_JIT_ISOLATION_H
