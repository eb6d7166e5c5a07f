// RUN: %ptx %s --mapping 'direct;arrays=private' | FileCheck %s --check-prefixes=CHECK,PRIVATE
// RUN: %ptx %s --mapping 'direct;arrays=shared;block=64;registers=200' \
// RUN:   | FileCheck %s --check-prefixes=CHECK,SHARED
// RUN: not %ptx %s --mapping 'auto;registers=8' 2>&1 | FileCheck %s --check-prefix=FEW
// FEW: '8' is not a number from 24 to 255

// CHECK-LABEL: .entry by_counter(
// SHARED: .maxnreg 200
// CHECK-NOT: .local
// CHECK-NOT: .shared
// CHECK: ret;
kernel void by_counter(global float *p, int n) {
  float sums[64] = {0};
  for (int j = 0; j < n; ++j)
    for (int i = 0; i < 64; ++i)
      sums[i] += p[j * 64 + i];
  for (int i = 0; i < 64; ++i)
    p[i] = sums[i];
}

// The `continue` makes no loop of its own.
// CHECK-LABEL: .entry walk(
// PRIVATE: .local
// SHARED: .shared {{.*}}[8192]
// SHARED-NOT: .local
// CHECK-NOT: Depth=2
// CHECK: ret;
kernel void walk(global int *p) {
  int stack[32], top = 1, hits = 0;
  stack[0] = 1;
  while (top) {
    int node = stack[--top];
    if (p[node] < get_global_id(0))
      continue;
    if (node > 1000)
      ++hits;
    else
      stack[top++] = 2 * node, stack[top++] = 2 * node + 1;
  }
  p[0] = hits;
}
