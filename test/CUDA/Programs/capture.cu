// What each call does while a stream is being captured.
// RUN: %execute
#include "../Inputs/outcomes.h"
#include <functional>

__global__ void set(int *out, int value) { *out = value; }
__device__ int variable;

cudaStream_t origin, other, apart;
cudaEvent_t inside, outside, fresh;
cudaGraphExec_t ready;
int *data, *device, *pinned, pageable;
void *spare;

cudaError_t launch(cudaStream_t stream) {
  cudaGetLastError();
  set<<<1, 1, 0, stream>>>(data, 1);
  return cudaGetLastError();
}

cudaError_t begin(cudaStream_t stream) {
  return cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
}

cudaError_t end(cudaStream_t stream) {
  cudaGraph_t graph;
  return cudaStreamEndCapture(stream, &graph);
}

cudaError_t inThread(std::function<cudaError_t()> call) {
  cudaError_t error;
  std::thread([&] { error = call(); }).join();
  return error;
}

/// Prints the results of the call, of the end of the capture around it, and the
/// capture's status between them.
void attempt(const char *what, cudaStreamCaptureMode mode, unsigned flags,
             std::function<cudaError_t()> call) {
  origin = makeStream(flags);
  other = makeStream();
  apart = makeStream(cudaStreamNonBlocking);
  inside = makeEvent(), outside = makeEvent(), fresh = makeEvent();
  MUST(cudaEventRecord(outside, other));
  MUST(cudaMalloc(&spare, 4));
  MUST(cudaDeviceSynchronize());
  MUST(cudaStreamBeginCapture(origin, mode));
  MUST(launch(origin));
  MUST(cudaEventRecord(inside, origin));
  cudaError_t result = call();
  cudaStreamCaptureStatus status;
  MUST(cudaStreamIsCapturing(origin, &status));
  cudaError_t ended = end(origin);
  printf("%s: %s %d %s\n", what, nameOf(result), status, nameOf(ended));
  for (cudaStream_t stream : {other, apart})
    if (!cudaStreamIsCapturing(stream, &status) && status)
      end(stream);
  cudaGetLastError();
}

