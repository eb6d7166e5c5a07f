//===- Streams.h - CUDA's streams as in-order queues ------------*- C++ -*-===//

#ifndef WEFT_LIB_CUDART_STREAMS_H
#define WEFT_LIB_CUDART_STREAMS_H

#include "Operation.h"

namespace weft::cuda {

/// Runs \p Work in \p Stream, or adds it to the capture that \p Stream is in.
/// Waits first if the stream is far behind. \p Count is about the number of
/// commands that \p Work enqueues.
cudaError_t submit(cudaStream_t Stream, const Operation &Work,
                   size_t Count = 1);
/// For what no graph can hold. The stream must not be in a capture.
inline cudaError_t submit(cudaStream_t Stream, Command Run, size_t Count = 1) {
  return submit(Stream, {cudaGraphNodeTypeEmpty, std::move(Run)}, Count);
}

/// Submits \p Work, and waits for it unless it was captured.
cudaError_t submitAndWait(cudaStream_t Stream, const Operation &Work);

/// Whether work that \p Stream took now would have to wait for earlier work.
/// Never so if it would be captured.
bool isBehind(cudaStream_t Stream);

/// Waits for all streams, whatever is being captured.
cudaError_t finishStreams();

/// Ends every capture, and destroys the streams that the program made. They
/// must be finished.
void resetStreams();

/// While this lives, the thread's null stream is its own, not the legacy one.
class PerThreadDefault {
public:
  PerThreadDefault();
  PerThreadDefault(const PerThreadDefault &) = delete;
  ~PerThreadDefault();
};

} // namespace weft::cuda

#endif // WEFT_LIB_CUDART_STREAMS_H
