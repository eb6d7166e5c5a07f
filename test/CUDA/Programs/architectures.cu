// Kernels are those that a GPU of compute capability 9.0 would pick.
// DEFINE: %{try} = weft-nvcc %s -o %t
// RUN: %{try} && %t > %t.out
// RUN: %{try} -arch=native && %t >> %t.out
// RUN: %{try} -arch=sm_75 --gpu-architecture compute_86 && %t >> %t.out
// RUN: %{try} -arch=all-major -rdc=true && %t >> %t.out
// RUN: %{try} -arch=sm_90a && %t >> %t.out
// RUN: %{try} -gencode arch=compute_100,code=sm_100 -gencode arch=compute_75,code=compute_75 \
// RUN:   '-gencode=arch=compute_80,code=[sm_80,compute_80]' -gencode code=sm_89,arch=compute_89 && %t >> %t.out
// RUN: %{try} -arch=compute_80 -code=sm_80,sm_90 -gencode arch=compute_89,code=compute_89 && %t >> %t.out
// RUN: env NVCC_APPEND_FLAGS=-arch=sm_100 %{try} -arch=sm_80 && %t >> %t.out
// RUN: FileCheck --match-full-lines %s < %t.out
#include "../Inputs/outcomes.h"

__global__ void report(int *out) {
#ifdef __CUDA_ARCH__
  int list[] = {__CUDA_ARCH_LIST__};
  out[0] = __CUDA_ARCH__;
  out[1] = sizeof(list) / sizeof(int);
#endif
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  out[2] = 1;
#endif
}

int main() {
  int *out = zeros<int>(3);
  for (int arch : {__CUDA_ARCH_LIST__})
    printf("%d ", arch);
  report<<<1, 1>>>(out);
  if (cudaError_t error = cudaGetLastError())
    return show("fails", error), 0;
  cudaFuncAttributes attributes;
  MUST(cudaFuncGetAttributes(&attributes, report));
  MUST(cudaDeviceSynchronize());
  printf("runs %d of %d, PTX %d, binary %d, specific %d\n", out[0], out[1],
         attributes.ptxVersion, attributes.binaryVersion, out[2]);
}

// CHECK: 750 runs 750 of 1, PTX 75, binary 90, specific 0
// CHECK-NEXT: 900 runs 900 of 1, PTX 90, binary 90, specific 0
// CHECK-NEXT: 860 runs 860 of 1, PTX 86, binary 90, specific 0
// CHECK-NEXT: 750 800 900 1000 1100 1200 runs 900 of 6, PTX 90, binary 90, specific 0
// CHECK-NEXT: 900 runs 900 of 1, PTX 90, binary 90, specific 1
// CHECK-NEXT: 750 800 890 1000 runs 800 of 4, PTX 80, binary 90, specific 0
// CHECK-NEXT: 800 890 runs 800 of 2, PTX 80, binary 90, specific 0
// CHECK-NEXT: 1000 fails: NoKernelImageForDevice
