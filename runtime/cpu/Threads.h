// Starts the runtime's threads. They belong to the process, and so take nothing
// from whichever of the program's threads happens to need them first.

#ifndef WEFT_RUNTIME_CPU_THREADS_H
#define WEFT_RUNTIME_CPU_THREADS_H

#include "cpu/CoreSet.h"

#include <functional>

namespace weft::rt {

/// The cores of the main thread and of the caller, as they were at the first
/// call in this process. A thread that pins itself later does not narrow them.
CoreSet processCores();

/// Runs \p Body on a detached thread that may use processCores(), has the stack
/// that any kernel needs, and takes none of the program's signals. Returns an
/// errno value.
int startThread(std::function<void()> Body);

} // namespace weft::rt

#endif // WEFT_RUNTIME_CPU_THREADS_H
