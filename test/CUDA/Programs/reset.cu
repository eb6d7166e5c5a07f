// cudaDeviceReset puts everything back but memory from cudaMallocAsync.
// RUN: %execute
// RUN: weft-nvcc -rdc=true %s -o %t && %t | FileCheck --match-full-lines %s
#include "../Inputs/outcomes.h"

__device__ int seeded = 3, cleared[1 << 16];
__device__ int *aimed = &seeded;
__constant__ int table[2] = {4, 5};
static __device__ int unnamed = 6;
__managed__ int shared = 7;

__global__ void readAndChange(int *out) {
  static int calls = 8;
  out[0] = (*aimed)++;
  out[1] = cleared[40000]++;
  out[2] = table[1];
  out[3] = unnamed++;
  out[4] = calls++;
  aimed = &unnamed;
}

void look(const char *when) {
  int *out = zeros<int>(5), nine = 9;
  readAndChange<<<1, 1>>>(out);
  MUST(cudaMemcpyToSymbol(table, &nine, 4, 4));
  cudaFuncAttributes attributes;
  size_t heap;
  MUST(cudaDeviceSynchronize());
  MUST(cudaFuncGetAttributes(&attributes, readAndChange));
  MUST(cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize));
  printf("%s: %d %d %d %d %d, %d %zu\n", when, out[0], out[1], out[2], out[3],
         out[4], attributes.maxDynamicSharedSizeBytes, heap >> 20);
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  MUST(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
  MUST(cudaFuncSetAttribute(
      readAndChange, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000));
  look("first");
  look("second");
  cudaPointerAttributes pointer;
  MUST(cudaPointerGetAttributes(&pointer, &shared));
  printf("managed: %d %d\n", pointer.type == cudaMemoryTypeManaged, shared++);

  int *plain, *pooled, value = 11;
  MUST(cudaMalloc(&plain, 4));
  MUST(cudaMallocAsync(&pooled, 4, nullptr));
  MUST(cudaMemcpy(pooled, &value, 4, cudaMemcpyHostToDevice));
  MUST(cudaDeviceReset());
  MUST(cudaPointerGetAttributes(&pointer, plain));
  printf("plain is gone: %d\n", pointer.type == cudaMemoryTypeUnregistered);
  look("reset");
  value = 0;
  MUST(cudaMemcpy(&value, pooled, 4, cudaMemcpyDeviceToHost));
  printf("pooled: %d\n", value);
  show("free", cudaFree(pooled));
  MUST(cudaMemcpyFromSymbol(&value, shared, 4));
  printf("managed: %d\n", value);
}

// CHECK: first: 3 0 5 6 8, 60000 16
// CHECK-NEXT: second: 7 1 9 8 9, 60000 16
// CHECK-NEXT: managed: 1 7
// CHECK-NEXT: plain is gone: 1
// CHECK-NEXT: reset: 3 0 5 6 8, 60000 8
// CHECK-NEXT: pooled: 11
// CHECK-NEXT: free: Success
// CHECK-NEXT: managed: 8
