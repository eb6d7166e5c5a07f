// REQUIRES: x86_64
// RUN: weft compile %s --cpu x86-64-v4 --local 64 --width 16 --emit ir -o - | FileCheck %s

// The factors repeat along the vector, and the data stays as it is in memory.
// CHECK: %[[X:.*]] = load <16 x float>
// CHECK: fmul <16 x float> %[[X]], <float 1.0{{0*}}e+01, float 2.0{{0*}}e+00, float 3.0{{0*}}e+00, float 4.0{{0*}}e+00, float 1.0{{0*}}e+01,
kernel void scale(global float4 *p) {
  p[get_global_id(0)] *= (float4)(10, 2, 3, 4);
}
