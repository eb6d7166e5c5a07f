// Indices of either sign and every width, with full, sparse and empty masks.
// launch: global=256 local=64 n=1 crc=b67dc557
// launch: global=111 local=37 n=3 crc=48e39204
// launch: global=512 local=128 n=40 crc=bb6cb4af
kernel void test(global uint *out, global const uint *in, uint n) {
  uint g = get_global_id(0), x = in[g], r = 0;
  global const short *middle = (global const short *)(in + 8192);
  bool active = x % n == 0;
  int near = active ? (int)x >> 18 : x;
  long far = active ? (long)(x >> 17) - 16384 : (long)x << 20;
  uint place = active ? g * 37 % 1024 : x;
  for (int k = 0; k < 40; ++k) r = r * 0x9e3779b1 + (x >> k % 32 ^ r >> 7);
  if (active) {
    r += middle[near] * 3 + middle[far] + ((global const uchar *)in)[x >> 16];
    r ^= ((global const ulong *)in)[x >> 19] >> 9;
    ((global uchar *)(out + 1024))[place] = r;
    ((global ushort *)(out + 4096))[-(int)place] = r >> 8;
    out[8192 + place] = r;
  }
  out[g] = r;
}
