typedef struct {
  int scale;
  float shift;
} Affine;

kernel void add(global int *a, global const int *b, int n) {
  int i = get_global_id(0);
  if (i < n)
    a[i] += b[i];
}

kernel void reverse(global float *data, local float *scratch) {
  scratch[get_local_id(0)] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = scratch[get_local_size(0) - 1 - get_local_id(0)];
}

kernel void ids(global int *out) {
  size_t x = get_global_id(0), y = get_global_id(1);
  out[(y - get_global_offset(1)) * get_global_size(0) + x - get_global_offset(0)] =
      100 * y + x;
}

kernel void values(global double *out, char new, ulong class, float3 v, Affine f) {
  out[0] = new;
  out[1] = class >> 60;
  out[2] = v.x + 10 * v.y + 100 * v.z;
  out[3] = f.scale + f.shift;
}

__attribute__((reqd_work_group_size(4, 1, 1)))
kernel void flag(global float4 *out) { out[get_global_id(0)] *= 2; }
