// One element for each work-item. The range may be rounded up past `n`.
kernel void add(global float *sum, global const float *a,
                global const float *b, int n) {
  int i = get_global_id(0);
  if (i < n)
    sum[i] = a[i] + b[i];
}

// Sixteen adjacent elements for each work-item.
kernel void add_16(global float *sum, global const float *a,
                   global const float *b, int n) {
  int first = get_global_id(0) * 16;
  for (int i = first; i < min(first + 16, n); i++)
    sum[i] = a[i] + b[i];
}
