// LLVM hoisted the search for the last active lane out of its guard, and indexed the stack with the result.
// launch: global=5,2,3 local=5,2,3 offset=0,0,0 n=35 m=1 aliased=0
kernel void k110039(global uint4 *a, global uint4 *same, global uint *b, global uint *sums, global const uint4 *in, global const uint *words, local uint *scratch, uint n, int m, uint zero) {
  const uint gx = get_global_id(0);
  const uint lx = get_local_id(0);
  const uint wx = get_group_id(0);
  const uint sx = get_local_size(0);
  const uint nx = get_global_size(0);
  const uint gy = get_global_id(1);
  const uint ly = get_local_id(1);
  const uint wy = get_group_id(1);
  const uint sy = get_local_size(1);
  const uint ny = get_global_size(1);
  const uint gz = get_global_id(2);
  const uint lz = get_local_id(2);
  const size_t wz = get_group_id(2);
  const uint nz = get_global_size(2);
  const uint g = (gz * ny + gy) * nx + gx;
  const uint l = (lz * sy + ly) * sx + lx;
  const ushort items = nx * ny * nz;
  const uint group = (wz * get_num_groups(1) + wy) * get_num_groups(0) + wx;
  const uint lanes = get_sub_group_size();
  uint v1 = 1u;
  int array2[2];
  for (int k = 0; k < 2; k++) array2[k] = (int)1;
  local uint *tile = scratch;
  tile[l] = (a[g + 1 * items].s1 + b[((gx * ny + gy) * nz + gz) + 0 * 1024]);
  uint i3 = 0;
  uint digest = 0;
  array2[(((((int)nz - 16) + 1) + 15) % 2)] ^= (int)(b[((gx * ny + gy) * nz + gz) + ((int)(ushort)((int)items + 0) % 2) * 1024]);
  for (i3 = (size_t)sy; i3 > 0; i3--) {
    b[((gx * ny + gy) * nz + gz) + tile[l] % 2 * 1024] ^= sub_group_broadcast((uint)words[words[(int)(ushort)((int)gx + 65534)] % 524288], n % lanes);
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    if (lx + ly + lz == 0) sums[128 + group] += (words[tile[l] % 524288] & v1);
  }
  v1 = (uint)(((tile[l] + tile[l]) >= b[((gx * ny + gy) * nz + gz) + 1 * 1024]) ? ((uint)gx ^ tile[l]) : tile[l]);
  array2[((((int)m + 1) + 33) % 2)] ^= sub_group_reduce_add((uint)((uint)lx - tile[l]));
  digest = digest * 31 + fold(v1);
  digest = digest * 31 + fold(array2[0]);
  digest = digest * 31 + fold(tile[l]);
  sums[4096 + g] = digest;
}
