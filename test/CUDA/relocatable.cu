// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: weft-nvcc -dc %s %S/Inputs/library.cu
// RUN: weft-nvcc -lib library.o -o libdevice.a
// RUN: weft-nvcc relocatable.o -L. -ldevice -run | FileCheck %s
// RUN: weft-nvcc -dlink relocatable.o library.o -o linked.o
// RUN: weft-nvcc relocatable.o library.o linked.o -o twice && ./twice | FileCheck %s

extern __device__ int calls;
__device__ int position();
static __constant__ int bias;

static __global__ void fill(int *out) { out[threadIdx.x] = position() + bias; }

int main() {
  int *out, count = 20;
  cudaMallocManaged(&out, 8 * sizeof(int));
  cudaMemcpyToSymbol(bias, &count, sizeof count);
  fill<<<1, 8>>>(out);
  cudaMemcpyFromSymbol(&count, calls, sizeof count);
  // CHECK: 28 108
  printf("%d %d\n", out[7], count);
}
