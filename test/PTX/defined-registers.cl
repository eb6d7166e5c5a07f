// `first` has no value before its barrier, and NVIDIA's assembler would then let
// the second fold overwrite it.
// RUN: %to-ir %s | %weft-opt -passes='weft-ptx<mapping=chunked>' -S | FileCheck %s

// CHECK-LABEL: define {{.*}} @k(
// CHECK-NOT: phi {{.*}}[ {{undef|poison}},
// CHECK: phi
// CHECK-NOT: phi {{.*}}[ {{undef|poison}},
kernel void k(global int *p) {
  int first = work_group_reduce_max(p[get_global_id(0)]);
  p[get_global_id(0)] = work_group_reduce_add(first) + first;
}
