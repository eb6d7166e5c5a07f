// One kernel for each form of access whose lanes lie far apart. scattered.py
// has their sizes and results.
#define KERNEL(name, T) kernel void name(global T *out, global const T *in, int n)

KERNEL(row_sums, uint) {
  int row = get_global_id(0);
  uint sum = 0;
  for (int k = 0; k < n; ++k)
    sum = sum * 3 + in[row * n + k];
  out[row] = sum;
}

KERNEL(running_sums_of_bytes, uchar) {
  uint row = get_global_id(0);
  uchar sum = 0;
  for (uint i = row * n, k = 0; k < n; ++i, ++k)
    out[i] = sum += in[i];
}

KERNEL(some_rows_in_place, ulong) {
  int row = get_global_id(0);
  if (in[row] % 3)
    for (int k = 1; k < n; ++k)
      out[row * n + k] = out[row * n + k - 1] * 5 + in[k];
}

KERNEL(diagonal_backwards, ushort) {
  int i = get_global_id(0);
  out[(n - 1 - i) * n + i] = in[i * (n + 1)];
}

// Each load must see the stores before it, although both move to join a group.
KERNEL(fields_in_place, uint) {
  global uint *own = out + get_global_id(0) * n;
  int skip = in[0] != 0;
  own[0] = in[1] + get_global_id(0);
  uint a = own[1];
  own[2] = a + 7;
  own[1] = own[skip - 1] + own[3];
  own[3] = own[2] * 2;
}

#define BUTTERFLIES(name, T)                                                   \
  KERNEL(name, T) {                                                            \
    local T cells[128];                                                        \
    uint l = get_local_id(0);                                                  \
    cells[l] = in[get_global_id(0) ^ n];                                       \
    for (uint gap = n; gap; gap /= 3) {                                        \
      barrier(CLK_LOCAL_MEM_FENCE);                                            \
      T own = cells[l], other = cells[l ^ gap];                                \
      barrier(CLK_LOCAL_MEM_FENCE);                                            \
      if (own % 3)                                                             \
        cells[l ^ gap] = other + 3 * own;                                      \
    }                                                                          \
    barrier(CLK_LOCAL_MEM_FENCE);                                              \
    out[get_global_id(0)] = cells[l];                                          \
  }
BUTTERFLIES(butterflies_of_bytes, uchar)
BUTTERFLIES(butterflies_of_words, uint)
BUTTERFLIES(butterflies_of_longs, ulong)

KERNEL(byte_table, uchar) {
  int i = get_global_id(0);
  if (in[i] % 3)
    out[i] = (in + n)[in[i] - 1];
}

KERNEL(short_table, ushort) {
  out[get_global_id(0)] = (in + n)[in[get_global_id(0)] % 512];
}

KERNEL(pixels, uchar) {
  uchar4 p = vload4(get_global_id(0), in);
  vstore3((uchar3)(p.w, p.x + p.y, p.x), 0, out + 4 * get_global_id(0));
}

KERNEL(transpose, uint) {
  int x = get_global_id(0), y = get_global_id(1);
  out[y * n + x] = in[x * n + y];
  out[n * n + x * n + y] = in[y * n + x] + 1;
}

// These indices count up in all but a few steps.
KERNEL(clamped_pairs, uint) {
  int i = get_global_id(0), next = i < n ? i + 1 : i;
  if (in[i] % 5)
    vstore2(vload2(min(next, 60), in).yx, 2 * i - (i & (n - 1)), out);
}

// Rows of four or eight items, which are shorter than a vector.
KERNEL(short_rows, uint) {
  uint i = get_global_id(0), row = i / 4, column = i % 4;
  uint3 own = vload3(row * n + column, in), shared = vload3(row * 5, in);
  vstore3(own.zxy + shared, i / 8 * n + i % 8, out);
  out[2000 + row * n + column] = in[column] + in[row];
}
