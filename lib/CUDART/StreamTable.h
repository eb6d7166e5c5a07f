//===- StreamTable.h - What streams and captures share ----------*- C++ -*-===//

#ifndef WEFT_LIB_CUDART_STREAMTABLE_H
#define WEFT_LIB_CUDART_STREAMTABLE_H

#include "Captures.h"
#include <list>
#include <map>
#include <thread>

namespace weft::cuda {

using Queue = std::shared_ptr<weft_queue>;

struct Stream;

struct Capture {
  const Stream *Origin;
  cudaStreamCaptureMode Mode;
  std::thread::id Thread;
  uint64_t Id;
  std::unique_ptr<Graph> Recorded;
  bool IsInvalid = false;
};

struct Stream {
  Queue Commands;
  unsigned Flags = 0;
  /// Where its next work goes, if it is being captured.
  CapturePoint Point;
  /// The host gets no further ahead than this marker and two runs of commands.
  Marker Checkpoint;
  size_t SinceCheckpoint = 0;
  /// What cudaStreamGetCaptureInfo last pointed to.
  std::vector<cudaGraphNode_t> Reported;
  std::map<cudaStreamAttrID, cudaStreamAttrValue> Hints;
};

/// Reach it through Shared, whose lock also guards every Capture.
struct StreamTable {
  StreamTable();
  /// Null for a handle that names no stream. Makes the thread's own stream when
  /// that is first named.
  Stream *find(cudaStream_t Handle);
  /// Null on failure. A handle is a number that is never used again, so a stale
  /// one is refused.
  cudaStream_t create(unsigned Flags);
  void destroy(cudaStream_t Handle);

  Stream Legacy;
  std::map<cudaStream_t, Stream> Others;
  /// Streams whose handle is gone, but whose work may not be. Oldest first.
  std::list<Stream> Destroyed;
  /// Those that have not ended.
  std::vector<std::shared_ptr<Capture>> Captures;
  uintptr_t NextHandle = 16;
  uint64_t NextCaptureId = 1;
};

/// Has \p Add put a node at \p Point, and moves that behind it.
cudaError_t addNode(CapturePoint &Point, const NodeAdder &Add);

/// Takes every stream out of \p Ended, which the caller must keep alive.
void endCapture(StreamTable &Table, const Capture &Ended);

/// The legacy stream waits for all blocking ones, which it cannot do while one
/// is being captured. Fails if so, and invalidates those captures.
cudaError_t refuseImplicitWait(StreamTable &Table);

} // namespace weft::cuda

#endif // WEFT_LIB_CUDART_STREAMTABLE_H
