// Each iteration reads what the last one wrote, so lanes must not share the loop.
// launch: global=60 local=12 n=131 crc=3682873b
kernel void test(global uint *out, global const uint *in, uint n) {
  int first = get_global_id(0) * n;
  for (int i = 1; i < n; ++i)
    out[first + i] = 3 * out[first + i - 1] + in[first + i];
}
