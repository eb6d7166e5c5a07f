// REQUIRES: x86_64
// RUN: weft compile %s --cpu x86-64-v4 --local 64 --width 16 --emit ir -o - | FileCheck %s

// The factors repeat along the vector, and the data stays as it is in memory.
// CHECK-LABEL: define {{.*}} @scale.entry
// CHECK: %[[X:.*]] = load <16 x float>
// CHECK: fmul <16 x float> %[[X]], <float 1.0{{0*}}e+01, float 2.0{{0*}}e+00, float 3.0{{0*}}e+00, float 4.0{{0*}}e+00, float 1.0{{0*}}e+01,
kernel void scale(global float4 *p) {
  p[get_global_id(0)] *= (float4)(10, 2, 3, 4);
}

// CHECK-LABEL: define {{.*}} @sum_rows.entry
// CHECK: %[[X:.*]] = load <16 x float>
// CHECK: fadd <16 x float> %{{.*}}, %[[X]]
kernel void sum_rows(global float4 *out, global const float4 *in, int rows) {
  float4 sum = 0;
  for (int row = 0; row < rows; ++row)
    sum += in[row * 1024 + get_global_id(0)];
  out[get_global_id(0)] = sum;
}
