// RUN: %avx512-ir %s | %weft-opt -disable-output \
// RUN:   -passes='%specialize<local=64>,weft-simplify,weft-place-barriers,print<weft-regions>' 2>&1 | FileCheck %s

// Without a barrier where the two paths meet, both regions would hold the tail.
// CHECK-LABEL: @conditional:
// CHECK-NEXT: region 0:
// CHECK-NOT: return
// CHECK: region 2: {{.*}} -> return
kernel void conditional(global int *p, int n) {
  if (n) {
    p[get_local_id(0)] = n;
    barrier(CLK_GLOBAL_MEM_FENCE);
    p[64 + get_local_id(0)] = p[0];
  }
  p[128 + get_local_id(0)] = 1;
}

// CHECK-LABEL: @none_needed:
// CHECK-NEXT: region 0: {{.*}} -> return
// CHECK-NOT: region
kernel void none_needed(global int *p, int n) {
  if (n)
    p[get_local_id(0)] = n;
}
