// LLVM dropped the test that `% 4` does not wrap, where items run one at a time or in their own loop.
// launch: global=16,1 local=16,4 offset=0,0 n=37 m=4 aliased=0
kernel void index_that_wraps_in_two_bits(global uint *a, global uint *same, global uint *b, global uint *sums, global const long *in, global const uint *words, local uint *scratch, uint n, int m, uint zero) {
  const uint g = get_global_linear_id();
  // The item's own loop.
  uint sum = 0;
  for (int i = 0; i < 64; i++)
    sum += words[i % 4 * 4] ^ words[g + n + i];
  a[g] = sum;
  barrier(CLK_GLOBAL_MEM_FENCE);
  // The loop over the items, where they run one at a time.
  sums[4096 + g] = words[(int)get_local_id(0) % 4 * 4];
}
