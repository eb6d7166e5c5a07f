// RUN: %execute
// RUN: weft-nvcc --default-stream per-thread -DOWN=0 %s -o %t
// RUN: %t | FileCheck --match-full-lines %s
// RUN: weft-nvcc -DCUDA_API_PER_THREAD_DEFAULT_STREAM -DOWN=0 %s -o %t
// RUN: %t | FileCheck --match-full-lines %s
#include "../Inputs/outcomes.h"

#ifndef OWN
#define OWN cudaStreamPerThread
#endif

__global__ void append(int *number, int digit) {
  *number = *number * 10 + digit;
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  int *number, *apart;
  MUST(cudaMallocHost(&number, 4));
  MUST(cudaMalloc(&apart, 4));
  *number = 0;
  load(append);
  cudaStream_t other = makeStream();

  Gate own(OWN);
  append<<<1, 1, 0, OWN>>>(number, 1);
  std::thread([&] {
    int value = 0;
    MUST(cudaMemsetAsync(apart, 0, 4, OWN));
    append<<<1, 1, 0, OWN>>>(apart, 9);
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
    MUST(cudaMemcpy(&value, apart, 4, cudaMemcpyDeviceToHost));
#else
    MUST(cudaMemcpyAsync(&value, apart, 4, cudaMemcpyDeviceToHost, OWN));
    MUST(cudaStreamSynchronize(OWN));
#endif
    printf("another thread is not held up: %d\n", value);
  }).join();
  append<<<1, 1, 0, other>>>(apart, 9);
  show("nor another stream", cudaStreamSynchronize(other));
  show("own", cudaStreamQuery(OWN));
  append<<<1, 1, 0, cudaStreamLegacy>>>(number, 2);
  std::thread([&] { append<<<1, 1, 0, OWN>>>(number, 3); }).join();
  own.open = true;
  expect("the legacy stream orders both", number, 1, [](int) { return 123; });

  cudaGraph_t graph;
  cudaGraphExec_t exec;
  MUST(cudaStreamBeginCapture(OWN, cudaStreamCaptureModeGlobal));
  append<<<1, 1, 0, OWN>>>(number, 4);
  MUST(cudaStreamEndCapture(OWN, &graph));
  MUST(cudaGraphInstantiate(&exec, graph, 0));
  MUST(cudaGraphLaunch(exec, OWN));
  MUST(cudaGraphLaunch(exec, OWN));
  expect("captured", number, 1, [](int) { return 12344; });
}

// CHECK: another thread is not held up: 9
// CHECK-NEXT: nor another stream: Success
// CHECK-NEXT: own: NotReady
// CHECK-NEXT: the legacy stream orders both: ok
// CHECK-NEXT: captured: ok
