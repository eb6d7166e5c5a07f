// RUN: %avx512-ir %s | %weft-opt -S -passes='%specialize<local=64>,weft-simplify' | FileCheck %s

// CHECK-LABEL: define {{.*}} @carried(
// CHECK: %last = phi float
kernel void carried(global float *x, int n) {
  x += get_global_id(0) * n;
  for (int i = 1; i < n; i++)
    x[i] = x[i - 1] * 3;
}

// CHECK-LABEL: define {{.*}} @two_back(
// CHECK-NOT: phi float
kernel void two_back(global float *x, int n) {
  x += get_global_id(0) * n;
  for (int i = 2; i < n; i++)
    x[i] = x[i - 2] * 3;
}

// CHECK-LABEL: define {{.*}} @overwritten(
// CHECK-NOT: phi float
kernel void overwritten(global float *x, global const int *at, int n) {
  x += get_global_id(0) * n;
  for (int i = 1; i < n; i++) {
    x[i] = x[i - 1] * 3;
    x[at[i]] = 0;
  }
}
