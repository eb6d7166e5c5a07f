// RUN: %avx512-ir %s | %weft-opt -S -passes='%specialize<local=64>,weft-simplify,weft-vectorize<width=8>' | FileCheck %s

#define I get_global_id(0)

// CHECK-LABEL: define {{.*}} @straight.step(
// CHECK-NOT: masked.
// CHECK: fmul <8 x float>
// CHECK: store <8 x float>
// CHECK-LABEL: define {{.*}} @straight.masked(
// CHECK-SAME: <8 x i1> [[ACTIVE:%[a-z0-9]+]])
// CHECK: @llvm.masked.load.v8f32{{.*}} [[ACTIVE]]
// CHECK: @llvm.masked.store.v8f32{{.*}} [[ACTIVE]]
kernel void straight(global float *p, float k) { p[I] *= k; }

// A branch that all items take together stays a branch.
// CHECK-LABEL: define {{.*}} @uniform.step(
// CHECK: [[ZERO:%.+]] = icmp {{eq|ne}} i32 %n, 0
// CHECK: br i1 [[ZERO]]
// CHECK-NOT: masked.store
// CHECK: store <8 x i32>
// CHECK-LABEL: define {{.*}} @uniform.masked(
kernel void uniform(global int *p, int n) {
  if (n)
    p[I] = n;
}

// CHECK-LABEL: define {{.*}} @divergent.step(
// CHECK: icmp {{.*}} <8 x i32>
// CHECK-NOT: store <8 x i32>
// CHECK: @llvm.masked.store.v8i32
// CHECK-LABEL: define {{.*}} @divergent.masked(
kernel void divergent(global int *p, global int *q) {
  if (p[I])
    q[I] = p[I];
}

// A loop runs while any lane is in it, and those that have left keep their value.
// CHECK-LABEL: define {{.*}} @loop.step(
// CHECK: phi <8 x i1>
// CHECK: select <8 x i1> {{.*}} <8 x i32>
// CHECK: bitcast <8 x i1> {{.*}} to i8
// CHECK-LABEL: define {{.*}} @loop.masked(
kernel void loop(global uint *p) {
  uint v = p[I];
  while (v & 1)
    v = v / 2 + 8;
  p[I] = v;
}

// With no lane active the address may be invalid, so the load is skipped.
// CHECK-LABEL: define {{.*}} @guarded_load.step(
// CHECK-NOT: load i32
// CHECK: br i1 %any
// CHECK: load i32
// CHECK-LABEL: define {{.*}} @guarded_load.masked(
kernel void guarded_load(global int *p, global int *maybe_null) {
  if (p[I])
    p[I] = *maybe_null;
}
