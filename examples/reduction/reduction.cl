// Each group sums its part of `values`, halving the active items at each step,
// and adds the result to `*total`. The local size is a power of two.
kernel void sum(global int *total, global const int *values, int n,
                local int *partial) {
  int i = get_global_id(0), lane = get_local_id(0);
  partial[lane] = i < n ? values[i] : 0;
  for (int active = get_local_size(0) / 2; active > 0; active /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < active)
      partial[lane] += partial[lane + active];
  }
  if (lane == 0)
    atomic_add(total, partial[0]);
}
