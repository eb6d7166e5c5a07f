// One step of a stencil that reaches `reach` rows up and down. It is written as
// if one device ran the whole range.
kernel void smooth(global uint *out, global const uint *in, int width,
                   int height, int reach) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height)
    return;
  uint above = in[max(y - reach, 0) * width + x];
  uint below = in[min(y + reach, height - 1) * width + x];
  uint left = in[y * width + max(x - 1, 0)];
  out[y * width + x] = (above + below + left + in[y * width + x]) / 4 + y;
}
