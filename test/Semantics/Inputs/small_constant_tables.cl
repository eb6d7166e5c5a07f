// Tables that fit a few vectors, of every element size, and with a ragged end.
// launch: global=256 local=64 n=1 crc=aa430e90
// launch: global=111 local=37 n=3 crc=5cd31aea
#define FOUR(f, i) f(i), f(i + 1), f(i + 2), f(i + 3)
#define SIXTEEN(f, i) FOUR(f, i), FOUR(f, i + 4), FOUR(f, i + 8), FOUR(f, i + 12)
#define SIXTY_FOUR(f, i) SIXTEEN(f, i), SIXTEEN(f, i + 16), SIXTEEN(f, i + 32), SIXTEEN(f, i + 48)
#define WORD(i) ((i) + 1u) * 2654435761u
#define BYTE(i) WORD(i) >> 24
#define SHORT(i) WORD(i) >> 17
#define RECORD(i) {BYTE(i), BYTE(i + 9), SHORT(i), i + 0.5f}
constant uchar few[7] = {FOUR(BYTE, 0), 1, 2, 3};
constant uchar box[256] = {SIXTY_FOUR(BYTE, 0), SIXTY_FOUR(BYTE, 64), SIXTY_FOUR(BYTE, 128), SIXTY_FOUR(BYTE, 192)};
constant short shorts[65] = {SIXTY_FOUR(SHORT, 0), -5};
constant uint words[36] = {SIXTEEN(WORD, 0), SIXTEEN(WORD, 16), FOUR(WORD, 32)};
constant struct {
  uchar low, high;
  ushort middle;
  float weight;
} records[16] = {SIXTEEN(RECORD, 0)};

kernel void test(global uint *out, global const uint *in, uint n) {
  uint g = get_global_id(0), x = in[g];
  out[g] = few[x % 7] + 3 * box[x >> 24] + 5 * shorts[x % 65] + words[x % 36];
  out[300 + g] = records[x & 15].low + 3 * records[x & 15].high + 5 * records[x >> 28].middle + as_uint(records[x >> 28].weight);
  out[600 + g] = records[x >> 9 & 15].high + as_ushort(vload2(x % 100, box + 1));
  if (x % n == 0) out[900 + g] = (words + n)[x % n ? x : x >> 27];
}
