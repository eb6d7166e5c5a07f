// What the test programs share. They also build with NVIDIA's nvcc.

#ifndef WEFT_TEST_CUDA_EXPECT_H
#define WEFT_TEST_CUDA_EXPECT_H

#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

#define MUST(call)                                                             \
  do {                                                                         \
    if (cudaError_t error = (call)) {                                          \
      printf("line %d: %s\n", __LINE__, cudaGetErrorName(error));              \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)

/// Managed memory, with element i set to `make(i)`.
template <class T, class Make> T *filled(int count, Make make) {
  T *data = nullptr;
  MUST(cudaMallocManaged(&data, count * sizeof(T)));
  for (int i = 0; i < count; ++i)
    data[i] = make(i);
  return data;
}

template <class T> T *zeros(int count) {
  return filled<T>(count, [](int) { return T(); });
}

/// Waits, and prints whether each element is what the host computes.
template <class T, class Model>
void expect(const char *name, const T *data, int count, Model model) {
  MUST(cudaGetLastError());
  MUST(cudaDeviceSynchronize());
  for (int i = 0; i < count; ++i)
    if (data[i] != T(model(i))) {
      printf("%s: element %d is %.17g, not %.17g\n", name, i, double(data[i]),
             double(T(model(i))));
      return;
    }
  printf("%s: ok\n", name);
}

#endif
