// RUN: clang -O2 -march=x86-64-v3 -cl-std=CL3.0 -Wno-psabi -Xclang -disable-llvm-passes -fno-discard-value-names -S -emit-llvm %s -o %t.ll
// DEFINE: %{plan} = %weft-opt -disable-output %t.ll -passes='weft-normalize,weft-specialize<facts=usual;local=256
// DEFINE: %{print} = >,weft-simplify,weft-place-barriers,weft-split,print<weft-schedule>' 2>&1
// RUN: %{plan}%{print} | FileCheck %s
// RUN: %{plan};items=8%{print} | FileCheck %s --check-prefix=FEW

#define I get_global_id(0)

// CHECK-LABEL: @bytes.region0:
// CHECK-NEXT: width 1 {{.*}} because each item's own vectors
kernel void bytes(global uchar16 *out, global const uchar16 *a) {
  out[I] = add_sat(a[I], a[I].s123456789abcdef0);
}

// CHECK-LABEL: @components.region0:
// CHECK-NEXT: width 8 along x
kernel void components(global float *out, global const float2 *a) {
  out[I] = exp(a[I].x) * a[I].y;
}

// CHECK-LABEL: @flat.region0:
// CHECK-NEXT: width 8 along x, {{.*}} because the rows share work
// CHECK: candidate x8{{.*}}.ry{{[0-9]+}}.c32:
// FEW-LABEL: @flat.region0:
// FEW-NEXT: width 1 along x, 1 vectors, 1 rows
// FEW: candidate x8
kernel void flat(global float *c, global const float *a, global const float *b, int n) {
  int row = get_local_id(0) / 32, column = get_local_id(0) % 32;
  float sum = 0;
  for (int k = 0; k < n; k++)
    sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

// CHECK-LABEL: @wide_product.region0:
// CHECK-NEXT: width {{[48]}} along x
kernel void wide_product(global ulong *p, int n) {
  ulong x = p[I];
  for (int i = 0; i < n; i++)
    x = (mul_hi(x, x) ^ x >> 7 ^ x << 9) + (x >> 31 | x << 3);
  p[I] = x;
}

// The vector is only put together to be taken apart.
// CHECK-LABEL: @looks_up.region0:
// CHECK-NOT: own vectors
kernel void looks_up(global uint4 *p, global const uint *t) {
  uint4 s = p[I];
  for (uint r = 0; r < 100; r++)
    s = (uint4)(t[s.y], t[s.z], t[s.w], t[s.x]) ^ r;
  p[I] = s;
}
