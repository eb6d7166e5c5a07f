//===- Streams.h - CUDA's streams as in-order queues ------------*- C++ -*-===//

#ifndef WEFT_LIB_CUDA_STREAMS_H
#define WEFT_LIB_CUDA_STREAMS_H

#include "Errors.h"
#include <functional>
#include <memory>
#include <vector>

namespace weft::cuda {

/// Enqueues one piece of work. It holds all that it needs, since a graph may
/// keep it and call it again.
using Command = std::function<weft_result(weft_queue *)>;

/// What some streams were given while they were being captured. That order
/// respects every dependency between them.
using Capture = std::shared_ptr<std::vector<Command>>;

/// Runs \p Work in \p Stream, or adds it to the capture that \p Stream is in.
cudaError_t submit(cudaStream_t Stream, const Command &Work);

/// Submits \p Work, and waits for it unless it was captured.
cudaError_t submitAndWait(cudaStream_t Stream, const Command &Work);

/// Null if \p Stream is not being captured.
Capture getCapture(cudaStream_t Stream);
/// Adds \p Stream to a capture, which the default stream cannot join.
cudaError_t joinCapture(cudaStream_t Stream, const Capture &Joined);
/// Takes every stream out of \p Ended.
void endCapture(const Capture &Ended);

} // namespace weft::cuda

#endif // WEFT_LIB_CUDA_STREAMS_H
