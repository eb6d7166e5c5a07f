// The test of a guessed stride compared vectors of pointers, from which LLVM made invalid IR.
// The offset selects an object's fallback, where no buffer is known to be small.
// launch: global=16 local=16 offset=0 n=23 m=6 aliased=0
// launch: global=16 local=16 offset=1 n=23 m=6 aliased=0
kernel void guessed_stride(global float *a, global float *same, global ulong *b, global uint *sums, global const uint *in, global const uint *words, local uint *scratch, uint n, int m, uint zero) {
  const uint gx = get_global_id(0) - get_global_offset(0);
  const uint nx = get_global_size(0);
  const uint gy = get_global_id(1) - get_global_offset(1);
  const uint ny = get_global_size(1);
  const uint nz = get_global_size(2);
  const uint g = gy * nx + gx;
  const ushort items = nx * ny * nz;
  int array3[9];
  for (int k = 0; k < 9; k++) array3[k] = (int)1;
  size_t i6 = 0;
  uint digest = 0;
  i6 = 0;
  if ((((uint)m & 1) != 0)) goto middle5;
  top4:;
  middle5:;
  array3[(((uint)m + 3) % 9)] = (int)(as_uint(a[(items - 1 - g) + 0 * 1024] + 0));
  if (++i6 < 4 && ((size_t)nx <= (size_t)(size_t)17)) goto top4;
  a[(items - 1 - g) + 0 * 1024] = (float)1 + 0;
  digest = digest * 31 + fold(array3[0]);
  sums[4096 + g] = digest;
}
