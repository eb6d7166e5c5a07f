kernel void jacobi(global float *out, global const float *in, int n) {
  int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
  if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
    out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

// Maxwell's equations on a staggered grid: three kernels a step, in place.
kernel void step_ey(global float *ey, global const float *hz, int n) {
  int i = get_global_id(1) * n + get_global_id(0);
  if (get_global_id(1) > 0)
    ey[i] -= 0.5f * (hz[i] - hz[i - n]);
}

kernel void step_ex(global float *ex, global const float *hz, int n) {
  int i = get_global_id(1) * n + get_global_id(0);
  if (get_global_id(0) > 0)
    ex[i] -= 0.5f * (hz[i] - hz[i - 1]);
}

kernel void step_hz(global float *hz, global const float *ex, global const float *ey, int n) {
  int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
  if (x < n - 1 && y < n - 1)
    hz[i] -= 0.5f * (ex[i + 1] - ex[i] + ey[i + n] - ey[i]);
}

// Leapfrog: the next field replaces the one before the present.
kernel void wave(global float *other, global const float *now, int n) {
  int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= n - 1)
    return;
  int i = (z * n + y) * n + x;
  float around = now[i - 1] + now[i + 1] + now[i - n] + now[i + n] + now[i - n * n] + now[i + n * n];
  other[i] = 2 * now[i] - other[i] + 0.125f * (around - 6 * now[i]);
}

// The edges of the array are clamped.
kernel void diffuse(global float *out, global const float *in, int n) {
  local float tile[18][34];
  int lx = get_local_id(0), ly = get_local_id(1);
  int x = get_global_id(0), y = get_global_id(1);
  int column = min(x, n - 1), row = min(y, n - 1);
  tile[ly + 1][lx + 1] = in[row * n + column];
  if (lx == 0)
    tile[ly + 1][0] = in[row * n + max(x - 1, 0)];
  if (lx == 31)
    tile[ly + 1][33] = in[row * n + min(x + 1, n - 1)];
  if (ly == 0)
    tile[0][lx + 1] = in[max(y - 1, 0) * n + column];
  if (ly == 15)
    tile[17][lx + 1] = in[min(y + 1, n - 1) * n + column];
  barrier(CLK_LOCAL_MEM_FENCE);
  float around = tile[ly + 1][lx] + tile[ly + 1][lx + 2] + tile[ly][lx + 1] + tile[ly + 2][lx + 1];
  if (x < n && y < n)
    out[y * n + x] = 0.5f * tile[ly + 1][lx + 1] + 0.125f * around;
}

// The last row is the neighbour of the first.
kernel void advect(global float *out, global const float *in, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < n && y < n)
    out[y * n + x] = 0.75f * in[(y + n - 1) % n * n + x] + 0.25f * in[(y + 1) % n * n + x];
}
