// A masked load was folded into the select that keeps its value for the loop's exit, past a store.
// launch: global=24 local=12 offset=0 n=18 m=-2 aliased=0
kernel void k300692(global int *a, global int *same, global int *b, global uint *sums, global const uint *in, global const uint *words, local uint *scratch, uint n, int m, uint zero) {
  const uint gx = get_group_id(0) * get_enqueued_local_size(0) + get_local_id(0);
  const uint lx = get_local_id(0);
  const uint nx = get_global_size(0);
  const uint ny = get_global_size(1);
  const uint nz = get_global_size(2);
  const uint g = gx;
  const ushort l = lx;
  const uint items = nx * ny * nz;
  char v3 = (char)1;
  uint i6 = 0;
  uint digest = 0;
  for (i6 = g; i6 < 1 * items - min((uint)items, n); i6 += items) {
    v3 = (char)(((uint)l + (uint)(a[g + 0 * items])));
    a[i6] ^= (int)1;
  }
  digest = digest * 31 + fold(v3);
  sums[4096 + g] = digest;
}
