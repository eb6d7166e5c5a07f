// Kernels for random_chains.cpp. Each works on arrays of w * h words, and mixes
// so that any access in the wrong order changes the result.

#define PARAMS global uint *out, global const uint *a, global const uint *b, int w, int h, uint step

static uint mix2(uint x, uint y) { return (x * 2654435761u ^ x >> 15) + y; }

kernel void pointwise(PARAMS) {
  int i = get_global_id(0);
  if (i < w * h)
    out[i] = mix2(a[i], b[i]) + step;
}

kernel void by_group(PARAMS) {
  uint i = get_group_id(0) * get_enqueued_local_size(0) + get_local_id(0);
  if (i < w * h)
    out[i] = mix2(a[i], out[i]) + step;
}

kernel void pairs(PARAMS) {
  size_t i = 2 * get_global_id(0);
  if (i + 1 < w * h)
    vstore2((uint2)(mix2(a[i + 1], step), mix2(a[i], b[i])), 0, out + i);
}

// It is element-wise only in every third step.
kernel void shifted(PARAMS) {
  int i = get_global_id(0), from = i + (int)(step % 3) - 1;
  if (i < w * h && from >= 0 && from < w * h)
    out[i] = mix2(a[from], step);
}

kernel void inner_stencil(PARAMS) {
  uint x = get_global_id(0), y = get_global_id(1), i = y * w + x;
  bool inside = x > 0 && y > 0 && x < w - 1 && y < h - 1;
  if (inside)
    out[i] = mix2(mix2(a[i - w], a[i + w]), mix2(a[i - 1], a[i + 1])) + out[i];
}

kernel void clamped_blur(PARAMS) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  if (at.x >= w || at.y >= h)
    return;
  int radius = step % 4;
  uint sum = step;
  for (int d = -radius; d <= radius; ++d)
    sum = mix2(sum, a[clamp(at.y + d, 0, h - 1) * w + at.x]);
  out[at.y * w + at.x] = sum;
}

kernel void periodic(PARAMS) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < w && y < h)
    out[y * w + x] = mix2(a[(y + 1) % h * w + x], a[(y == 0 ? h - 1 : y - 1) * w + (x + 1) % w]);
}

constant int DX[] = {0, 1, -1, 0}, DY[] = {2, 0, -1, -3};

kernel void directions(PARAMS) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= w || y >= h)
    return;
  uint sum = step;
  for (int d = 0; d != 4; ++d) {
    uint u = x + DX[d], v = abs(y + DY[d]);
    if (u < w && v < h)
      sum = mix2(sum, a[v * w + u]);
  }
  out[y * w + x] = sum;
}

// Its groups are at most 16 x 8.
kernel void tiled(PARAMS) {
  local uint tile[10 * 18];
  int sx = get_local_size(0), sy = get_local_size(1), lx = get_local_id(0), ly = get_local_id(1);
  int x0 = get_group_id(0) * get_enqueued_local_size(0), y0 = get_group_id(1) * get_enqueued_local_size(1);
  for (int k = ly * sx + lx; k < 18 * (sy + 2); k += sx * sy) {
    uint u = x0 + k % 18 - 1, v = y0 + k / 18 - 1;
    tile[k] = u < w && v < h ? a[v * w + u] : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (x0 + lx < w && y0 + ly < h)
    out[(y0 + ly) * w + x0 + lx] = mix2(tile[ly * 18 + lx], tile[(ly + 2) * 18 + lx + 2]);
}

// Dimension 0 is the slow one.
kernel void sideways(PARAMS) {
  int y = get_global_id(0), x = get_global_id(1);
  if (x < w && y < h)
    out[y * w + x] = mix2(a[max(y - 1, 0) * w + x], b[y * w + x]);
}

// A plane is 32 rows.
kernel void volume(PARAMS) {
  size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  size_t i = (z * 32 + y) * w + x, reach = step % 3;
  if (x < w && y >= reach && y + reach < 32 && z >= 1 && z + 1 < h / 32)
    out[i] = mix2(mix2(a[i - 32 * w], a[i + 32 * w]), mix2(a[i - reach * w], a[i + reach * w])) - out[i];
}

kernel void rows(PARAMS) {
  int y = get_global_id(0);
  if (y >= h)
    return;
  global uint *to = out + y * w;
  uint sum = step;
  for (int x = w - 1; x >= 0; --x)
    *to++ = sum = mix2(sum, a[y * w + x]);
}

kernel void flattened(PARAMS) {
  int i = get_global_id(0), y = i / w, x = i % w;
  if (y < h)
    out[i] = mix2(a[min(y + 1, h - 1) * w + x], step);
}

kernel void reversed(PARAMS) {
  int i = get_global_id(0), n = w * h;
  if (i < n)
    out[i] = mix2(a[n - 1 - i], step);
}

// These sums wrap in 32 bits, and in 8.
kernel void wrapping(PARAMS) {
  uint i = get_global_id(0), n = w * h, before = i + 0xfffffff0u;
  if (i < n)
    out[i] = mix2(before < n ? a[before] : 0, a[min((i & ~255u) + (uchar)(i + 200), n - 1)]);
}

kernel void halved(PARAMS) {
  int i = get_global_id(0);
  if (i < w * h / 2)
    out[i] = mix2(a[2 * i], a[2 * i + 1]);
}

kernel void grid_stride(PARAMS) {
  for (int i = get_global_id(0); i < w * h; i += get_global_size(0))
    out[i] = mix2(a[i], b[i]);
}

// No slab of these can run before the whole of the launch that wrote `a`.

kernel void transposed(PARAMS) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < w && y < h)
    out[y * w + x] = mix2(a[x * h + y], step);
}

kernel void gathered(PARAMS) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < w && y < h)
    out[y * w + x] = mix2(a[b[y * w + x] % (w * h)], step);
}

kernel void counted(PARAMS) {
  int i = get_global_id(0);
  if (i < w * h)
    atomic_add(out + a[i] % (w * h), b[i]);
}
