// RUN: %clang-cl spir64 -O0 %s | %weft-opt -passes='weft-normalize,function(sroa,instcombine)' -S | FileCheck %s
// RUN: %clang-cl x86_64-linux-gnu -O0 %s | %weft-opt -passes='weft-normalize,function(sroa,instcombine)' -S | FileCheck %s
// RUN: %clang-cl aarch64-linux-gnu -O2 %s | %weft-opt -passes='weft-normalize,function(sroa,instcombine)' -S | FileCheck %s

// CHECK-DAG: c"%.1f,%.1f|%d,%d,%d|%#x,%#x|%lu,%lu,%lu,%lu|%g,%g,%g\0A\00"
// CHECK-DAG: c"%d %*d %% %%n\00"

// Each host passes these vectors in a way of its own.
// CHECK-LABEL: @vectors(
// CHECK: @printf({{.*}}, double 1.5{{.*}}, double 2.5{{.*}}, i32 -1, i32 2, i32 -3, i32 200, i32 7, i64 1, i64 2, i64 3, i64 4, double 4.0{{.*}}, double 5.0{{.*}}, double 6.0
kernel void vectors(void) {
  printf("%.1v2hlf|%v3hhd|%#v2hhx|%v4lu|%v3g\n", (float2)(1.5f, 2.5f), (char3)(-1, 2, -3), (uchar2)(200, 7), (ulong4)(1, 2, 3, 4), (float3)(4, 5, 6));
}

// CHECK-LABEL: @scalars(
// CHECK: [[WRITTEN:%.*]] = call i32 (ptr, ...) @printf({{.*}}, i32 44, i32 5, i32 6)
// CHECK: ashr i32 [[WRITTEN]], 31
kernel void scalars(global int *result) { *result = printf("%hhd %*d %% %n", 300, 5, 6); }
