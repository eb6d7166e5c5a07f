// RUN: %avx512-ir %s | %weft-opt -S -passes='%specialize<local=64>,weft-simplify,weft-place-barriers,weft-split' | \
// RUN:   FileCheck %s --implicit-check-not='call void @weft.barrier'

// One successor needs no dispatch.
// CHECK-LABEL: define {{.*}} @reverse(
// CHECK: call void @reverse.region0(
// CHECK-NOT: switch
// CHECK: call void @reverse.region1(

// What an item loaded crosses the barrier in an array, and its index does not.
// CHECK-LABEL: define {{.*}} @reverse.region0(
// CHECK: [[TO:%.+]] = getelementptr {{.*}} @context
// CHECK: store i32 {{.*}} [[TO]]
// CHECK-NOT: store
// CHECK-LABEL: define {{.*}} @reverse.region1(
// CHECK-DAG: getelementptr {{.*}} @context
// CHECK-DAG: call {{.*}} @weft.global_id
kernel void reverse(global int *p) {
  local int tile[64];
  int l = get_local_id(0), mine = p[get_global_id(0)];
  tile[l] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  p[get_global_id(0)] = tile[63 - l] + mine;
}
