// RUN: %avx512-ir %s | %weft-opt -S -passes='weft-cpu<local=1;facts=usual>' | FileCheck %s

#define MAX(p, v) atomic_fetch_max_explicit(p, v, memory_order_relaxed)

// CHECK-LABEL: define {{.*}} @unordered.entry(
// CHECK: load atomic
// CHECK: atomicrmw max
kernel void unordered(global atomic_int *most, global int *v) { *v = MAX(most, *v); }

// A load could pass the store, which the fence and an update cannot.
// CHECK-LABEL: define {{.*}} @after_a_fence.entry(
// CHECK-NOT: load atomic
// CHECK: atomicrmw max
kernel void after_a_fence(global atomic_int *most, global int *v) {
  v[1] = 1;
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device);
  *v = MAX(most, *v);
}

// CHECK-LABEL: define {{.*}} @after_a_flag.entry(
// CHECK-NOT: load atomic
// CHECK: atomicrmw min
kernel void after_a_flag(global int *least, global volatile int *flag, global int *v) {
  *flag = 1;
  *v = atomic_min(least, *v);
}

// CHECK-LABEL: define {{.*}} @float_maximum.entry(
// CHECK: load atomic
// CHECK: cmpxchg
kernel void float_maximum(global uint *most, float v) {
  uint seen = *most, old;
  do
    old = seen, seen = atomic_cmpxchg(most, old, as_uint(fmax(as_float(old), v)));
  while (seen != old);
}
