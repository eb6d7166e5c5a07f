// The references that CUDA had until version 12.
// RUN: weft-nvcc %s -o %t && %t | FileCheck --match-full-lines %s
// RUN: weft-nvcc -rdc=true --check %s -o %t && %t | FileCheck --match-full-lines %s
// RUN: weft-nvcc -c -DOWN_NAMES %s -o %t.o

#ifdef OWN_NAMES
// Since then, the names are free.
class texture {};
texture surface;
#else
#include "Inputs/outcomes.h"

constexpr int count = 64;

texture<int> numbers;
static texture<unsigned char, 2, cudaReadModeNormalizedFloat> picture;
surface<void, 2> canvas;
texture<float> unused;

__device__ int fetch(texture<int> from, int i) { return tex1Dfetch(from, i); }
__global__ void copy(int *out, int first) {
  out[threadIdx.x] = fetch(numbers, first + threadIdx.x);
}
__global__ void paint() {
  surf2Dwrite((unsigned char)(threadIdx.x % 2 * 255), canvas, threadIdx.x, 0);
}
__global__ void look(float *out) {
  out[threadIdx.x] = tex2D(picture, threadIdx.x + 0.75f, 0);
}

int main() {
  int *plain = filled<int>(2 * count, [](int i) { return i; });
  int *negative = filled<int>(count, [](int i) { return -i; });
  int *a = filled<int>(count, [](int) { return 1; }), *b = zeros<int>(count);
  MUST(cudaBindTexture(nullptr, unused, plain));
  copy<<<1, count>>>(a, 0);
  expect("unbound", a, count, [](int) { return 0; });

  // Each launch keeps the binding that it was made with.
  cudaStream_t stream = makeStream();
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  MUST(cudaBindTexture(nullptr, numbers, plain));
  MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  copy<<<1, count, 0, stream>>>(a, 0);
  MUST(cudaStreamEndCapture(stream, &graph));
  MUST(cudaGraphInstantiate(&exec, graph, 0));
  MUST(cudaBindTexture(nullptr, numbers, negative, count * sizeof(int)));
  MUST(cudaLaunchHostFunc(
      stream,
      [](void *) { std::this_thread::sleep_for(std::chrono::milliseconds(20)); },
      nullptr));
  MUST(cudaGraphLaunch(exec, stream));
  copy<<<1, count, 0, makeStream()>>>(b, 0);
  MUST(cudaUnbindTexture(numbers));
  expect("first binding", a, count, [](int i) { return i; });
  expect("second binding", b, count, [](int i) { return -i; });

  size_t offset;
  show("misaligned", cudaBindTexture(nullptr, numbers, plain + 3));
  cudaGetLastError();
  MUST(cudaBindTexture(&offset, numbers, plain + 3, count * sizeof(int)));
  copy<<<1, count>>>(a, offset / sizeof(int));
  expect("offset", a, count, [](int i) { return i + 3; });

  cudaArray_t array;
  float *seen = zeros<float>(count);
  MUST(cudaMallocArray(&array, &picture.channelDesc, count + 1, 1,
                       cudaArraySurfaceLoadStore));
  MUST(cudaBindSurfaceToArray(canvas, array));
  MUST(cudaBindTextureToArray(picture, array));
  paint<<<1, count + 1>>>();
  look<<<1, count>>>(seen);
  expect("array", seen, count, [](int i) { return i % 2; });
  picture.filterMode = cudaFilterModeLinear;
  look<<<1, count>>>(seen);
  expect("changed after binding", seen, count,
         [](int i) { return i % 2 ? 0.75 : 0.25; });
}
#endif

// CHECK: unbound: ok
// CHECK-NEXT: first binding: ok
// CHECK-NEXT: second binding: ok
// CHECK-NEXT: misaligned: InvalidValue
// CHECK-NEXT: offset: ok
// CHECK-NEXT: array: ok
// CHECK-NEXT: changed after binding: ok
