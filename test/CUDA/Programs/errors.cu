// RUN: %execute
#include "../Inputs/expect.h"

__global__ void touch(int *out) {
  extern __shared__ int cells[];
  __shared__ int fixed[16];
  cells[20000] = fixed[threadIdx.x] = 5;
  __syncthreads();
  *out = cells[20000] + fixed[15 - threadIdx.x];
}

void show(const char *what, cudaError_t error) {
  printf("%s: %s\n", what, cudaGetErrorName(error));
}

int main() {
  int devices, warp, *out = zeros<int>(1);
  cudaDeviceProp p;
  MUST(cudaGetDeviceCount(&devices));
  MUST(cudaSetDevice(0));
  MUST(cudaGetDeviceProperties(&p, 0));
  MUST(cudaDeviceGetAttribute(&warp, cudaDevAttrWarpSize, 0));
  // CHECK: 32 1024 64 65535 49152 1
  printf("%d %d %d %d %zu %d\n", warp, p.maxThreadsPerBlock, p.maxThreadsDim[2],
         p.maxGridSize[1], p.sharedMemPerBlock,
         p.name[0] && p.multiProcessorCount > 0 && p.totalGlobalMem > 0);

  // CHECK-NEXT: device: cudaErrorInvalidDevice
  show("device", cudaSetDevice(devices));
  // CHECK-NEXT: peek: cudaErrorInvalidDevice
  show("peek", cudaPeekAtLastError());
  // CHECK-NEXT: last: cudaErrorInvalidDevice
  show("last", cudaGetLastError());
  // CHECK-NEXT: again: cudaSuccess
  show("again", cudaGetLastError());

  // CUDA 12 and 13 give these launches different codes.
  touch<<<1, 2048>>>(out);
  bool large = cudaGetLastError();
  touch<<<0, 16>>>(out);
  bool empty = cudaGetLastError();
  touch<<<1, 16, 100000>>>(out);
  bool shared = cudaGetLastError();
  // CHECK-NEXT: refused: 1 1 1
  printf("refused: %d %d %d\n", large, empty, shared);

  cudaFuncAttributes attributes;
  MUST(cudaFuncSetAttribute(touch, cudaFuncAttributeMaxDynamicSharedMemorySize,
                            100000));
  MUST(cudaFuncGetAttributes(&attributes, touch));
  touch<<<1, 16, 100000>>>(out);
  // CHECK-NEXT: large shared memory: ok
  expect("large shared memory", out, 1, [](int) { return 10; });
  // CHECK-NEXT: static shared memory: 1
  printf("static shared memory: %d\n", attributes.sharedSizeBytes >= 64);

  char *memory, host[64];
  // CHECK-NEXT: huge: cudaErrorMemoryAllocation
  show("huge", cudaMalloc(&memory, size_t(1) << 50));
  MUST(cudaMalloc(&memory, 32));
  // CHECK-NEXT: overrun: cudaErrorInvalidValue
  show("overrun", cudaMemcpy(host, memory, 64, cudaMemcpyDeviceToHost));
  // CHECK-NEXT: pitch: cudaErrorInvalidPitchValue
  show("pitch", cudaMemcpy2D(host, 4, memory, 8, 8, 2, cudaMemcpyDeviceToHost));
  MUST(cudaFree(memory));
  // CHECK-NEXT: second free: cudaErrorInvalidValue
  show("second free", cudaFree(memory));

  cudaEvent_t never;
  float ms;
  MUST(cudaEventCreate(&never));
  // CHECK-NEXT: unrecorded: cudaErrorInvalidResourceHandle
  show("unrecorded", cudaEventElapsedTime(&ms, never, never));
  // CHECK-NEXT: out of memory
  puts(cudaGetErrorString(cudaErrorMemoryAllocation));
  MUST(cudaDeviceReset());
}
