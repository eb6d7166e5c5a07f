// RUN: weft-nvcc --check %s -o %t
// RUN: %t 4 2>&1 | FileCheck %s --check-prefix=CLEAN --implicit-check-not=error:
// RUN: not %t 1 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: weft-nvcc -dc %s -o %t.o && weft-nvcc --check %t.o -o %t
// RUN: not %t 1 2>&1 | FileCheck %s --implicit-check-not=error:
// CLEAN: cudaSuccess

#include <cstdio>

__device__ float table[16];

struct Span {
  float *data;
};

__global__ void move(float *data, const float *shifted, Span span, int shift) {
  __shared__ float tile[16];
  // CHECK: alignment.cu:[[#@LINE+1]]:{{.*}} error: misaligned address: read of {{.*}} at byte 4 of buffer {{.*}}, which is not a multiple of 16
  float4 quad = *reinterpret_cast<float4 *>(data + shift);
  // CHECK: alignment.cu:[[#@LINE+1]]:{{.*}} error: misaligned address: write of {{.*}} of local variable 'tile'
  *reinterpret_cast<float4 *>(tile + shift) = quad;
  // CHECK: alignment.cu:[[#@LINE+1]]:{{.*}} error: misaligned address: read of 8 bytes at byte 4 of buffer {{.*}}, which is not a multiple of 8
  data[12] = *reinterpret_cast<const double *>(shifted);
  // CHECK: alignment.cu:[[#@LINE+1]]:{{.*}} error: misaligned address: write of {{.*}} of an allocation
  *reinterpret_cast<int2 *>(span.data) = make_int2(1, 2);

  struct __attribute__((packed)) Odd {
    char tag;
    int one, many[2];
  } *record = reinterpret_cast<Odd *>(data);
  record->many[shift % 2] = record->one;
  memcpy(&quad, tile + 1, sizeof(quad));

  // These are aligned, though the pointers that they start from need not be.
  reinterpret_cast<float3 *>(data + shift)[0] = make_float3(1, 2, 3);
  reinterpret_cast<float4 *>(span.data + 4 - shift)[1] = quad;
}

int main(int, char **argv) {
  int shift = atoi(argv[1]);
  float *data, *variable;
  cudaMalloc(&data, 16 * sizeof(float));
  cudaGetSymbolAddress((void **)&variable, table);
  move<<<1, 1>>>(data, data + shift, Span{variable + shift}, shift);
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
