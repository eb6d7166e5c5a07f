// One addition, with the work shared out among work-items in every usual way.

kernel void vector_add(global int *c, global const int *a, global const int *b, int n) {
  int i = get_global_id(0);
  if (i < n)
    c[i] = a[i] + b[i];
}

kernel void add_16_per_item(global int *c, global const int *a, global const int *b, int n) {
  int first = get_global_id(0) * 16;
  for (int i = 0; i < 16; ++i)
    c[first + i] = a[first + i] + b[first + i];
}

kernel void add_chunked(global int *c, global const int *a, global const int *b, int n) {
  int items = get_global_size(0);
  int chunk = (n + items - 1) / items;
  int begin = chunk * get_global_id(0);
  for (int i = begin; i < begin + chunk; ++i)
    if (i < n)
      c[i] = a[i] + b[i];
}

kernel void add_grid_stride(global int *c, global const int *a, global const int *b, int n) {
  for (int i = get_global_id(0); i < n; i += get_global_size(0))
    c[i] = a[i] + b[i];
}
