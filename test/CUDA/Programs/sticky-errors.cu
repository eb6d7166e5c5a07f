// A trap or a failed assertion ends its kernel and all later work.
// RUN: weft-nvcc %s -o %t
// RUN: %t trap | FileCheck %s --match-full-lines -DERROR=LaunchFailure
// RUN: %t virtual | FileCheck %s --match-full-lines -DERROR=LaunchFailure
// RUN: %t waiters | FileCheck %s --match-full-lines -DERROR=LaunchFailure
// RUN: %t barrier | FileCheck %s --match-full-lines -DERROR=Assert
// RUN: %t recursion | FileCheck %s --match-full-lines -DERROR=Assert
// RUN: %t call | FileCheck %s --match-full-lines -DERROR=Assert
#include "../Inputs/outcomes.h"
#include <cassert>

__global__ void inTrap(int *n) {
  if (threadIdx.x == *n)
    __trap();
}

struct Shape {
  __device__ virtual int corners(int) { return 0; }
};
struct Broken : Shape {
  __device__ int corners(int n) override {
    if (n == 5)
      __trap();
    return n;
  }
};
__global__ void inVirtual(int *n) {
  Shape plain;
  Broken broken;
  Shape *volatile shape = threadIdx.x == *n ? &broken : &plain;
  n[1 + threadIdx.x] = shape->corners(*n);
}

// All the other threads wait for the one that traps.
__global__ void inWaiters(int *n) {
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == *n)
    __trap();
  while (atomicAdd(n + 1, 0) == 0) {
  }
}

// Threads that went on would follow a pointer that was never set.
__global__ void inBarrier(int *n) {
  __shared__ int *volatile target;
  target = nullptr;
  __syncthreads();
  if (threadIdx.x == 0) {
    assert(*n != 5);
    target = n + 1;
  }
  __syncthreads();
  *target = 1;
}

__device__ int leaves(int depth) {
  assert(depth != 2);
  return depth ? leaves(depth - 1) + leaves(depth / 2) : 1;
}
__global__ void inRecursion(int *n) { n[1 + threadIdx.x] = leaves(*n); }

__device__ __attribute__((noinline)) void insist(bool truth) { assert(truth); }
__global__ void inCall(int *n) { insist(threadIdx.x != *n); }

__global__ void set(int *out) { *out = 1; }
__device__ int variable;

int main(int, char **argv) {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  void (*failing)(int *) = nullptr;
  const char *names[] = {"trap",    "virtual",   "waiters",
                         "barrier", "recursion", "call"};
  void (*kernels[])(int *) = {inTrap,    inVirtual,   inWaiters,
                              inBarrier, inRecursion, inCall};
  for (int i = 0; i < 6; ++i)
    if (!strcmp(argv[1], names[i]))
      failing = kernels[i];
  load(failing, set);

  int *n, *ran, five = 5;
  MUST(cudaMalloc(&n, 100 * sizeof(int)));
  MUST(cudaMemset(n, 0, 100 * sizeof(int)));
  MUST(cudaMemcpy(n, &five, 4, cudaMemcpyHostToDevice));
  MUST(cudaMallocHost(&ran, 4 * sizeof(int)));
  memset(ran, 0, 4 * sizeof(int));
  cudaStream_t stream = makeStream(), later = makeStream();
  cudaEvent_t failed = makeEvent(), unused = makeEvent();
  static std::atomic<cudaError_t> heard;

  Gate gate(stream);
  failing<<<3, 64, 0, stream>>>(n);
  MUST(cudaEventRecord(failed, stream));
  MUST(cudaStreamWaitEvent(later, failed));
  set<<<1, 1, 0, later>>>(ran);
  MUST(cudaMemcpyAsync(ran + 1, n, 4, cudaMemcpyDeviceToHost, stream));
  MUST(cudaMemsetAsync(ran + 2, 1, 4, stream));
  MUST(cudaLaunchHostFunc(stream, [](void *p) { *(int *)p = 1; }, ran + 3));
  MUST(cudaStreamAddCallback(
      stream, [](cudaStream_t, cudaError_t e, void *) { heard = e; }, 0, 0));
  gate.open = true;

  show("wait", cudaDeviceSynchronize());
  printf("ran: %d %d %d %d\n", ran[0], ran[1], ran[2], ran[3]);
  while (!heard)
    std::this_thread::yield();
  show("callback", heard);
  show("last", cudaGetLastError());
  show("last again", cudaGetLastError());
  show("peek", cudaPeekAtLastError());
  set<<<1, 1>>>(ran);
  show("launch", cudaGetLastError());

  void *p;
  int number;
  size_t size;
  cudaDeviceProp properties;
  cudaFuncAttributes attributes;
  cudaPointerAttributes pointer;
  show("malloc", cudaMalloc(&p, 4));
  show("pinned", cudaMallocHost(&p, 4));
  show("free", cudaFree(n));
  show("copy", cudaMemcpy(&five, n, 4, cudaMemcpyDeviceToHost));
  show("symbol", cudaMemcpyToSymbol(variable, &five, 4));
  show("set", cudaMemsetAsync(n, 0, 4, stream));
  show("query", cudaStreamQuery(stream));
  show("record", cudaEventRecord(unused, stream));
  show("event", cudaEventQuery(unused));
  show("new event", cudaEventCreate(&unused));
  show("new stream", cudaStreamCreate(&later));
  show("destroy", cudaStreamDestroy(stream));
  show("memory", cudaMemGetInfo(&size, &size));
  show("kernel", cudaFuncGetAttributes(&attributes, set));
  show("pointer", cudaPointerGetAttributes(&pointer, n));
  show("limit", cudaDeviceGetLimit(&size, cudaLimitStackSize));
  std::thread([&] { show("thread", cudaMalloc(&p, 4)); }).join();
  show("count", cudaGetDeviceCount(&number));
  show("device", cudaGetDevice(&number));
  show("choice", cudaSetDevice(0));
  show("properties", cudaGetDeviceProperties(&properties, 0));
  show("attribute", cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 0));
  show("reset", cudaDeviceReset());
}

// CHECK: wait: [[ERROR]]
// CHECK-NEXT: ran: 0 0 0 0
// CHECK-NEXT: callback: [[ERROR]]
// CHECK-NEXT: last: [[ERROR]]
// CHECK-NEXT: last again: Success
// CHECK-NEXT: peek: Success
// CHECK-NEXT: launch: [[ERROR]]
// CHECK-NEXT: malloc: [[ERROR]]
// CHECK-NEXT: pinned: [[ERROR]]
// CHECK-NEXT: free: [[ERROR]]
// CHECK-NEXT: copy: [[ERROR]]
// CHECK-NEXT: symbol: [[ERROR]]
// CHECK-NEXT: set: [[ERROR]]
// CHECK-NEXT: query: [[ERROR]]
// CHECK-NEXT: record: [[ERROR]]
// CHECK-NEXT: event: [[ERROR]]
// CHECK-NEXT: new event: [[ERROR]]
// CHECK-NEXT: new stream: [[ERROR]]
// CHECK-NEXT: destroy: [[ERROR]]
// CHECK-NEXT: memory: [[ERROR]]
// CHECK-NEXT: kernel: [[ERROR]]
// CHECK-NEXT: pointer: Success
// CHECK-NEXT: limit: [[ERROR]]
// CHECK-NEXT: thread: [[ERROR]]
// CHECK-NEXT: count: Success
// CHECK-NEXT: device: Success
// CHECK-NEXT: choice: Success
// CHECK-NEXT: properties: Success
// CHECK-NEXT: attribute: Success
// CHECK-NEXT: reset: Success
