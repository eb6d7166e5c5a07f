// RUN: %ptx %s > %t.ptx && FileCheck %s < %t.ptx
// RUN: %if ptxas %{ ptxas -arch=sm_90 %t.ptx -o %t.cubin %}
// RUN: %ptx %s -cl-opt-disable > %t.ptx && FileCheck %s --check-prefix=PLAIN < %t.ptx
// RUN: %if ptxas %{ ptxas -arch=sm_90 %t.ptx -o %t.cubin %}

// CHECK-DAG: entry=free_items {{.*}} units=items
// CHECK-DAG: entry=waits {{.*}} units=groups

#define DEVICE memory_scope_device
#define GROUP memory_scope_work_group

// CHECK-LABEL: .entry orders(
// CHECK-NOT: fence
// CHECK: atom.global.add.u32
// CHECK-NOT: fence
// CHECK: atom.acquire.gpu.global.exch.b32
// CHECK-NOT: fence
// CHECK: atom.release.gpu.global.min.s32
// CHECK-NOT: fence
// CHECK: atom.acq_rel.gpu.global.or.b32
// CHECK: fence.sc.gpu
// CHECK: atom.acquire.gpu.global.add.u32
// PLAIN: atom.acquire.gpu.exch.b32
kernel void orders(global atomic_int *p) {
  atomic_fetch_add_explicit(p, 1, memory_order_relaxed, DEVICE);
  atomic_exchange_explicit(p, 2, memory_order_acquire, DEVICE);
  atomic_fetch_min_explicit(p, 3, memory_order_release, DEVICE);
  atomic_fetch_or_explicit(p, 4, memory_order_acq_rel, DEVICE);
  atomic_fetch_sub(p, 5);
}

// CHECK-LABEL: .entry in_a_block(
// CHECK: atom.release.cta.global.add.u32
// CHECK: atom.acquire.cta.shared.add.u32
// CHECK: fence.acq_rel.gpu
// CHECK-NEXT: {{bar(rier)?}}.sync
// CHECK-NEXT: fence.acq_rel.gpu
kernel void in_a_block(global atomic_int *p, local atomic_int *l) {
  atomic_fetch_add_explicit(p, 1, memory_order_release, GROUP);
  atomic_fetch_add_explicit(l, 1, memory_order_acquire, GROUP);
  work_group_barrier(CLK_GLOBAL_MEM_FENCE, DEVICE);
}

// The items of this group may be in several blocks.
// CHECK-LABEL: .entry free_items(
// CHECK: atom.release.gpu.global.add.u32
// CHECK: fence.acq_rel.gpu
// CHECK: st.release.gpu
kernel void free_items(global atomic_int *p) {
  atomic_fetch_add_explicit(p, 1, memory_order_release, GROUP);
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, GROUP);
  atomic_store_explicit(p + 1, 1, memory_order_release, GROUP);
}

// CHECK-LABEL: .entry waits(
// CHECK: ld.acquire.cta
kernel void waits(global atomic_int *p) {
  while (!atomic_load_explicit(p, memory_order_acquire, GROUP)) {
  }
}
