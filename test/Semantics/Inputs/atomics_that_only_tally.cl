// Updates whose results nobody reads, to more addresses than any cache of them would hold.
// launch: global=16384 local=64 n=16384 crc=fc5645c7
// launch: global=3700 local=37 n=5 crc=98b46d34
// launch: global=8192 local=256 n=1500 crc=503aa1d6
kernel void test(global uint *out, global const uint *in, uint n) {
  uint x = in[get_global_id(0)];
  atomic_add(out + x % n, x);
  if (x & 1) atomic_dec(out + (x >> 20));
  for (uint i = 0; i < x % 3; ++i) atomic_sub(out + 1024 * i, x >> 7);
  if (get_local_id(0) == 3) atomic_inc(out + 16383);
}
