// At -O0 the code generator narrowed a load of a vector twice, and never ended.
// launch: global=32,3 local=16,3 offset=0,0 n=8 m=7 aliased=0
// launch: global=48,8 local=12,8 offset=0,0 n=33 m=-3 aliased=0
// launch: global=10,16 local=2,16 offset=0,0 n=0 m=8 aliased=1
kernel void k404689(global uint *a, global uint *same, global uchar4 *b, global uint *sums, global const uint *in, global const uint *words, local uint *scratch, uint n, int m, uint zero) {
  const int gx = get_group_id(0) * get_enqueued_local_size(0) + get_local_id(0);
  const int lx = get_local_id(0);
  const int wx = get_group_id(0);
  const int nx = get_global_size(0);
  const int gy = get_global_id(1);
  const int ly = get_local_id(1);
  const int wy = get_group_id(1);
  const int ny = get_global_size(1);
  const int wz = get_group_id(2);
  const int nz = get_global_size(2);
  const int g = get_global_linear_id();
  const ushort l = get_local_linear_id();
  const ushort items = nx * ny * nz;
  const int group = (wz * get_num_groups(1) + wy) * get_num_groups(0) + wx;
  const int base = group * get_enqueued_local_size(0) * get_enqueued_local_size(1);
  const int lanes = get_sub_group_size();
  uint v1 = words[(size_t)lx];
  uchar2 v2 = ((uchar2)((uchar)((uint)l)));
  uint v3 = 127u;
  local uchar2 tile[256];
  tile[l] = (v2).s10;
  uint i5 = 0;
  uint i6 = 0;
  int i7 = 0;
  int i9 = 0;
  uint digest = 0;
  for (i5 = 0; i5 < 6; i5++) {
    v3 ^= sub_group_broadcast((uint)(uint)((uint)gx / (((uint)(tile[l].s1) & 63) + 1)), n % lanes);
  }
  v1 ^= (sub_group_any((int)(((int)(int)items < ((int)ly + (int)lx)) & ((int)gx < (int)(int)0))) != 0);
  for (i6 = g; i6 < 3 * items - min((uint)items, n); i6 += items) {
    b[i6].s30 ^= (((((uint)(tile[l].s0) % 64 == 5) != 0) ? ((uchar2)((uchar)(255u))) : ((uchar2)((uchar)((uint)lx)))) + tile[l]);
    for (i7 = (base + l); i7 < min((uint)((base + l) + 2 * 1024), n * 20); i7 += 1024) {
      a[i7] = (((uint)(v2.s0) << 65535u) * 3 + (uint)(v2.s1));
      b[i6] += ((((uchar4)((uchar)(a[i7])))).s0003 >> ((uchar4)((uchar)((ulong)((((uint)l + 2) * -1))), b[i6].s3, (uchar)((uint)gy), (uchar)(v3))));
      a[i7] += ((((((0u * 3 + words[((((int)gy + 1) * 0) + (((int)g * 1) + 3))]) * 3 + words[((((int)gy + 0) * 0) + (((int)g * 1) + 0))]) * 3 + words[((((int)gy + 1) * 0) + (((int)g * 1) + 2))]) * 3 + words[((((int)gy + 0) * 0) + (((int)g * 1) + 2))]) * 3 + words[((((int)gy + 2) * 0) + (((int)g * 1) + 3))]) * 3 + words[((((int)gy + 2) * 0) + (((int)g * 1) + 3))]);
      {
        uint x8 = v1;
        for (i9 = 0; i9 < n && x8 % 16 != 3; i9++)
        x8 = (x8 ^ x8 >> 3) * 77u + words[(((int)(short)((int)(int)((int)group / 64) + 0) + ((int)ny * -1)) + 32784)];
        a[i7] ^= x8;
      }
    }
  }
  digest = digest * 31 + fold(v1);
  digest = digest * 31 + fold(v2.s0);
  digest = digest * 31 + fold(v2.s1);
  digest = digest * 31 + fold(v3);
  digest = digest * 31 + fold(tile[l].s0);
  digest = digest * 31 + fold(tile[l].s1);
  digest = digest * 31 + fold(i5);
  digest = digest * 31 + fold(i7);
  sums[4096 + g] = digest;
}
