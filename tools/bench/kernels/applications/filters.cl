// Launched in groups of 100, which no vector width divides.
kernel void fir_groups_of_100(global float *out, global const float *in, constant float *taps, int count,
                              local float *window) {
  int l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
  window[l] = in[i];
  if (l < count - 1)
    window[size + l] = in[i + size];
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = 0;
  for (int k = 0; k < count; ++k)
    sum += taps[k] * window[l + k];
  out[i] = sum;
}

kernel void sobel_rgba(global uchar4 *out, global const uchar4 *in) {
  uint x = get_global_id(0), y = get_global_id(1), width = get_global_size(0), height = get_global_size(1);
  uint c = y * width + x;
  if (x >= 1 && x < width - 1 && y >= 1 && y < height - 1) {
    float4 nw = convert_float4(in[c - width - 1]), n = convert_float4(in[c - width]);
    float4 ne = convert_float4(in[c - width + 1]), w = convert_float4(in[c - 1]);
    float4 e = convert_float4(in[c + 1]), sw = convert_float4(in[c + width - 1]);
    float4 s = convert_float4(in[c + width]), se = convert_float4(in[c + width + 1]);
    float4 gx = ne + 2 * e + se - nw - 2 * w - sw, gy = sw + 2 * s + se - nw - 2 * n - ne;
    out[c] = convert_uchar4_sat(sqrt(gx * gx + gy * gy) / 2);
  }
}

kernel void dct_8x8(global float *out, global const float *in, constant float *basis, int n) {
  local float rows[64];
  int x = get_local_id(0), y = get_local_id(1);
  int corner = get_group_id(1) * 8 * n + get_group_id(0) * 8;
  float sum = 0;
  for (int k = 0; k < 8; ++k)
    sum += basis[y * 8 + k] * in[corner + k * n + x];
  rows[y * 8 + x] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  sum = 0;
  for (int k = 0; k < 8; ++k)
    sum += rows[y * 8 + k] * basis[x * 8 + k];
  out[corner + y * n + x] = sum;
}

// A 1-D range over a 2-D output, as neural-network libraries write it.
kernel void max_pool(global float *out, global const float *in, int n) {
  int i = get_global_id(0), side = n / 2, x = i % side, y = i / side;
  float best = -FLT_MAX;
  for (int dy = 0; dy < 2; ++dy)
    for (int dx = 0; dx < 2; ++dx)
      best = fmax(best, in[(2 * y + dy) * n + 2 * x + dx]);
  out[i] = best;
}
