// A host's ABI passes vectors as other types. The components must come through.
// DEFINE: %{check} = -O0 -Xclang -disable-O0-optnone -w -c -emit-llvm %s -o - \
// DEFINE:   | %weft-opt -passes='weft-normalize,function(sroa,instcombine)' -S \
// DEFINE:   | FileCheck %s
// RUN: clang --target=x86_64-linux-gnu %{check}
// RUN: clang --target=aarch64-linux-gnu %{check}

kernel void test(global int *out) {
  // CHECK: store i32 3,
  out[0] = convert_int2(fabs((float2)(1, -3))).y;
  // CHECK: store i32 7,
  out[1] = max((char3)(1, 2, 7), (char)4).z;
  // CHECK: store i32 9,
  out[2] = min((long8)(0, 0, 0, 0, 0, 0, 0, 9), (long8)12).s7;
}
