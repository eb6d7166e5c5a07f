// RUN: clang --target=x86_64-linux-gnu -march=x86-64-v4 -O2 -fpass-plugin=%plugin \
// RUN:   -S -emit-llvm %s -o - | FileCheck %s

// CHECK-LABEL: define {{.*}}estimated
// CHECK:       @llvm.x86.avx512.rsqrt14.ps
kernel void estimated(global float *x) {
  x[get_global_id(0)] = rsqrt(x[get_global_id(0)]);
}

// A double's root and quotient are each correctly rounded.
// CHECK-LABEL: define {{.*}}exact
// CHECK-NOT:   @llvm.x86.avx512.rsqrt14.pd
// CHECK:       fdiv <{{[0-9]+}} x double>
kernel void exact(global double *x) {
  x[get_global_id(0)] = 1 / sqrt(x[get_global_id(0)]);
}
