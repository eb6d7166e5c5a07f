// LLVM's code generator would do the arithmetic of these indices in 64 bits.
// RUN: %ptx %s %usual | FileCheck %s

// CHECK-LABEL: .entry constant_term(
// CHECK: add.s{{16|32}} {{.*}}, 32000;
// CHECK: cvt.s64.s16
// CHECK: st.global.b8 [%rd{{[0-9]+}}],
kernel void constant_term(global char *p, short i) { p[(short)(i + 32000)] = 1; }

// The second index is twice the first only modulo 2^16.
// CHECK-LABEL: .entry related(
// CHECK-COUNT-2: cvt.s64.s16
kernel void related(global char *p, short i) {
  p[(short)(i ^ 0x8000)] = 1;
  p[(short)(i * 2)] = 2;
}
