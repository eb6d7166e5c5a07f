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

// RUN: %avx512-ir %s | %weft-opt -S -passes='weft-cpu<facts=usual;local=1;items=2;share=1>' \
// RUN:   | FileCheck %s --check-prefix=SERIAL
// CHECK-LABEL: define {{.*}} @serial(
// SERIAL-LABEL: define {{.*}} @serial.entry(
// SERIAL-COUNT-4: fadd float
kernel void serial(global float *out, global const float *in, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++)
    sum += in[get_global_id(0) * n + i];
  out[get_global_id(0)] = sum;
}
