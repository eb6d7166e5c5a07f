// Items wait at different barriers.
// launch: global=32 local=16 offset=0 n=3 m=1 aliased=0
kernel void diverges(global uint *a, global uint *same, global uint *b, global uint *sums, global const uint *in,
    global const uint *words, local uint *scratch, uint n, int m, uint zero) {
  if (get_local_id(0) < n)
    barrier(CLK_LOCAL_MEM_FENCE);
  barrier(CLK_LOCAL_MEM_FENCE);
}
