// Dividends on and beside multiples of their divisor, of every size and sign, up to the ends of each type.
// launch: global=4096 local=64 n=1 crc=b0ed8cf4
// launch: global=4096 local=64 n=3 crc=9c5ecaf3
// launch: global=3700 local=37 n=49 crc=8e787755
// launch: global=4096 local=64 n=65535 crc=e3320e1d
// launch: global=4096 local=64 n=4294967295 crc=ae86f8e5
#define MIX(x) hash = (hash ^ (ulong)(x)) * 0x9e3779b97f4a7c15ul, hash ^= hash >> 29
#define DIVIDE(U, S, divisor)                          \
  {                                                    \
    U d = (U)(divisor) ? (U)(divisor) : 1;             \
    U x = (U)top / d * d + (U)(step % 3 - 1);          \
    MIX((U)(x / d)), MIX((U)(x % d));                  \
    if ((S)d != -1) MIX((S)x / (S)d), MIX((S)x % (S)d); \
  }
kernel void test(global uint *out, global const uint *in, uint n) {
  uint g = get_global_id(0);
  ulong hash = 0;
  for (int step = 0; step < 24; ++step) {
    ulong a = upsample(in[g + step], in[2 * g + step]), b = upsample(in[3 * g + step], a & 1 ? n : ~n);
    ulong top = step < 3 ? ~0ul : step < 6 ? 1ul << 63 | 0x80008000 : a >> (b >> 58 & step);
    b = (long)b >> (a >> 8 & 63);
    DIVIDE(ulong, long, b)
    DIVIDE(ulong, long, n)
    DIVIDE(ulong, long, 1000000007)
    DIVIDE(ulong, long, -3)
    DIVIDE(uint, int, b)
    DIVIDE(uint, int, n)
    DIVIDE(ushort, short, b)
  }
  vstore2(as_uint2(hash), g, out);
}
