// Where a warp takes four registers, long code beside a warp operation becomes a region of its own.
// RUN: clang -S -emit-llvm --cuda-device-only --cuda-gpu-arch=sm_90 --cuda-feature=+ptx80 -nocudainc -nocudalib --cuda-path=%S -w \
// RUN:   -I%root/include/weft/cuda -include cuda_runtime.h -O2 -Xclang -disable-llvm-passes %s -o - \
// RUN:   | %weft-opt -passes='%specialize<local=128>,weft-simplify' -o %t.bc
// RUN: %weft-opt -S -passes='weft-independent-items,weft-confine-lock-step<cpu=x86-64-v3>' %t.bc | FileCheck %s --implicit-check-not='call void @weft.barrier'
// RUN: %weft-opt -S -passes='weft-independent-items,weft-confine-lock-step<cpu=x86-64-v4>' %t.bc | not grep 'call void @weft.barrier'

__device__ int sum(const int *in) {
  int total = 0;
#pragma unroll
  for (int i = 0; i < 16; ++i)
    total += in[i * 128 + threadIdx.x];
  return total;
}

extern "C" {

// CHECK-LABEL: define {{.*}} @long_before(
// CHECK:      call void @weft.barrier
// CHECK-NEXT: call {{.*}} @weft.shuffle
__global__ void long_before(int *out, const int *in) { out[threadIdx.x] = __shfl_sync(~0u, sum(in), 3); }

// CHECK-LABEL: define {{.*}} @short_before(
__global__ void short_before(int *out, const int *in) { out[threadIdx.x] = __shfl_sync(~0u, in[threadIdx.x], 3); }

// The other warps would never come to a barrier.
// CHECK-LABEL: define {{.*}} @one_warp(
__global__ void one_warp(int *out, const int *in) {
  if (threadIdx.x < 32)
    out[threadIdx.x] = __shfl_sync(~0u, sum(in), 3);
}

// The first warp waits for a store that the second makes after its shuffle.
// CHECK-LABEL: define {{.*}} @after_wait(
__global__ void after_wait(volatile int *flags, const int *in) {
  while (__any_sync(~0u, flags[blockIdx.x] < int(threadIdx.x < 32))) {
  }
  atomicExch((int *)flags + blockIdx.x, __shfl_sync(~0u, sum(in), 3));
}
}
