// A library, built once for each DIGIT. Its kernel and its variable have the
// names of the other libraries' and the program's.
#include "parts.h"
#include <cassert>

__device__ int calls;
__global__ void append(int *number, int delay) {
  for (volatile int i = 0; i < delay; i = i + 1) {
  }
  assert(*number >= 0);
  *number = *number * 10 + DIGIT;
  ++calls;
}

static int countCalls() {
  int count = -1;
  cudaMemcpyFromSymbol(&count, calls, sizeof(count));
  return count;
}

static int *allocate() {
  int *number = nullptr;
  cudaMalloc(&number, sizeof(int));
  cudaMemset(number, 0, sizeof(int));
  return number;
}

static int appendDigit(int *number, void *stream, void *event) {
  append<<<1, 1, 0, cudaStream_t(stream)>>>(number, 200000);
  if (event)
    cudaEventRecord(cudaEvent_t(event), cudaStream_t(stream));
  return cudaGetLastError();
}

static int take(int *number) {
  int value;
  if (int error = cudaMemcpy(&value, number, 4, cudaMemcpyDeviceToHost))
    return -error;
  return cudaFree(number) ? -1 : value;
}

static void spoil(int *number) { cudaMemset(number, 0xff, sizeof(int)); }

static int atLoad = [] {
  int *number = allocate();
  appendDigit(number, nullptr, nullptr);
  return take(number);
}();

#define PASTE(a, b) a##b
#define NAME(digit) PASTE(part, digit)
extern "C" const Part NAME(DIGIT) = {&atLoad,     countCalls, allocate,
                                     appendDigit, take,       spoil};
