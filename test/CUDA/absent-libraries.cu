// A header of something that Weft lacks may be included. A use says what it is.
// RUN: weft-nvcc -c %s -o %t.o
// RUN: not weft-nvcc -c -DUSE %s -o %t.o 2>&1 | FileCheck %s
// RUN: not weft-nvcc -x c -c -DUSE %s -o %t.o 2>&1 | FileCheck %s --check-prefix=C

#include <cublasLt.h>
#include <cuda.h>
#include <cuda_gl_interop.h>
#include <cudnn.h>
#include <cufft.h>
#include <cusolverDn.h>
#include <cusparse_v2.h>
#include <mma.h>
#include <nccl.h>
#include <nvrtc.h>

#ifdef USE
void use(void) {
  // CHECK: absent-libraries.cu:[[#@LINE+2]]:{{.*}} Weft does not support the driver API
  // C: Weft does not support the driver API
  cuInit(0);
  // CHECK: absent-libraries.cu:[[#@LINE+1]]:{{.*}} Weft does not support NVRTC
  nvrtcProgram program;
  // CHECK: absent-libraries.cu:[[#@LINE+2]]:{{.*}} Weft does not support cuFFT
  // C: Weft does not support cuFFT
  cufftHandle plan;
}

#ifdef __CUDACC__
using namespace nvcuda;
__global__ void multiply() {
  // CHECK: absent-libraries.cu:[[#@LINE+1]]:{{.*}} Weft does not support tensor cores
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
}
#endif
#endif
