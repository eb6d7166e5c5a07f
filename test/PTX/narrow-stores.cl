// NVIDIA's assembler would convert a float that a narrower store takes straight
// from its register.
// RUN: %ptx %s %usual | FileCheck %s

// CHECK-LABEL: .entry low_byte(
// CHECK: mov.b16 [[MOVED:%rs[0-9]+]],
// CHECK: st.global.b8 {{.*}}, [[MOVED]];
kernel void low_byte(global char *p, float x) { *p = as_int(x + x); }

// CHECK-LABEL: .entry low_word(
// CHECK: mov.b32 [[MOVED:%r[0-9]+]], %r
// CHECK: st.global.b32 {{.*}}, [[MOVED]];
kernel void low_word(global int *p, double x) { *p = as_long(x + x); }

typedef struct __attribute__((packed)) {
  char first;
  float number;
} unaligned;

// CHECK-LABEL: .entry in_pieces(
// CHECK: add.rn.f32 [[SUM:%r[0-9]+]],
// CHECK-NOT: st.global.b8 {{.*}}, [[SUM]];
kernel void in_pieces(global unaligned *p, float x) { p->number = x + x; }

// CHECK-LABEL: .entry whole(
// CHECK: add.rn.f32 [[SUM:%r[0-9]+]],
// CHECK: st.global.b32 {{.*}}, [[SUM]];
kernel void whole(global float *p, float x) { *p = x + x; }
