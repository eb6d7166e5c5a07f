// RUN: %avx512-ir %s | %weft-opt -S -passes='%specialize<local=64>,weft-simplify' | FileCheck %s

// Another item may have stored in between, whatever `restrict` says.
// CHECK-LABEL: @reloads(
// CHECK: store i32 7
// CHECK: call void @weft.barrier
// CHECK: load i32
kernel void reloads(global int *restrict p, global int *restrict out) {
  p[get_local_id(0)] = 7;
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[get_local_id(0)] = p[get_local_id(0)];
}

// CHECK-LABEL: @disjoint(
// CHECK-NOT: load
// CHECK: ret void
kernel void disjoint(global int *a, global int *b, global int *out) {
  size_t i = get_global_id(0);
  a[i] = 1;
  b[i] = 2;
  out[i] = a[i];
}

// CHECK-LABEL: @components(
// CHECK-COUNT-4: fmul float
kernel void components(global float4 *p, float k) { p[get_global_id(0)] *= k; }

// CHECK-LABEL: @keeps_one_barrier(
// CHECK: call void @weft.barrier
// CHECK-NOT: call void @weft.barrier
kernel void keeps_one_barrier(global int *p) {
  for (int i = 0; i < 2; i++) {
    p[get_local_id(0)] += p[i];
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}
