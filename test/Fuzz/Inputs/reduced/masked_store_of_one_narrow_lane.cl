// A masked store of one lane of a truncated vector, which LLVM's x86 back end made too wide.
// launch: global=4,8 local=4,8 offset=0,0 n=16 m=3 aliased=0
__attribute__((reqd_work_group_size(4, 8, 1)))
kernel void one_narrow_lane(global short *a, global short *same, global uint *b, global uint *sums, global const short *in, global const uint *words, local uint *scratch, uint n, int m, uint zero) {
  const uint wx = get_group_id(0);
  const uint sx = get_local_size(0);
  const uint wy = get_group_id(1);
  const uint sy = get_local_size(1);
  const uint wz = get_group_id(2);
  const uint l = get_local_linear_id();
  const int mates = sx * sy;
  const uint group = (wz * get_num_groups(1) + wy) * get_num_groups(0) + wx;
  const uint base = group * get_enqueued_local_size(0) * get_enqueued_local_size(1);
  global uint *tile = sums + 2176 + base;
  tile[l] = (uint)1;
  barrier(CLK_GLOBAL_MEM_FENCE);
  same[(base + l) * 4 + 0 * 1] = (short)(tile[(long)l % mates]);
  barrier(CLK_GLOBAL_MEM_FENCE);
}
