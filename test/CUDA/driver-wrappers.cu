// Wrappers of the driver API, written as CCCL's are, compile until they are used.
// RUN: weft-nvcc %s -o %t && %t | FileCheck %s
// RUN: weft-nvcc -x c++ %s -o %t && %t | FileCheck %s
// RUN: not weft-nvcc -DUSE=lookUp -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=DRIVER
// RUN: not weft-nvcc -DUSE=lookUp -x c++ -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=DRIVER
// RUN: not weft-nvcc -DUSE=askRuntime -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=DRIVER
// RUN: not weft-nvcc -DUSE=countClusters -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=CLUSTERS
// RUN: not weft-nvcc -DCLUSTER -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=BARRIER
// CHECK: built
// BARRIER: error: {{.*}}barrier.cluster.wait
// DRIVER: error: {{.*}}Weft does not support the driver API
// CLUSTERS: error: {{.*}}Weft does not support clusters

// The folders that only wrap the driver get one message.
// RUN: mkdir -p %t.d/cuda/__launch && echo 'CUlaunchAttribute first, *second = third;' > %t.d/cuda/__launch/launch.h
// RUN: not weft-nvcc -include %t.d/cuda/__launch/launch.h -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FOLDER --implicit-check-not=error:
// FOLDER: launch.h:1:1: error: Weft does not support the driver API, which this part of CCCL needs

#include <cstdio>
extern "C" {
#include <cudaTypedefs.h>
}
#include <cuda_runtime.h>

decltype(cuGetProcAddress) *volatile getAddress;

inline CUresult lookUp() {
  decltype(::cuStreamSynchronize) *wait = nullptr;
  CUdriverProcAddressQueryResult found;
  getAddress("cuStreamSynchronize", &wait, CUDA_VERSION,
             CU_GET_PROC_ADDRESS_DEFAULT, &found);
  return found != CU_GET_PROC_ADDRESS_SUCCESS ? CUDA_ERROR_INVALID_VALUE
                                              : wait(CUstream());
}

inline cudaError_t askRuntime() {
  void *address;
  cudaDriverEntryPointQueryResult found;
  return cudaGetDriverEntryPoint("cuInit", &address, cudaEnableDefault, &found);
}

inline cudaError_t countClusters() {
  int count;
  return cudaOccupancyMaxActiveClusters(&count, nullptr, nullptr);
}

#ifdef CLUSTER
__global__ void meet() { __cluster_barrier_wait(); }
#endif

int main() {
#ifdef USE
  USE();
#endif
  puts("built");
}
