// Inactive lanes of contiguous loads and stores lie before a buffer's start or past its end.
// launch: global=128 local=64 n=5 crc=8e548c62
// launch: global=111 local=37 n=29 crc=1616e465
// launch: global=256 local=256 n=100 crc=42e9b531
#define AT_BOTH_ENDS(T, slot)                                                \
  {                                                                          \
    int count = 65536 / sizeof(T), low = g - (int)n, high = count + low;     \
    global const T *from = (global const T *)in;                             \
    if (low >= 0 && in[g] & 6) out[1000 + slot * 300 + g] = from[low];       \
    if (high < count && in[g] & 9) out[1000 + slot * 300 + g] = from[high];  \
  }
kernel void test(global uint *out, global const uint *in, uint n) {
  int g = get_global_id(0);
  AT_BOTH_ENDS(uchar, 0)
  AT_BOTH_ENDS(ushort, 1)
  AT_BOTH_ENDS(uint, 2)
  AT_BOTH_ENDS(ulong, 3)
  if (g >= n && in[g] % 3) ((global uchar *)out)[g - (int)n] = g;
  if (g < n && in[g] % 5) ((global ushort *)out)[32768 + g - (int)n] = in[g];
}
