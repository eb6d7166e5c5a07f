// RUN: weft-nvcc --check %s -o %t
// RUN: not %t 2>&1 | FileCheck %s --implicit-check-not=error:

#include <cstdio>

struct Span {
  float *data;
  __device__ float &operator[](int i) { return data[i]; }
};

// Returned threads count as arrived, and volatile accesses order a warp's.
__global__ void sum(float *out, int n) {
  __shared__ float partial[64];
  int i = threadIdx.x;
  partial[i] = i;
  if (i >= n)
    return;
  __syncthreads();
  volatile float *shared = partial;
  for (int distance = 16; distance > 0; distance /= 2)
    if (i < distance)
      shared[i] += shared[i + distance];
  if (i == 0)
    *out = shared[0];
}

__global__ void overflow(Span out) {
  extern __shared__ int dynamic[];
  // CHECK: sum: no error
  // CHECK: cuda.cu:[[#@LINE+1]]:{{.*}} error: {{.*}} byte 100 of local variable 'dynamic', which has 100 bytes
  dynamic[threadIdx.x] = 1;
  // CHECK: cuda.cu:[[#@LINE+1]]:{{.*}} error: {{.*}} byte 116 of an allocation, which has 116 bytes
  out[threadIdx.x] = 1;
  // CHECK: overflow: an illegal memory access
}

int main() {
  float *out;
  cudaMalloc(&out, 29 * sizeof *out);
  sum<<<1, 64>>>(out, 40);
  fprintf(stderr, "sum: %s\n", cudaGetErrorString(cudaDeviceSynchronize()));
  overflow<<<1, 32, 100>>>(Span{out});
  fprintf(stderr, "overflow: %s\n", cudaGetErrorString(cudaDeviceSynchronize()));
}
