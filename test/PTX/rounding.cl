// RUN: %ptx %s %usual --mapping 'auto;tile=4' | FileCheck %s

// LLVM computes this root ahead of its branch.
// CHECK-LABEL: .entry speculated(
// CHECK-NOT: sqrt.rn
// CHECK: sqrt.approx
kernel void speculated(global float *p) {
  float x = p[get_global_id(0)];
  p[get_global_id(0)] = x < 0 ? 7 : sqrt(x);
}

// In each copy the divisor is a constant, which the assembler must not see.
// CHECK-LABEL: .entry by_position(
// CHECK: %nsmid
// CHECK-COUNT-4: div.full.f32 {{%r[0-9]+, %r[0-9]+, %r[0-9]+}};
kernel void by_position(global float *p) {
  p[get_global_id(0)] /= get_global_id(0) % 4 + 3;
}