#define TRY_IN(what, mode, flags, ...)                                         \
  attempt(what, cudaStreamCaptureMode##mode, flags, [] { return __VA_ARGS__; })
#define TRY(what, ...) TRY_IN(what, Global, cudaStreamDefault, __VA_ARGS__)
#define TRY_APART(what, ...)                                                   \
  TRY_IN(what, Global, cudaStreamNonBlocking, __VA_ARGS__)
#define TRY_RELAXED(what, ...)                                                 \
  TRY_IN(what, Relaxed, cudaStreamNonBlocking, __VA_ARGS__)

void waits() {
  TRY("sync", cudaStreamSynchronize(origin));
  TRY("query", cudaStreamQuery(origin));
  TRY("sync device", cudaDeviceSynchronize());
  TRY_RELAXED("relaxed sync device", cudaDeviceSynchronize());
  TRY("sync other", cudaStreamSynchronize(apart));
  TRY("query other", cudaStreamQuery(apart));
  TRY_RELAXED("relaxed sync other", cudaStreamSynchronize(apart));
  TRY("launch in other", launch(other));
  TRY("after a mistake", cudaStreamQuery(origin), launch(origin));
  TRY("record after a mistake", cudaStreamQuery(origin),
      cudaEventRecord(fresh, origin));
  TRY("bad launch", set<<<0, 1, 0, origin>>>(data, 1),
      cudaGetLastError() ? cudaErrorUnknown : cudaSuccess);
}

void legacy() {
  static cudaStreamCaptureStatus status;
  TRY("legacy launch", launch(nullptr));
  TRY("legacy copy", cudaMemcpy(&pageable, device, 4, cudaMemcpyDefault));
  TRY("legacy set", cudaMemset(device, 0, 4));
  TRY("legacy record", cudaEventRecord(fresh));
  TRY("legacy sync", cudaStreamSynchronize(nullptr));
  TRY("legacy status", cudaStreamIsCapturing(nullptr, &status));
  TRY_APART("free launch", launch(nullptr));
  TRY_APART("free copy", cudaMemcpy(&pageable, device, 4, cudaMemcpyDefault));
  TRY_APART("free set", cudaMemset(device, 0, 4));
  TRY_APART("free symbol", cudaMemcpyToSymbol(variable, &pageable, 4));
  TRY_APART("legacy join", cudaStreamWaitEvent(nullptr, inside));
  show("legacy begin", begin(cudaStreamLegacy));
}

void events() {
  static float ms;
  TRY("event query", cudaEventQuery(inside));
  TRY("event sync", cudaEventSynchronize(inside));
  TRY_RELAXED("relaxed event query", cudaEventQuery(inside));
  TRY("event time", cudaEventElapsedTime(&ms, outside, inside));
  TRY("outside query", cudaEventQuery(outside));
  TRY("outside sync", cudaEventSynchronize(outside));
  TRY_RELAXED("relaxed outside sync", cudaEventSynchronize(outside));
  TRY("wait for outside", cudaStreamWaitEvent(origin, outside));
  TRY("wait for nothing", cudaStreamWaitEvent(origin, fresh));
  TRY("idle fork", cudaStreamWaitEvent(other, inside));
  TRY("open fork", cudaStreamWaitEvent(other, inside), launch(other));
  TRY("joined fork", cudaStreamWaitEvent(other, inside), launch(other),
      cudaEventRecord(fresh, other), cudaStreamWaitEvent(origin, fresh));
  TRY("merge", begin(other), cudaStreamWaitEvent(other, inside));
  TRY("nothing", cudaSuccess);
  show("ended wait", cudaStreamWaitEvent(other, inside));
  show("ended query", cudaEventQuery(inside));
  show("ended sync", cudaEventSynchronize(inside));
  MUST(cudaEventRecord(inside, other));
  show("recorded again", cudaEventSynchronize(inside));
}

void beginningsAndEnds() {
  TRY("begin twice", begin(origin));
  TRY("end other", end(other));
  TRY("end fork", cudaStreamWaitEvent(other, inside), end(other));
  TRY("end in thread", inThread([] { return end(origin); }));
  TRY_RELAXED("relaxed end in thread", inThread([] { return end(origin); }));
}

void memory() {
  static void *p;
  auto allocate = [] { return cudaMalloc(&p, 4); };
  TRY("malloc", cudaMalloc(&p, 4));
  TRY("managed", cudaMallocManaged(&p, 4));
  TRY("pinned", cudaMallocHost(&p, 4));
  TRY("register", cudaHostRegister(&pageable, 4, 0));
  TRY("free", cudaFree(spare));
  TRY("free null", cudaFree(nullptr));
  TRY_RELAXED("relaxed malloc", cudaMalloc(&p, 4));
  TRY_RELAXED("relaxed free", cudaFree(spare));
  attempt("malloc in thread", cudaStreamCaptureModeGlobal, 0,
          [&] { return inThread(allocate); });
  attempt("local malloc in thread", cudaStreamCaptureModeThreadLocal, 0,
          [&] { return inThread(allocate); });
  attempt("exempt malloc", cudaStreamCaptureModeGlobal, 0, [&] {
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    MUST(cudaThreadExchangeStreamCaptureMode(&mode));
    cudaError_t error = allocate();
    MUST(cudaThreadExchangeStreamCaptureMode(&mode));
    return error;
  });
  TRY("async malloc in other", cudaMallocAsync(&p, 4, apart));
  TRY("async free", cudaFreeAsync(spare, origin));
  TRY("pinned copy",
      cudaMemcpyAsync(pinned, device, 4, cudaMemcpyDefault, origin));
  TRY("pageable copy",
      cudaMemcpyAsync(device, &pageable, 4, cudaMemcpyDefault, origin));
  TRY("pageable copy in other",
      cudaMemcpyAsync(&pageable, device, 4, cudaMemcpyDefault, apart));
}

void hostAndGraphs() {
  TRY("function", cudaLaunchHostFunc(origin, [](void *) {}, nullptr));
  TRY("callback",
      cudaStreamAddCallback(
          origin, [](cudaStream_t, cudaError_t, void *) {}, nullptr, 0));
  TRY("graph", cudaGraphLaunch(ready, origin));
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  data = zeros<int>(1);
  MUST(cudaMalloc(&device, 4));
  MUST(cudaMallocHost(&pinned, 4));
  cudaGraph_t graph;
  origin = makeStream();
  MUST(begin(origin));
  MUST(launch(origin));
  MUST(cudaStreamEndCapture(origin, &graph));
  MUST(cudaGraphInstantiate(&ready, graph, 0));
  waits();
  legacy();
  events();
  beginningsAndEnds();
  memory();
  hostAndGraphs();
}

// CHECK: sync: StreamCaptureUnsupported 2 StreamCaptureInvalidated
// CHECK-NEXT: query: StreamCaptureUnsupported 2 StreamCaptureInvalidated
// CHECK-NEXT: sync device: StreamCaptureUnsupported 2 StreamCaptureInvalidated
// CHECK-NEXT: relaxed sync device: StreamCaptureUnsupported 2 StreamCaptureInvalidated
// CHECK-NEXT: sync other: StreamCaptureUnsupported 2 StreamCaptureInvalidated
// CHECK-NEXT: query other: StreamCaptureUnsupported 2 StreamCaptureInvalidated
// CHECK-NEXT: relaxed sync other: Success 1 Success
// CHECK-NEXT: launch in other: Success 1 Success
// CHECK-NEXT: after a mistake: StreamCaptureInvalidated 2 StreamCaptureInvalidated
// CHECK-NEXT: record after a mistake: StreamCaptureInvalidated 2 StreamCaptureInvalidated
// CHECK-NEXT: bad launch: Unknown 2 StreamCaptureInvalidated
// CHECK-NEXT: legacy launch: StreamCaptureImplicit 2 StreamCaptureInvalidated
// CHECK-NEXT: legacy copy: StreamCaptureImplicit 2 StreamCaptureInvalidated
// CHECK-NEXT: legacy set: StreamCaptureImplicit 2 StreamCaptureInvalidated
// CHECK-NEXT: legacy record: StreamCaptureImplicit 2 StreamCaptureInvalidated
// CHECK-NEXT: legacy sync: StreamCaptureImplicit 2 StreamCaptureInvalidated
// CHECK-NEXT: legacy status: StreamCaptureImplicit 1 Success
// CHECK-NEXT: free launch: Success 1 Success
// CHECK-NEXT: free copy: Success 1 Success
// CHECK-NEXT: free set: Success 1 Success
// CHECK-NEXT: free symbol: Success 1 Success
// CHECK-NEXT: legacy join: StreamCaptureImplicit 2 StreamCaptureInvalidated
// CHECK-NEXT: legacy begin: StreamCaptureUnsupported
// CHECK-NEXT: event query: CapturedEvent 2 StreamCaptureInvalidated
// CHECK-NEXT: event sync: CapturedEvent 2 StreamCaptureInvalidated
// CHECK-NEXT: relaxed event query: CapturedEvent 2 StreamCaptureInvalidated
// CHECK-NEXT: event time: CapturedEvent 1 Success
// CHECK-NEXT: outside query: StreamCaptureUnsupported 2 StreamCaptureInvalidated
// CHECK-NEXT: outside sync: StreamCaptureUnsupported 2 StreamCaptureInvalidated
// CHECK-NEXT: relaxed outside sync: Success 1 Success
// CHECK-NEXT: wait for outside: StreamCaptureIsolation 2 StreamCaptureInvalidated
// CHECK-NEXT: wait for nothing: Success 1 Success
// CHECK-NEXT: idle fork: Success 1 Success
// CHECK-NEXT: open fork: Success 1 StreamCaptureUnjoined
// CHECK-NEXT: joined fork: Success 1 Success
// CHECK-NEXT: merge: StreamCaptureMerge 2 StreamCaptureInvalidated
// CHECK-NEXT: nothing: Success 1 Success
// CHECK-NEXT: ended wait: InvalidValue
// CHECK-NEXT: ended query: InvalidValue
// CHECK-NEXT: ended sync: InvalidValue
// CHECK-NEXT: recorded again: Success
// CHECK-NEXT: begin twice: IllegalState 1 Success
// CHECK-NEXT: end other: IllegalState 1 Success
// CHECK-NEXT: end fork: StreamCaptureUnmatched 2 StreamCaptureInvalidated
// CHECK-NEXT: end in thread: StreamCaptureWrongThread 0 IllegalState
// CHECK-NEXT: relaxed end in thread: Success 0 IllegalState
// CHECK-NEXT: malloc: StreamCaptureUnsupported 2 StreamCaptureInvalidated
// CHECK-NEXT: managed: StreamCaptureUnsupported 2 StreamCaptureInvalidated
// CHECK-NEXT: pinned: StreamCaptureUnsupported 2 StreamCaptureInvalidated
// CHECK-NEXT: register: StreamCaptureUnsupported 2 StreamCaptureInvalidated
// CHECK-NEXT: free: StreamCaptureUnsupported 2 StreamCaptureInvalidated
// CHECK-NEXT: free null: StreamCaptureUnsupported 2 StreamCaptureInvalidated
// CHECK-NEXT: relaxed malloc: Success 1 Success
// CHECK-NEXT: relaxed free: Success 1 Success
// CHECK-NEXT: malloc in thread: StreamCaptureUnsupported 2 StreamCaptureInvalidated
// CHECK-NEXT: local malloc in thread: Success 1 Success
// CHECK-NEXT: exempt malloc: Success 1 Success
// CHECK-NEXT: async malloc in other: StreamCaptureUnsupported 2 StreamCaptureInvalidated
// CHECK-NEXT: async free: InvalidValue 1 Success
// CHECK-NEXT: pinned copy: Success 1 Success
// CHECK-NEXT: pageable copy: Success 1 Success
// CHECK-NEXT: pageable copy in other: Success 1 Success
// CHECK-NEXT: function: Success 1 Success
// CHECK-NEXT: callback: StreamCaptureUnsupported 2 StreamCaptureInvalidated
// CHECK-NEXT: graph: StreamCaptureUnsupported 2 StreamCaptureInvalidated
