// RUN: %execute
#include "../Inputs/expect.h"
#include <atomic>
#include <chrono>
#include <thread>

constexpr int count = 1 << 18;

// The order of two of these shows in the result.
__global__ void step(int *data, int digit) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  data[i] = data[i] * 10 + digit;
}

void append(int *data, int digit, cudaStream_t stream) {
  step<<<count / 256, 256, 0, stream>>>(data, digit);
}

void linger(void *) {
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

int main() {
  cudaStream_t a, b, apart;
  cudaEvent_t start, stop;
  MUST(cudaStreamCreate(&a));
  MUST(cudaStreamCreate(&b));
  MUST(cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking));
  MUST(cudaEventCreate(&start));
  MUST(cudaEventCreate(&stop));

  int *data = zeros<int>(count);
  MUST(cudaEventRecord(start, a));
  MUST(cudaLaunchHostFunc(a, linger, nullptr));
  append(data, 1, a);
  append(data, 2, nullptr);
  append(data, 3, b);
  MUST(cudaEventRecord(stop, b));
  MUST(cudaStreamWaitEvent(apart, stop));
  append(data, 4, apart);
  // CHECK: order: ok
  expect("order", data, count, [](int) { return 1234; });

  float ms;
  MUST(cudaEventElapsedTime(&ms, start, stop));
  // CHECK: the pause was timed: 1
  printf("the pause was timed: %d\n", ms >= 19);

  int *pinned, *device;
  MUST(cudaMallocHost(&pinned, count * sizeof(int)));
  MUST(cudaMalloc(&device, count * sizeof(int)));
  MUST(cudaMemsetAsync(device, 0, count * sizeof(int), a));
  append(device, 7, a);
  MUST(cudaMemcpyAsync(pinned, device, count * sizeof(int),
                       cudaMemcpyDeviceToHost, a));
  MUST(cudaStreamAddCallback(
      a,
      [](cudaStream_t, cudaError_t, void *p) { static_cast<int *>(p)[0] += 1; },
      pinned, 0));
  MUST(cudaStreamSynchronize(a));
  // CHECK: copy and callback: 8 7
  printf("copy and callback: %d %d\n", pinned[0], pinned[count - 1]);

  std::atomic<bool> open{false};
  MUST(cudaLaunchHostFunc(
      b,
      [](void *flag) {
        while (!*static_cast<std::atomic<bool> *>(flag))
          std::this_thread::yield();
      },
      &open));
  MUST(cudaEventRecord(stop, b));
  // CHECK: cudaErrorNotReady cudaErrorNotReady
  printf("%s %s\n", cudaGetErrorName(cudaStreamQuery(b)),
         cudaGetErrorName(cudaEventQuery(stop)));
  open = true;
  MUST(cudaEventSynchronize(stop));
  MUST(cudaEventQuery(stop));

  cudaGraph_t graph;
  cudaGraphExec_t exec;
  MUST(cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal));
  append(data, 5, a);
  MUST(cudaEventRecord(start, a));
  MUST(cudaStreamWaitEvent(b, start));
  append(data, 6, b);
  MUST(cudaEventRecord(stop, b));
  MUST(cudaStreamWaitEvent(a, stop));
  MUST(cudaStreamEndCapture(a, &graph));
  MUST(cudaGraphInstantiate(&exec, graph, 0));
  MUST(cudaGraphLaunch(exec, b));
  MUST(cudaGraphLaunch(exec, b));
  MUST(cudaStreamDestroy(b));
  // CHECK: graph: ok
  expect("graph", data, count, [](int) { return 12345656; });
  MUST(cudaGraphExecDestroy(exec));
  MUST(cudaGraphDestroy(graph));
  MUST(cudaEventDestroy(start));
}
