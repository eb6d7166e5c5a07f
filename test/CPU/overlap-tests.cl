// A test of whether two buffers overlap is answered only where the launch's facts tell.

// RUN: clang -target spir64 -O1 -Xclang -disable-llvm-passes -w -S -emit-llvm %s -o %t.ll
// RUN: %weft-opt -S -passes='%specialize<local=64;facts=usual>,weft-simplify' %t.ll | FileCheck %s
// RUN: %weft-opt -S -passes='%specialize<local=64;facts=small-ids>,weft-simplify' %t.ll \
// RUN:   | FileCheck %s --check-prefix=UNKNOWN

// CHECK-LABEL: define {{.*}} @written(
// CHECK-NOT: icmp
// CHECK: ret void
// UNKNOWN-LABEL: define {{.*}} @written(
// UNKNOWN: icmp ult ptr
// UNKNOWN: ret void
kernel void written(global int *a, global int *b, int n) {
  int i = get_global_id(0);
  a[i] = (a + i < b + n) & (b + i < a + n);
}

// CHECK-LABEL: define {{.*}} @only_read(
// CHECK: icmp ult ptr
// CHECK: ret void
kernel void only_read(global int *out, global const int *a, global const int *b, int n) {
  int i = get_global_id(0);
  out[i] = (a + i < b + n) & (b + i < a + n);
}
