// RUN: %ptx %s | FileCheck %s

// The loop stays for terms so small that the instruction would flush.
// CHECK-LABEL: .entry sum(
// CHECK-DAG: 0f0D800000
// CHECK-DAG: atom{{.*}}.add.f32
// CHECK-DAG: atom{{.*}}.cas.b32
// CHECK: ret;
kernel void sum(volatile global uint *p, float v) {
  uint seen = *p, old;
  do
    old = seen, seen = atomic_cmpxchg(p, old, as_uint(as_float(old) + v));
  while (seen != old);
}

// CHECK-LABEL: .entry rereads(
// CHECK-NOT: .cas.
// CHECK: atom{{.*}}.add.f64
// CHECK-NOT: .cas.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
kernel void rereads(volatile global ulong *p, double v) {
  ulong old;
  do
    old = *p;
  while (atom_cmpxchg(p, old, as_ulong(as_double(old) - v)) != old);
}

// CHECK-LABEL: .entry counts_attempts(
// CHECK-NOT: .add.f32
// CHECK: ret;
kernel void counts_attempts(volatile global uint *p, float v) {
  uint seen = *p, old, attempts = 0;
  do
    old = seen, ++attempts,
    seen = atomic_cmpxchg(p, old, as_uint(as_float(old) + v));
  while (seen != old);
  p[1] = attempts;
}
