// RUN: clang --target=spir64 -O0 -c -emit-llvm %s -o - \
// RUN:   | %weft-opt -passes=weft-normalize -S | FileCheck %s

// CHECK-LABEL: define {{.*}} @square(
// CHECK:       fmul float [[X:%.*]], [[X]]
// CHECK-NOT:   call
// CHECK:       ret void
kernel void square(global float *x) { *x = pow(*x, 2.0f); }
