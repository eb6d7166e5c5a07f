float2 twiddle(float2 a, float angle) {
  float c, s = sincos(angle, &c);
  return (float2)(a.x * c - a.y * s, a.x * s + a.y * c);
}

// One Stockham pass over the whole array, joining transforms of length p.
kernel void fft_pass(global float2 *out, global const float2 *in, int p) {
  int i = get_global_id(0), half_n = get_global_size(0), k = i & (p - 1);
  float2 even = in[i], odd = twiddle(in[i + half_n], -M_PI_F * k / p);
  int j = 2 * i - k;
  out[j] = even + odd;
  out[j + p] = even - odd;
}

// A group of 128 items transforms 256 points in local memory.
kernel void fft_local(global float2 *out, global const float2 *in, constant float2 *roots) {
  local float2 points[2][256];
  int l = get_local_id(0), base = get_group_id(0) * 256;
  points[0][l] = in[base + l];
  points[0][l + 128] = in[base + l + 128];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int stage = 0; stage < 8; ++stage) {
    local float2 *from = points[stage & 1], *to = points[~stage & 1];
    int p = 1 << stage, k = l & (p - 1);
    float2 a = from[l], b = from[l + 128], w = roots[k << (7 - stage)];
    b = (float2)(b.x * w.x - b.y * w.y, b.x * w.y + b.y * w.x);
    to[2 * l - k] = a + b;
    to[2 * l - k + p] = a - b;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[base + l] = points[0][l];
  out[base + l + 128] = points[0][l + 128];
}
