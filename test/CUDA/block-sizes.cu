// Kernels get code for the block sizes that the host names, with -O or without.
// RUN: weft-nvcc -c %s -o %t.o && llvm-nm %t.o | grep ' weft_kernel_' | FileCheck %s --implicit-check-not=weft_kernel
// RUN: weft-nvcc -c -O2 %s -o %t.o && llvm-nm %t.o | grep ' weft_kernel_' | FileCheck %s --implicit-check-not=weft_kernel

// CHECK-DAG: weft_kernel_tiles{{$}}
// CHECK-DAG: weft_kernel_tiles.16x8x1
__global__ void tiles() {}
// CHECK-DAG: weft_kernel_capped{{$}}
// CHECK-DAG: weft_kernel_capped.512x1x1
__global__ void capped() {}
// CHECK-DAG: weft_kernel_unknown{{$}}
__global__ void unknown() {}

// CHECK-DAG: weft_kernel_small{{$}}
// CHECK-DAG: weft_kernel_small.32x1x1
__global__ void small() {}
// CHECK-DAG: weft_kernel_large{{$}}
// CHECK-DAG: weft_kernel_large.64x1x1
__global__ void large() {}

// CHECK-DAG: weft_kernel_guessed{{$}}
// CHECK-DAG: weft_kernel_guessed.32x8x1
__global__ void guessed() {}
// CHECK-DAG: weft_kernel_passed{{$}}
// CHECK-DAG: weft_kernel_passed.4x16x1
// CHECK-DAG: weft_kernel_passed.16x4x1
__global__ void passed() {}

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

void launch(int n) {
  dim3 block(16, 8);
  tiles<<<n, block>>>();
  capped<<<1, n < 512 ? n : 512>>>();
  unknown<<<1, n>>>();
  guessed<<<1, dim3(n > 99 ? 32 : 4, n > 9 ? 8 : 1)>>>();
  pass(4, 16);
  pass(16, 4);
}
