// A block that runs several groups gets a barrier between them. `noalias` would
// let one group's accesses to local memory pass it.
// RUN: %to-ir %s -o - | %weft-opt -S \
// RUN:   -passes='weft-normalize,weft-map<mapping=grid-stride;facts=disjoint-buffers>,weft-verify' \
// RUN:   | FileCheck %s

// CHECK-LABEL: define {{.*}}@own_cell(
// CHECK-NOT: noalias
// CHECK-SAME: {{ \{$}}
// CHECK: call void @weft.barrier()
kernel void own_cell(global int *out, local int *restrict cells, int step) {
  cells[get_local_id(0)] = step;
  out[get_global_id(0)] = cells[get_local_id(0) * step];
}
