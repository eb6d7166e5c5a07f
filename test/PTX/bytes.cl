// RUN: %ptx %s %usual | FileCheck %s

// CHECK-LABEL: .entry anywhere(
// CHECK-COUNT-5: ld.global.nc.b32
// CHECK-NOT: ld.global
// CHECK: st.global
kernel void anywhere(global uchar16 *out, global const uchar *in, int at) {
  if (get_global_id(0) == 0)
    *out = vload16(0, in + at);
}

// Another item may be writing the rest of such a word.
// CHECK-LABEL: .entry written(
// CHECK-COUNT-8: ld.global.b8
kernel void written(global uchar *p, int at) {
  if (get_global_id(0) == 0)
    vstore8(vload8(0, p + at), 0, p);
}

// CHECK-LABEL: .entry sums(
// CHECK-DAG: dp4a.{{s32.u32|u32.s32}}
// CHECK-DAG: vabsdiff4.u32.u32.u32.add
// CHECK: ret;
kernel void sums(global int *out, global const char *a, global const uchar *b,
                 global const uchar *c) {
  size_t i = get_global_id(0);
  int sum = 0;
  for (int k = 0; k < 8; ++k)
    sum += a[8 * i + k] * b[8 * i + k] + abs_diff(b[8 * i + k], c[8 * i + k]);
  out[i] = sum;
}

// CHECK-LABEL: .entry saturate(
// CHECK-NOT: max.
// CHECK: cvt.rni.sat.u8.f32
kernel void saturate(global uchar *out, global const float *in) {
  out[get_global_id(0)] = convert_uchar_sat_rte(in[get_global_id(0)]);
}
