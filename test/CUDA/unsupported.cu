// RUN: not weft-nvcc -c -DTEXTURE %s -o %t.o 2>&1 | FileCheck %s --check-prefix=TEXTURE
// RUN: not weft-nvcc -c -DNESTED %s -o %t.o 2>&1 | FileCheck %s --check-prefix=NESTED
// RUN: not weft-nvcc -rdc=true -DNESTED %s -o %t 2>&1 | FileCheck %s --check-prefix=LINKED
// RUN: not weft-nvcc -c -DLATE %s -o %t.o 2>&1 | FileCheck %s --check-prefix=LATE
// RUN: not weft-nvcc -c -DTWISTER %s -o %t.o 2>&1 | FileCheck %s --check-prefix=TWISTER

#ifdef TWISTER
#include <curand.h>
// TWISTER: unsupported.cu:[[#@LINE+1]]:{{.*}} Weft does not support MTGP32
curandRngType_t type = CURAND_RNG_PSEUDO_MTGP32;
#endif

#ifdef TEXTURE
__global__ void sample(float *out, cudaTextureObject_t image) {
  // TEXTURE: unsupported.cu:[[#@LINE+1]]:{{.*}} Weft does not support choosing a texture's level by gradients
  *out = tex1DGrad<float>(image, 0, 1, 1);
}
#endif

#ifdef NESTED
__global__ void child() {}
// LINKED: error: Weft does not support dynamic parallelism
// NESTED: unsupported.cu:[[#@LINE+1]]:{{.*}} Weft does not support dynamic parallelism
__global__ void parent() { child<<<1, 1>>>(); }
#endif

#ifdef LATE
__device__ int elsewhere(int);
__global__ void late(unsigned *out, double x) {
  // LATE-DAG: unsupported.cu:[[#@LINE+1]]:{{.*}} undefined function 'elsewhere(int)'
  out[1] = elsewhere(1);
  // LATE-DAG: unsupported.cu:[[#@LINE+1]]:{{.*}} the math function 'fma_rz' is not supported
  out[2] = __fma_rz(x, x, x);
}
#endif
