// A helper with `restrict` parameters reads what its last call wrote.
// launch: global=4,1 local=4,2 offset=0,0 n=2 m=-2 aliased=0
static __attribute__((noinline)) void restrict_in_loop_update5(global uint *restrict to, global const uint *restrict from, int x, global const uint *words, uint n, int m, uint zero) {
  to[0] += from[0];
}
kernel void restrict_in_loop(global uint *a, global uint *same, global int *b, global uint *sums, global const uint *in, global const uint *words, local uint *scratch, uint n, int m, uint zero) {
  const uint gx = get_global_id(0) - get_global_offset(0);
  const uint nx = get_global_size(0);
  const uint gy = get_global_id(1) - get_global_offset(1);
  const ushort g = gy * nx + gx;
  for (int t = 8 - ((((int)nx - 3) + 3) % 2) - 1; t > 0; t--) {
    restrict_in_loop_update5(&a[(uchar)(g + 230) * 8 + ((t - 1) * 1) * 1], &a[(uchar)(g + 230) * 8 + (t * 1) * 1], (int)gy, words, n, m, zero);
  }
}
