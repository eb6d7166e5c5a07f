// Atomics, fences and barriers keep their scopes in the kernel form.
// RUN: %clang-cl spir64 %s | %weft-opt -passes=weft-normalize -S | FileCheck %s

// CHECK-LABEL: define {{.*}} @updates(
// CHECK: atomicrmw add {{.*}} i32 1 syncscope("block") monotonic
// CHECK: atomicrmw add {{.*}} i32 2 syncscope("device") acquire
// CHECK: atomicrmw add {{.*}} i32 3 release
// CHECK: atomicrmw add {{.*}} i32 4 syncscope("device") seq_cst
// CHECK: atomicrmw add {{.*}} i32 5 monotonic
kernel void updates(global atomic_int *p, int scope) {
  atomic_fetch_add_explicit(p, 1, memory_order_relaxed, memory_scope_work_group);
  atomic_fetch_add_explicit(p, 2, memory_order_acquire, memory_scope_device);
  atomic_fetch_add_explicit(p, 3, memory_order_release, memory_scope_all_svm_devices);
  atomic_fetch_add(p, 4);
  atomic_fetch_add_explicit(p, 5, memory_order_relaxed, scope);
}

// CHECK-LABEL: define {{.*}} @within_the_group(
// CHECK-NOT: fence
// CHECK-COUNT-3: call void @weft.barrier()
// CHECK-NOT: fence
kernel void within_the_group(void) {
  work_group_barrier(CLK_GLOBAL_MEM_FENCE);
  work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_work_group);
  work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_device);
}

// CHECK-LABEL: define {{.*}} @beyond_the_group(
// CHECK: fence syncscope("device") acq_rel
// CHECK-NEXT: call void @weft.barrier()
// CHECK-NEXT: fence syncscope("device") acq_rel
// CHECK-NEXT: fence acq_rel
// CHECK-NEXT: call void @weft.sub_group_barrier()
// CHECK-NEXT: fence acq_rel
kernel void beyond_the_group(uint flags) {
  work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_scope_device);
  sub_group_barrier(flags, memory_scope_all_svm_devices);
}
