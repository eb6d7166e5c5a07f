// Lanes that meet at different calls need the masks that the source gives.
// RUN: weft compile %s --target ptx -o - | FileCheck %s
// RUN: not weft compile -g %s --target ptx --mapping grid-stride -o - 2>&1 | FileCheck %s --check-prefix=REUSED

// CHECK-LABEL: .entry apart(
// CHECK-NOT: vote
// CHECK-COUNT-2: shfl.sync.{{.*}}, -1;
__global__ void apart(int *low, float *high) {
  // REUSED: member-masks.cu:{{[0-9:]+}} error: {{.*}} only the direct mapping
  if (threadIdx.x < 16)
    low[threadIdx.x] = __shfl_xor_sync(~0u, low[threadIdx.x], 16);
  else
    high[threadIdx.x] = __shfl_xor_sync(~0u, high[threadIdx.x], 16);
}
