// What the tests of the API's errors and order share.

#ifndef WEFT_TEST_CUDA_OUTCOMES_H
#define WEFT_TEST_CUDA_OUTCOMES_H

#include "expect.h"
#include <atomic>
#include <cstring>
#include <thread>

/// The error's name, less its prefix.
inline const char *nameOf(cudaError_t error) {
  return cudaGetErrorName(error) + strlen(error ? "cudaError" : "cuda");
}

inline void show(const char *what, cudaError_t error) {
  printf("%s: %s\n", what, nameOf(error));
}

inline cudaStream_t makeStream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream;
  MUST(cudaStreamCreateWithFlags(&stream, flags));
  return stream;
}

inline cudaEvent_t makeEvent() {
  cudaEvent_t event;
  MUST(cudaEventCreate(&event));
  return event;
}

/// Holds up a stream until it is opened.
struct Gate {
  explicit Gate(cudaStream_t stream) {
    MUST(cudaLaunchHostFunc(
        stream,
        [](void *gate) {
          while (!static_cast<Gate *>(gate)->open)
            std::this_thread::yield();
        },
        this));
  }
  std::atomic<bool> open{false};
};

/// A GPU loads a kernel at its first use, and may then wait for all streams.
template <class... Kernels> void load(Kernels... kernels) {
  cudaFuncAttributes attributes;
  for (const void *kernel : {(const void *)kernels...})
    MUST(cudaFuncGetAttributes(&attributes, kernel));
}

#endif
