//===- Captures.h - Streams that record their work in a graph ---*- C++ -*-===//
//
// A call that a capture forbids fails, and invalidates that capture, whose end
// then gives no graph. The functions here that refuse something do both.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_CUDART_CAPTURES_H
#define WEFT_LIB_CUDART_CAPTURES_H

#include "Graphs.h"
#include "Streams.h"
#include <set>

namespace weft::cuda {

struct Capture;

/// A place in a capture, where a stream is or an event was recorded.
struct CapturePoint {
  explicit operator bool() const { return Of != nullptr; }

  std::shared_ptr<Capture> Of;
  /// The nodes that the next one follows.
  std::set<cudaGraphNode_t> After;
};

/// Adds one node to a graph, after these others, unless it fails.
using NodeAdder = std::function<cudaError_t(Graph &, NodeList)>;

/// Leaves \p Point empty if \p Stream is not being captured.
cudaError_t getCapturePoint(cudaStream_t Stream, CapturePoint &Point);
bool isCapturing(cudaStream_t Stream);
/// Makes \p Stream follow \p Point, and so be captured.
cudaError_t joinCapture(cudaStream_t Stream, const CapturePoint &Point);
/// Has \p Add put a node in the graph that \p Stream is being captured into. It
/// must not use streams.
cudaError_t addToCapture(cudaStream_t Stream, const NodeAdder &Add);

/// Refuses with \p Error if \p Stream is being captured.
cudaError_t
refuseCaptured(cudaStream_t Stream,
               cudaError_t Error = cudaErrorStreamCaptureUnsupported);
/// For a call that no graph could repeat, such as cudaMalloc. The modes of the
/// thread and of the captures decide.
cudaError_t refuseUnsafeCall();
/// For the host's waits and queries.
cudaError_t refuseStreamWait(cudaStream_t Stream);
cudaError_t refuseEventWait(const CapturePoint &Recorded);
cudaError_t refuseDeviceWait();

} // namespace weft::cuda

#endif // WEFT_LIB_CUDART_CAPTURES_H
