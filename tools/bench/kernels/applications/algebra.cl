kernel void gemv_transposed(global float *y, global const float *a, global const float *x, int n) {
  int column = get_global_id(0);
  if (column < n) {
    y[column] = 0;
    for (int row = 0; row < n; ++row)
      y[column] += a[row * n + column] * x[row];
  }
}

kernel void gemv_row_per_group(global float *y, global const float *a, global const float *x, int n) {
  local float partial[64];
  int l = get_local_id(0), row = get_group_id(0);
  float sum = 0;
  for (int k = l; k < n; k += 64)
    sum += a[row * n + k] * x[k];
  partial[l] = sum;
  for (int step = 32; step > 0; step >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < step)
      partial[l] += partial[l + step];
  }
  if (l == 0)
    y[row] = partial[0];
}

// A times its transpose: neighbouring items read down a column.
kernel void syrk(global float *c, global const float *a, int n) {
  int j = get_global_id(0), i = get_global_id(1);
  if (i < n && j < n) {
    float sum = 0;
    for (int k = 0; k < n; ++k)
      sum += a[i * n + k] * a[j * n + k];
    c[i * n + j] = sum;
  }
}

kernel void dot_product(global double *sums, global const double *a, global const double *b, uint n,
                        local double *partial) {
  size_t l = get_local_id(0);
  double sum = 0;
  for (size_t i = get_global_id(0); i < n; i += get_global_size(0))
    sum += a[i] * b[i];
  partial[l] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint step = 1; step < get_local_size(0); step *= 2) {
    if (l % (2 * step) == 0)
      partial[l] += partial[l + step];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (l == 0)
    sums[get_group_id(0)] = partial[0];
}

// A group of 16 factors a 16x16 block, one item a row.
kernel void lu_blocks(global float *out, global const float *in) {
  local float block[16][16];
  int l = get_local_id(0), base = get_group_id(0) * 256;
  for (int i = 0; i < 16; ++i)
    block[i][l] = in[base + i * 16 + l];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int k = 0; k < 15; ++k) {
    if (l > k) {
      block[l][k] /= block[k][k];
      for (int j = k + 1; j < 16; ++j)
        block[l][j] -= block[l][k] * block[k][j];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int i = 0; i < 16; ++i)
    out[base + i * 16 + l] = block[i][l];
}

// One step of Gaussian elimination, with the first dimension running down the rows.
kernel void eliminate_by_columns(global float *out, global const float *a, int n, int pivot) {
  int row = get_global_id(0), column = get_global_id(1);
  if (row > pivot && row < n && column >= pivot && column < n)
    out[row * n + column] = a[row * n + column] - a[row * n + pivot] / a[pivot * n + pivot] * a[pivot * n + column];
}
