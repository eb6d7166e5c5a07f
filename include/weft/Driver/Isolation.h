//===- Isolation.h - Keeps LLVM's failures from the host --------*- C++ -*-===//

#ifndef WEFT_DRIVER_ISOLATION_H
#define WEFT_DRIVER_ISOLATION_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace weft {

/// Runs \p Work with a deep stack of its own, whatever the caller's, and turns
/// LLVM's fatal errors and a lack of memory into an Error. In those two cases
/// \p Work is abandoned and its memory is lost, so it should hold no lock.
llvm::Error runIsolated(llvm::function_ref<llvm::Error()> Work);

/// Whether the calling thread is one that runIsolated made. It is safe in a
/// signal handler.
bool isIsolated();

/// Makes the runIsolated that the caller is within return \p Message.
[[noreturn]] void abandonIsolatedWork(const llvm::Twine &Message);

} // namespace weft

#endif // WEFT_DRIVER_ISOLATION_H
