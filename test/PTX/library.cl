// RUN: %ptx %s | FileCheck %s --check-prefixes=CHECK,FAST
// RUN: %ptx %s -cl-fp32-correctly-rounded-divide-sqrt | FileCheck %s --check-prefixes=CHECK,EXACT

// CHECK-LABEL: .entry math(
// FAST-DAG: div.full.f32
// FAST-DAG: sqrt.approx.f32
// EXACT-DAG: div.rn.f32
// EXACT-DAG: sqrt.rn.f32
// CHECK-DAG: rsqrt.approx.f32
// CHECK-DAG: sin.approx.f32
// CHECK-DAG: div.rn.f64
kernel void math(global float *f, global double *d) {
  f[0] = f[1] / f[5] + sqrt(f[2]) + rsqrt(f[3]) + native_sin(f[4]);
  d[0] = d[1] / d[2];
}

// CHECK-LABEL: .entry say(
// CHECK: call{{.*}} vprintf,
kernel void say(int n) { printf("%d %f\n", n, 2.0f); }
