// A mapping's idle threads left and re-entered the loop in which they attend barriers.
// launch: global=28,4 local=24,2 offset=0,0 n=15 m=-2 aliased=0
__attribute__((reqd_work_group_size(24, 2, 1)))
kernel void idle_threads(global uint *a, global uint *same, global int *b, global uint *sums, global const ulong *in, global const uint *words, local uint *scratch, uint n, int m, uint zero) {
  const uint gx = get_global_id(0);
  const uint nx = get_global_size(0);
  const int gy = get_global_id(1);
  const uint g = gy * nx + gx;
  uint digest = 0;
  barrier(CLK_GLOBAL_MEM_FENCE);
  barrier(CLK_GLOBAL_MEM_FENCE);
  sums[4096 + g] = digest;
}
