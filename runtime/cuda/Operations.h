// What each kind of command does in a GPU's stream.

#ifndef WEFT_RUNTIME_CUDA_OPERATIONS_H
#define WEFT_RUNTIME_CUDA_OPERATIONS_H

#include "Device.h"
#include "Gpu.h"

namespace weft::rt::cuda {

/// The driver blocks once a stream holds about a thousand calls, and timed work
/// makes two more than its own.
constexpr size_t StreamSlots = 256;

/// The room that \p Op takes in the stream of \p Device. It is more than there
/// is if the thread that starts it may have to wait for the stream.
size_t countSlots(const Operation &Op, const weft_device &Device);

/// These two need the context to be current, and a launch's code to be loaded.
void enqueue(const Operation &Op, Stream In);
/// Waits for an operation that may block, and writes what it has printed.
void complete(const Operation &Op, Gpu &Device, Stream In);

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_OPERATIONS_H
