// RUN: clang -O2 -march=x86-64-v3 -cl-std=CL3.0 -Xclang -disable-llvm-passes -fno-discard-value-names -S -emit-llvm %s -o %t.ll
// DEFINE: %{plan} = %weft-opt -disable-output %t.ll -passes='weft-normalize,weft-specialize<facts=usual;local=
// DEFINE: %{print} = >,weft-simplify,weft-place-barriers,weft-split,print<weft-schedule>' 2>&1
// RUN: %{plan}64%{print} | FileCheck %s
// RUN: %{plan}2%{print} | FileCheck %s --check-prefix=TINY

#define WINDOW(name, width)                                                    \
  kernel void name(global float *out, global const float *in, int n) {         \
    int i = get_global_id(0), x = i % width, y = i / width % 20;               \
    float sum = 0;                                                             \
    for (int k = 0; k < n; k++)                                                \
      sum += in[(y + k) * 37 + x];                                             \
    out[i] = sum;                                                              \
  }

// CHECK-LABEL: @fixed.region0:
// CHECK-NEXT: width 8 along x
// CHECK-COUNT-2: {{load|store}} {{.*}}: contiguous{{$}}
// CHECK-NEXT: candidate x8{{.*}}.c30:
WINDOW(fixed, 30)

// CHECK-LABEL: @variable.region0:
// CHECK-NEXT: width 8 along x
// CHECK-COUNT-2: {{load|store}} {{.*}}: contiguous{{$}}
// CHECK-NEXT: candidate x8{{.*}}.cn:
WINDOW(variable, n)

// CHECK-LABEL: @own_divisor.region0:
// CHECK-NOT: candidate {{.*}}.c
WINDOW(own_divisor, (int)in[i])

// The cut is at the rows, and not at the planes.
// CHECK-LABEL: @planes.region0:
// CHECK: candidate x8{{.*}}.c30:
kernel void planes(global float *out, global const float *in) {
  uint i = get_global_id(0), rest = i % 900;
  out[i] = in[i / 900 * 1024 + rest / 30 * 32 + rest % 30];
}

// A vector spans groups that are too small for one.
// TINY-LABEL: @pairs.region0:
// TINY-NEXT: width 8 along x
kernel void pairs(global float *p, int n) {
  int i = get_group_id(0) + get_local_id(0) * n;
  p[i] = exp(p[i]);
}
