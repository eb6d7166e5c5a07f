// RUN: %ptx %s | FileCheck %s --implicit-check-not 'ld.b32' --implicit-check-not 'st.b32'

// CHECK-DAG: entry=small {{.*}} arena=0
// CHECK-DAG: entry=large {{.*}} arena=80000

// A `local` argument is an offset, and the range follows the last argument.
// CHECK-LABEL: .entry small(
// CHECK-NEXT: .param .u64 .ptr .global
// CHECK-NEXT: .param .u64 .ptr .global
// CHECK-NEXT: .param .u64 small_param_2
// CHECK-NEXT: .param .align 8 .b8 small_param_3[144]
// CHECK-NEXT: .param .align 8 .b8 small_param_4[48]
// CHECK: .shared {{.*}}tile{{.*}}[256]
// CHECK: atom{{.*}}.shared.add
kernel void small(global int *out, constant int *table, local int *passed) {
  local int tile[64];
  int l = get_local_id(0);
  tile[l] = table[l];
  atomic_add(passed, l);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[l] = tile[l ^ 1] + *passed;
}

// CHECK-LABEL: .entry large(
// CHECK: weft_arena
// CHECK: st.shared
kernel void large(global int *out) {
  local int tile[20000];
  tile[get_local_id(0)] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[0] = tile[out[1]];
}
