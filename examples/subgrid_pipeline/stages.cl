// Stages that do so little with each word that memory sets their speed.

kernel void scale(global uint *data, uint factor) {
  size_t i = get_global_id(0);
  data[i] = data[i] * factor + 1;
}

kernel void fold(global uint *data, uint shift) {
  size_t i = get_global_id(0);
  data[i] ^= data[i] >> shift;
}

// Reads one row above and one below its own, so its halo is 1.
kernel void blur(global uint *out, global const uint *in) {
  int x = get_global_id(0), width = get_global_size(0);
  int y = get_global_id(1), height = get_global_size(1);
  size_t above = max(y - 1, 0), row = y, below = min(y + 1, height - 1);
  out[row * width + x] = in[above * width + x] / 4 + in[row * width + x] / 2 +
                         in[below * width + x] / 4;
}
