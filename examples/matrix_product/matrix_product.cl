#define TILE 16

// c = a * b, for n-by-n matrices where TILE divides n. A group computes one tile
// of c, and brings the tiles of a and b that it needs into local memory.
__attribute__((reqd_work_group_size(TILE, TILE, 1)))
kernel void matrix_product(global float *c, global const float *a,
                           global const float *b, int n) {
  local float a_tile[TILE][TILE], b_tile[TILE][TILE];
  int x = get_local_id(0), y = get_local_id(1);
  int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int first = 0; first < n; first += TILE) {
    a_tile[y][x] = a[row * n + first + x];
    b_tile[y][x] = b[(first + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; k++)
      sum += a_tile[y][k] * b_tile[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}
