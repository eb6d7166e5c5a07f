// Neighbouring items read neighbouring or equal elements, up to both ends of the buffer, or just fail to.
// launch: global=256 local=64 n=3 crc=358b8b2d
// launch: global=222 local=37 n=8 crc=9233a97a
// launch: global=256 local=128 n=16 crc=30998126
// launch: global=256 local=128 n=17 crc=a05832fc
// launch: global=256 local=64 n=33 crc=780dce59
// launch: global=256 local=64 n=300 crc=a5fd422f
kernel void test(global uint *out, global const uint *in, uint n) {
  int g = get_global_id(0), rising = (int)(g * (n / 8.0f));
  global const uchar *bytes = (global const uchar *)in;
  global const ushort *shorts = (global const ushort *)in;
  out[g] = in[g / 2] + 3 * in[16383 - rising];
  out[300 + g] = bytes[rising] + 3 * bytes[65535 - g / 3] + 5 * (bytes + n)[g * n / 5];
  out[600 + g] = shorts[g | 1] + 3 * shorts[32767 - rising];
  uchar4 pixel = vload4(16382 - rising, bytes + n % 5);
  out[900 + g] = as_uint(pixel.wzxy);
  uint2 pair = vload2(g / 3, in + n);
  out[1200 + g] = pair.x - pair.y;
  uchar3 triple = vload3(g / 2, bytes + 1);
  out[1500 + g] = triple.x + 3 * triple.y + 5 * triple.z;
  out[1800 + g] = in[abs(g - (int)n - 5)];
  if (in[g] % n) out[2100 + g] = in[(g - 1) / 2 + (g == 0)] + bytes[rising];
  if (g >= 21) out[2400 + g] = in[(g - 21) >> 1];
}
