// Sorts each group's keys by their low four bits, one stable split a bit.
kernel void radix_split(global uint *out, global const uint *in) {
  local uint keys[128], scan[256];
  int l = get_local_id(0);
  uint key = in[get_global_id(0)];
  scan[l] = 0;
  for (int bit = 0; bit < 4; ++bit) {
    uint zero = !(key >> bit & 1);
    scan[128 + l] = zero;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int distance = 1; distance < 128; distance *= 2) {
      uint before = scan[128 + l - distance];
      barrier(CLK_LOCAL_MEM_FENCE);
      scan[128 + l] += before;
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    uint zeros_before = scan[128 + l] - zero;
    keys[zero ? zeros_before : scan[255] + l - zeros_before] = key;
    barrier(CLK_LOCAL_MEM_FENCE);
    key = keys[l];
  }
  out[get_global_id(0)] = key;
}

// Each item counts the digits of its own 64 keys in a private array.
kernel void radix_count(global uint *counts, global const uint *keys, int shift) {
  int item = get_global_id(0), items = get_global_size(0);
  uint seen[16] = {0};
  for (int i = 0; i < 64; ++i)
    ++seen[keys[item * 64 + i] >> shift & 15];
  for (int digit = 0; digit < 16; ++digit)
    counts[digit * items + item] = seen[digit];
}

// The work-efficient exclusive scan, two elements an item.
kernel void scan_up_down(global int *out, global const int *in, local int *tree) {
  int l = get_local_id(0), g = get_global_id(0), n = 2 * get_local_size(0), offset = 1;
  tree[2 * l] = in[2 * g];
  tree[2 * l + 1] = in[2 * g + 1];
  for (int active = n / 2; active > 0; active /= 2, offset *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < active)
      tree[offset * (2 * l + 2) - 1] += tree[offset * (2 * l + 1) - 1];
  }
  if (l == 0)
    tree[n - 1] = 0;
  for (int active = 1; active < n; active *= 2) {
    offset /= 2;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < active) {
      int left = offset * (2 * l + 1) - 1, right = offset * (2 * l + 2) - 1, kept = tree[left];
      tree[left] = tree[right];
      tree[right] += kept;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[2 * g] = tree[2 * l];
  out[2 * g + 1] = tree[2 * l + 1];
}
