// A conversion that is out of range, or the fourth component of three, may be any value of its type, but no other.
// launch: global=64 local=32 n=1000 crc=e3126c7f
// launch: global=37 local=37 n=4000000000 crc=6a00e169
constant uint table[256] = {1, 2, 3};

kernel void test(global uint *out, global const uint *in, uint n) {
  uint g = get_global_id(0);
  float x = (float)(in[g] >> 20) * n;
  // Stores keep the comparisons below from being folded by type.
  global uint *seen = out + 1024 + g;
  volatile global uint *back = seen;
  seen[0] = (uchar)x;
  seen[1 * 64] = (char)x + 128;
  seen[2 * 64] = (ushort)-x >> 8;
  seen[3 * 64] = ((short)(double)x >> 8) + 128;
  seen[4 * 64] = convert_uchar4((float4)(x, -x, x * x, 1)).z;
  seen[5 * 64] = (uint)x >> 24;
  seen[6 * 64] = (uchar)1e9f | table[(uchar)2e9f];
  seen[8 * 64] = as_uint(1e9f);
  *(global float *)&seen[8 * 64] = (uchar)1e9f;
  seen[6 * 64] |= back[8 * 64] > as_uint(255.0f) ? 256 : 0;
  back[8 * 64] = 0;
  seen[7 * 64] = as_uint4((uint3)(g, n, 3)).w & 255;
  uint passed = 0;
  for (uint i = 0; i < 8; i++) {
    passed |= (back[i * 64] < 256) << i;
    back[i * 64] = 0;
  }
  out[g] = passed;
}
