// A minimum or maximum returns what it found, whether or not it changes that.
// launch: global=256 local=64 n=7 crc=6643c126
// launch: global=111 local=37 n=100 crc=76a78cb5
kernel void test(global uint *out, global const uint *in, uint n) {
  uint g = get_global_id(0), x = in[g], sum = 0;
  for (int i = 0; i < 5; ++i) {
    sum = sum * 3 + atomic_max(out + g, in[g + i]);
    sum = sum * 3 + atomic_min((global int *)out + 300 + g, (int)in[g + i]);
  }
  out[600 + g] = sum;
  atomic_max((global int *)out + 900 + x % n, (int)x);
  atomic_add(out + 1100, x);
  atomic_xor(out + 1101, x);
}
