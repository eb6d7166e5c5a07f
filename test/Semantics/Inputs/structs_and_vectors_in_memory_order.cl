// Short vectors whose components are treated alike, or almost alike, and structs with an odd number of fields.
// launch: global=128 local=64 n=3 crc=fa69fc7c
// launch: global=111 local=37 n=1 crc=4c25fca9
#define ROTATE_FIELDS(T, count, start)                              \
  {                                                                 \
    global const T *from = (global const T *)in + g * count;        \
    global T *to = (global T *)(out + start) + g * count;           \
    _Pragma("unroll") for (int i = 0; i < count; ++i) to[i] = from[(i + 2) % count] + from[0] * i; \
  }
kernel void test(global uint *out, global const uint *in, uint n) {
  uint g = get_global_id(0);
  uint4 a = vload4(g, in), b = vload4(g + 200, in), k = (uint4)(n, n + 1, 7, 2 * n);
  vstore4(min(a, b) * k + (a >> 3), g, out);
  vstore4(a < b ? a - k : b.yxzw, g, out + 512);
  vstore4((uint4)(a.x + k.x, a.y + k.y, a.z - k.z, a.w + k.w), g, out + 1024);
  if (a.x % n == 0) vstore4(convert_uchar4(a + k) ^ vload4(g, (global const uchar *)in), g, (global uchar *)(out + 1536));
  vstore3(vload3(g, in) * k.xyz, g, out + 1700);
  uint4 sum = k, other = 0;
  for (uint i = 0; i < 5; ++i) sum = sum * in[g + i] + vload4(min(g + i, 100u), in);
  for (uint i = 0; i < a.y % 7; ++i) {
    switch (in[i] % 4) {
      case 0: case 1: continue;
      case 2: other ^= vload4(g + i, in);
    }
    other += vload4(in[g + i] % 99, in);
  }
  vstore4(sum, g, out + 9000);
  vstore4(other + sum, g, out + 10000);
  ROTATE_FIELDS(uint, 5, 2200)
  ROTATE_FIELDS(uint, 7, 3000)
  ROTATE_FIELDS(ulong, 3, 4000)
  ROTATE_FIELDS(ushort, 9, 5000)
  ROTATE_FIELDS(uchar, 5, 6000)
  ROTATE_FIELDS(uint, 10, 7000)
}
