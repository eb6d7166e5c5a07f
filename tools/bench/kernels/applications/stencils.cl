#define AT(x, y, z) ((x) + n * ((y) + n * (z)))

kernel void stencil_3d(global float *out, global const float *in, int n) {
  int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  if (x < 1 || y < 1 || z < 1 || x > n - 2 || y > n - 2 || z > n - 2)
    return;
  out[AT(x, y, z)] = 0.4f * in[AT(x, y, z)] +
                     0.1f * (in[AT(x - 1, y, z)] + in[AT(x + 1, y, z)] + in[AT(x, y - 1, z)] +
                             in[AT(x, y + 1, z)] + in[AT(x, y, z - 1)] + in[AT(x, y, z + 1)]);
}

// The same sweep by a 2-D range, whose items march along z.
kernel void stencil_marching(global float *out, global const float *in, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < 1 || y < 1 || x > n - 2 || y > n - 2)
    return;
  float below = in[AT(x, y, 0)], here = in[AT(x, y, 1)];
  for (int z = 1; z < n - 1; ++z) {
    float above = in[AT(x, y, z + 1)];
    out[AT(x, y, z)] = 0.4f * here + 0.1f * (in[AT(x - 1, y, z)] + in[AT(x + 1, y, z)] + in[AT(x, y - 1, z)] +
                                             in[AT(x, y + 1, z)] + below + above);
    below = here;
    here = above;
  }
}

// Each group stages a tile and its halo in local memory.
kernel void life_tiled(global int *out, global const int *in, int n) {
  local int tile[18][18];
  int lx = get_local_id(0), ly = get_local_id(1);
  int left = get_group_id(0) * 16 - 1, top = get_group_id(1) * 16 - 1;
  for (int i = ly * 16 + lx; i < 18 * 18; i += 256) {
    int x = left + i % 18, y = top + i / 18;
    tile[i / 18][i % 18] = x >= 0 && x < n && y >= 0 && y < n ? in[y * n + x] : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  int alive = tile[ly + 1][lx + 1], around = -alive;
  for (int dy = 0; dy < 3; ++dy)
    for (int dx = 0; dx < 3; ++dx)
      around += tile[ly + dy][lx + dx];
  out[get_global_id(1) * n + get_global_id(0)] = around == 3 || (alive && around == 2);
}

constant int step_x[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
constant int step_y[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
constant float weight[9] = {4 / 9.f,  1 / 9.f,  1 / 9.f,  1 / 9.f, 1 / 9.f,
                            1 / 36.f, 1 / 36.f, 1 / 36.f, 1 / 36.f};

// Streams and collides a D2Q9 lattice that wraps at its edges.
kernel void lattice_boltzmann(global float *out, global const float *in, float omega, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  float f[9], density = 0, ux = 0, uy = 0;
  for (int k = 0; k < 9; ++k) {
    f[k] = in[AT((x - step_x[k] + n) % n, (y - step_y[k] + n) % n, k)];
    density += f[k];
    ux += step_x[k] * f[k];
    uy += step_y[k] * f[k];
  }
  ux /= density;
  uy /= density;
  for (int k = 0; k < 9; ++k) {
    float u = step_x[k] * ux + step_y[k] * uy;
    float balance = weight[k] * density * (1 + 3 * u + 4.5f * u * u - 1.5f * (ux * ux + uy * uy));
    out[AT(x, y, k)] = f[k] + omega * (balance - f[k]);
  }
}
