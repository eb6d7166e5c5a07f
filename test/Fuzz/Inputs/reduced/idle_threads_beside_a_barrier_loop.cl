// The loop in which idle threads attend barriers had a second entry, at the start of the item.
// launch: global=16 local=16 offset=0 n=33 m=0 aliased=0
// Items may return while others wait at a barrier.
kernel void idle(global ulong *a, global ulong *same, global float *b, global uint *sums, global const int *in, global const uint *words, local uint *scratch, uint n, int m, uint zero) {
  const uint g = get_global_linear_id();
  if (g != 1) return;
  for (size_t i = n % 5; i > 0; i--) {
    barrier(CLK_LOCAL_MEM_FENCE);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  sums[4096 + g] = 0;
}
