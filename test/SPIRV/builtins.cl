// SPIR-V names builtins in its own way, and leaves out the signs of integers.
// Each must reach the function that the source does.

// RUN: %to-spirv -O0 -Xclang -cl-ext=+all %s -o %t.spv
// DEFINE: %{arguments} = --global 64 --local 32 --width 8 in=random:64:int out=bytes:16384 --crc out
// RUN: weft run %s -cl-std=CL3.0 %{arguments} >%t.source
// RUN: weft run %t.spv %{arguments} >%t.spirv
// RUN: diff %t.source %t.spirv
// RUN: FileCheck %s <%t.spirv
// CHECK: out:

#define PUT(x) out[64 * n++ + i] = as_int(x)

kernel void builtins(global const int *in, global int *out) {
  int i = get_global_id(0), n = 0;
  int s = in[i], t = in[63 - i];
  uint u = s, v = t;
  float x = s * 0x1p-28f, y = t * 0x1p-30f;

  PUT(abs(s) + abs_diff(s, t) + abs_diff(u, v));
  PUT(add_sat(s, t) ^ add_sat(u, v) ^ sub_sat(s, t) ^ sub_sat(u, v));
  PUT(hadd(s, t) ^ hadd(u, v) ^ 3 * rhadd(u, v));
  PUT(clamp(s, -99999, 1 << 30) ^ clamp(u, 99999u, 3u << 30));
  PUT(mul_hi(s, t) ^ 3 * mul_hi(u, v));
  PUT(mad_sat(s >> 14, t >> 14, s) ^ mad_sat(u >> 15, v >> 15, u));
  PUT(min(s, t) ^ 3 * min(u, v) ^ 5u * max(s, t) ^ 7 * max(u, v));
  PUT(upsample((short)s, (ushort)t));
  PUT(clz(u) + 32 * ctz(u) + 1024 * popcount(u) + rotate(u, v));

  PUT(any(s) + 2 * any((int2)(s, t)) + 4 * all((short4)(s, t, -1, s >> 16)));

  PUT(sin(x) + exp(y));
  PUT(pown(x, t % 5) + ldexp(y, s % 9));
  PUT(clamp(x, -1.0f, 2.0f) + max(x, y) + fmin(x, y));
  PUT(mix(x, y, 0.25f) + step(x, y) + smoothstep(-3.0f, 3.0f, x));
  float whole;
  int exponent;
  PUT(fract(x, &whole) + frexp(y, &exponent));
  PUT(whole + exponent);
  float4 a = (float4)(x, y, 1, 2), b = a.wzxy;
  PUT(dot(a, b) + length(a) + cross(a, b).y);
  PUT(isnan(sqrt(x)) + 2 * signbit(y) + 4 * isless(x, y));
  PUT(shuffle(a, (uint4)(u, v, 0, 1)).x);

  PUT(convert_char_sat(u >> 24) + 256 * convert_uchar_sat(t >> 22));
  PUT(convert_int_rtp(x) + 64 * convert_int_rte(y));
  PUT(convert_float_rtz(s));
  PUT(convert_float_rtp(u));
  PUT(vload3(i % 20, in).z);
  vstore_half_rtn(x, 2 * (64 * n + i), (global half *)out);
  float rounded = vload_half(2 * (64 * n + i), (global half *)out);
  PUT(rounded);

  PUT(work_group_reduce_min(s) ^ 3 * work_group_reduce_min(u));
  PUT(work_group_scan_exclusive_add(u) + work_group_broadcast(u, 3));
  PUT(sub_group_scan_inclusive_max(s) ^ 3 * sub_group_reduce_max(u));
  PUT(sub_group_shuffle_xor(s, 3) ^ 3 * sub_group_shuffle(u, v % 8));
  PUT(sub_group_ballot(s > 0).x + 256 * sub_group_elect());
  PUT(sub_group_ballot_inclusive_scan(sub_group_ballot(t > 0)));
  PUT(sub_group_non_uniform_reduce_xor(u));
  PUT(sub_group_clustered_reduce_add(u, 4));
  PUT(sub_group_non_uniform_all_equal(i / 12));

  atomic_min(out + 64 * n, s);
  atomic_max((global uint *)out + 64 * n + 1, u);
  atomic_fetch_add_explicit((global atomic_uint *)out + 64 * n + 2, u,
                            memory_order_acq_rel, memory_scope_device);
}
