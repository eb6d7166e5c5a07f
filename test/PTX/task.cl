// An earlier task of the schedule may have written `in`.
// RUN: %to-ir %s | %weft-opt -passes='weft-ptx<task;facts=whole-groups+zero-offset+small-ids+disjoint-buffers+aligned-buffers+aligned-groups>' | llc -mcpu=sm_90 \
// RUN:   | FileCheck %s --implicit-check-not .nc --implicit-check-not ctaid --implicit-check-not .b8

// CHECK: .visible .func weft_task_twice(
// CHECK: ld.global.v4
// CHECK: st.global.v4
kernel void twice(global int *out, global const int *in) {
  out[get_global_id(0)] = 2 * in[get_global_id(0)];
}
