// Each item keeps a block of 36 sums, and two values that depend on each other.
// launch: global=128 local=64 n=19 crc=733023af
// launch: global=111 local=37 n=1 crc=5a79b97c
// launch: global=32 local=32 n=0 crc=86f8c29a
kernel void test(global uint *out, global const uint *in, uint n) {
  int g = get_global_id(0), k = 0;
  uint sums[6][6] = {}, a = g, b = 1;
  for (; k < (int)n; ++k) {
#pragma unroll
    for (int i = 0; i < 6; ++i)
#pragma unroll
      for (int j = 0; j < 6; ++j) sums[i][j] += in[(k * 6 + i) * 128 + g] * in[k * 6 + j];
    b += a;
    a ^= b << 1;
  }
#pragma unroll
  for (int i = 0; i < 36; ++i) out[i * 128 + g] = sums[i / 6][i % 6];
  out[8000 + g] = a + k;
}
