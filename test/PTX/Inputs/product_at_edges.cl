// The items of a tile disagree on a guard, within which they share a loop.
// launch: global=64,48 local=8,8 n=45 crc=1bc9aeee
// launch: global=40,21 local=5,3 n=17 crc=0e0ca1ed
// launch: global=32,32 local=16,16 n=32 crc=2688e6d7
kernel void test(global uint *out, global const uint *in, uint n) {
  int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
  if (x == 0 || y == 0 || x >= n || y >= n)
    return;
  uint sum = 0;
  for (int k = 0; k < n; ++k)
    sum += in[y * width + k] * in[k * width + x] + k;
  out[y * width + x] = sum;
}
