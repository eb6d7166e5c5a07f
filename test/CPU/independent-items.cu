// Only a kernel whose threads may part gets a state machine to go on in.
// RUN: clang -S -emit-llvm --cuda-device-only --cuda-gpu-arch=sm_90 --cuda-feature=+ptx80 -nocudainc -nocudalib --cuda-path=%S -w \
// RUN:   -I%root/include/weft/cuda -include cuda_runtime.h -O2 -Xclang -disable-llvm-passes -fno-discard-value-names %s -o - \
// RUN:   | %weft-opt -S -passes='%specialize<local=128>,weft-simplify,weft-protect-broadcasts,weft-independent-items' \
// RUN:   | FileCheck %s --implicit-check-not=gather: --implicit-check-not='"members"'

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

__device__ float sumOfWarp(float value) {
  for (int by = 16; by; by /= 2)
    value += __shfl_down_sync(~0u, value, by);
  return value;
}

extern "C" {

// CHECK-LABEL: define {{.*}} @sum_of_block(
__global__ void sum_of_block(float *out, const float *in, int n) {
  __shared__ float partial[32];
  float sum = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    sum += in[i];
  sum = sumOfWarp(sum);
  if (threadIdx.x % 32 == 0)
    partial[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x < 32)
    sum = sumOfWarp(threadIdx.x < blockDim.x / 32 ? partial[threadIdx.x] : 0);
  if (threadIdx.x == 0)
    atomicAdd(out, sum);
}

// CHECK-LABEL: define {{.*}} @row_for_each_warp(
__global__ void row_for_each_warp(float *out, const float *in, int rows) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  for (int row = id / 32; row < rows; row += gridDim.x * blockDim.x / 32)
    if (in[row * 32] > 0)
      out[row] = sumOfWarp(in[row * 32 + id % 32]);
}

// CHECK-LABEL: define {{.*}} @tiles(
__global__ void tiles(int *out, int n) {
  auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    out[i] = cg::reduce(tile, out[i], cg::plus<int>());
}

// CHECK-LABEL: define {{.*}} @append(
__global__ void append(int *out, int *count, const int *in, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    if (in[i]) {
      cg::coalesced_group here = cg::coalesced_threads();
      int first;
      if (here.thread_rank() == 0)
        first = atomicAdd(count, here.size());
      out[here.shfl(first, 0) + here.thread_rank()] = i;
    }
}

// CHECK-LABEL: define {{.*}} @guarded_barrier(
__global__ void guarded_barrier(int *out, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    out[i] = i;
    __syncthreads();
  }
}

// The lock is in a region of its own, where threads take turns.
// CHECK-LABEL: define {{.*}} @lock_after_barrier(
__global__ void lock_after_barrier(int *lock, float *out) {
  float sum = sumOfWarp(out[threadIdx.x]);
  __syncthreads();
  while (atomicCAS(lock, 0, 1))
    ;
  *out += sum;
  atomicExch(lock, 0);
}

// CHECK-LABEL: define {{.*}} @shuffles_apart(
// CHECK: gather:
__global__ void shuffles_apart(float *out, const int *in) {
  if (in[threadIdx.x])
    out[threadIdx.x] = sumOfWarp(1);
  else
    atomicAdd(out, sumOfWarp(2));
}

// CHECK-LABEL: define {{.*}} @barriers_apart(
// CHECK: gather:
__global__ void barriers_apart(int *out) {
  if (threadIdx.x < 32) {
    __syncthreads();
    out[threadIdx.x] = 1;
  }
  __syncthreads();
}

// CHECK-LABEL: define {{.*}} @broadcast(
// CHECK: @weft.barrier
// CHECK-NEXT: load float, ptr @{{.*}}cells
// CHECK-NEXT: @weft.barrier
// CHECK-NOT: @weft.barrier
// CHECK: ret void
__global__ void broadcast(float *out) {
  __shared__ float cells[128];
  cells[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  float own = out[threadIdx.x + 128];
  out[threadIdx.x] = cells[threadIdx.x] = own - cells[0];
}

// CHECK-LABEL: define {{.*}} @tree(
// CHECK: @weft.barrier
// CHECK-NOT: @weft.barrier
// CHECK: ret void
__global__ void tree(float *out, int from) {
  extern __shared__ float sums[];
  for (int step = from; step; step /= 2) {
    __syncthreads();
    if (threadIdx.x < step)
      sums[threadIdx.x] += sums[threadIdx.x + step];
  }
  out[threadIdx.x] = sums[threadIdx.x];
}

// CHECK-LABEL: define {{.*}} @stream(
// CHECK-NOT: volatile
// CHECK: ret void
__global__ void stream(float4 *out, const float4 *in, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    __stcs(out + i, __ldcg(in + i));
}
}
