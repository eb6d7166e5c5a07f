// Sharpening in three passes, with clamped edges.
kernel void blur_x(global float *out, global const float *in, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int d = -2; d <= 2; d++)
    sum += in[y * n + clamp(x + d, 0, n - 1)];
  out[y * n + x] = sum / 5;
}

kernel void blur_y(global float *out, global const float *in, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int d = -2; d <= 2; d++)
    sum += in[clamp(y + d, 0, n - 1) * n + x];
  out[y * n + x] = sum / 5;
}

kernel void sharpen(global float *out, global const float *in, global const float *soft) {
  size_t i = get_global_id(0);
  out[i] = 2 * in[i] - soft[i];
}
