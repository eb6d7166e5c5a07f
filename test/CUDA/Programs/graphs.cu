// The memory that graphs own, and the order of their launches.
// RUN: %execute
#include "../Inputs/outcomes.h"

constexpr int count = 1 << 16;

__global__ void fill(int *data, int value) {
  data[blockIdx.x * blockDim.x + threadIdx.x] = value;
}
__global__ void append(int *number, const int *digit) {
  *number = *number * 10 + *digit;
}

cudaStream_t stream;

template <class Work> cudaGraph_t capture(Work work) {
  cudaGraph_t graph;
  MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  work();
  MUST(cudaStreamEndCapture(stream, &graph));
  return graph;
}

cudaGraphExec_t instantiate(cudaGraph_t graph, unsigned flags = 0) {
  cudaGraphExec_t exec;
  MUST(cudaGraphInstantiateWithFlags(&exec, graph, flags));
  return exec;
}

void scratch() {
  int *number = zeros<int>(1), *neighbour;
  cudaGraph_t graph = capture([&] {
    for (int digit : {1, 2}) {
      int *cells;
      MUST(cudaMallocAsync(&cells, count * sizeof(int), stream));
      fill<<<count / 256, 256, 0, stream>>>(cells, digit);
      append<<<1, 1, 0, stream>>>(number, cells + count - 1);
      MUST(cudaFreeAsync(cells, stream));
    }
  });
  cudaGraphExec_t exec = instantiate(graph), second;
  show("second instance", cudaGraphInstantiate(&second, graph, 0));
  cudaGetLastError();
  MUST(cudaGraphDestroy(graph));
  neighbour = filled<int>(count, [](int) { return 7; });
  MUST(cudaGraphLaunch(exec, stream));
  MUST(cudaGraphLaunch(exec, stream));
  MUST(cudaGraphExecDestroy(exec));
  expect("scratch", number, 1, [](int) { return 1212; });
  expect("neighbour", neighbour, count, [](int) { return 7; });
}

void results() {
  int *cells, value = 0;
  auto produce = [&] {
    MUST(cudaMallocAsync(&cells, count * sizeof(int), stream));
    fill<<<count / 256, 256, 0, stream>>>(cells, 5);
  };
  cudaGraphExec_t producer = instantiate(capture(produce));
  cudaGraphExec_t consumer =
      instantiate(capture([&] { MUST(cudaFreeAsync(cells, stream)); }));
  MUST(cudaGraphLaunch(producer, stream));
  show("not freed", cudaGraphLaunch(producer, stream));
  MUST(cudaGraphLaunch(consumer, stream));
  show("freed by a graph", cudaGraphLaunch(producer, stream));
  MUST(cudaFreeAsync(cells, stream));
  show("freed in a stream", cudaGraphLaunch(producer, stream));
  MUST(cudaStreamSynchronize(stream));
  MUST(cudaGraphExecDestroy(producer));
  MUST(cudaMemcpy(&value, cells + count - 1, 4, cudaMemcpyDeviceToHost));
  printf("outlives its graph: %d\n", value);
  show("free", cudaFree(cells));

  producer =
      instantiate(capture(produce), cudaGraphInstantiateFlagAutoFreeOnLaunch);
  MUST(cudaGraphLaunch(producer, stream));
  show("freed on launch", cudaGraphLaunch(producer, stream));
  cudaGetLastError();
}

void order() {
  int *number = zeros<int>(1);
  int *digits = filled<int>(3, [](int i) { return i + 1; });
  cudaGraphExec_t exec = instantiate(
      capture([&] { append<<<1, 1, 0, stream>>>(number, digits + 1); }));
  cudaStream_t later = makeStream(cudaStreamNonBlocking);
  MUST(cudaGraphLaunch(exec, later));
  MUST(cudaDeviceSynchronize());
  Gate gate(stream);
  append<<<1, 1, 0, stream>>>(number, digits);
  MUST(cudaGraphLaunch(exec, stream));
  MUST(cudaGraphLaunch(exec, later));
  append<<<1, 1, 0, later>>>(number, digits + 2);
  show("behind the first launch", cudaStreamQuery(later));
  gate.open = true;
  expect("order", number, 1, [](int) { return 21223; });
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  stream = makeStream();
  load(fill, append);
  scratch();
  order();
  results();
}

// CHECK: second instance: NotSupported
// CHECK-NEXT: scratch: ok
// CHECK-NEXT: neighbour: ok
// CHECK-NEXT: behind the first launch: NotReady
// CHECK-NEXT: order: ok
// CHECK-NEXT: not freed: InvalidValue
// CHECK-NEXT: freed by a graph: Success
// CHECK-NEXT: freed in a stream: Success
// CHECK-NEXT: outlives its graph: 5
// CHECK-NEXT: free: Success
// CHECK-NEXT: freed on launch: Success
