// Kernels get code for the block sizes that the host names, with -O or without.
// RUN: weft-nvcc -v -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not='blocks of'
// RUN: weft-nvcc -v -c -O2 %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not='blocks of'

// CHECK: tiles has blocks of 16x8x1{{$}}
__global__ void tiles() {}
// CHECK: capped may have blocks of 512x1x1{{$}}
__global__ void capped() {}
__global__ void unknown() {}

// CHECK: small has blocks of 32x1x1{{$}}
__global__ void small() {}
// CHECK: large has blocks of 64x1x1{{$}}
__global__ void large() {}

// CHECK: guessed may have blocks of 32x8x1{{$}}
__global__ void guessed() {}
// CHECK: passed may have blocks of {{4x16x1 or 16x4x1|16x4x1 or 4x16x1}}{{$}}
__global__ void passed() {}
// CHECK: pointed may have blocks of 96x1x1{{$}}
__global__ void pointed() {}
void (*pointer)() = pointed;

// A kernel that never asks for its size is written for its bounds.
// CHECK: bounded has blocks of 128x1x1{{$}}
__global__ __launch_bounds__(128) void bounded(int *p) { p[blockIdx.x * 128 + threadIdx.x] = 0; }
__global__ __launch_bounds__(128) void asks(int *p) { p[blockIdx.x * blockDim.x + threadIdx.x] = 0; }

void pass(int x, int y) { passed<<<1, dim3(x, y)>>>(); }

void choose(int threads) {
  dim3 block(threads);
  switch (threads) {
  case 32:
    return small<<<1, block>>>();
  case 64:
    return large<<<1, block>>>();
  }
}

void launch(int n, int *p) {
  dim3 block(16, 8);
  tiles<<<n, block>>>();
  capped<<<1, n < 512 ? n : 512>>>();
  unknown<<<1, n>>>();
  guessed<<<1, dim3(n > 99 ? 32 : 4, n > 9 ? 8 : 1)>>>();
  pass(4, 16);
  pass(16, 4);
  pointed<<<1, 96>>>();
  bounded<<<1, n>>>(p);
  asks<<<1, n>>>(p);
}
