// Loops that share a range among a group's items: nested, inclusive, from a linear id, and reached by only some.
// launch: global=128 local=64 n=200 crc=228ce6bf
// launch: global=128 local=64 n=63 crc=8ead6eac
// launch: global=111 local=37 n=74 crc=0bb32d5a
// launch: global=32,8 local=16,8 n=255 crc=67370fa3
// launch: global=10,3 local=5,3 n=14 crc=36ae04f8
// launch: global=64 local=32 n=0 crc=68df4451
kernel void test(global uint *out, global const uint *in, uint n) {
  int l = get_local_id(1) * get_local_size(0) + get_local_id(0);
  int items = get_local_size(0) * get_local_size(1);
  out += get_group_id(0) * 4096;
  for (int i = l; i <= (int)n; i += items) out[i] += in[i];
  for (int row = 0; row < 3; ++row)
    for (uint i = row * 5 + l; i < n + row; i += items) out[(row + 1) * 300 + i] += in[i] + row;
  uint sum = 0;
  int i = l - 9;
  if (in[l] & 3)
    for (; (int)n - 9 >= i; i += items) sum = sum * 3 + in[i + 9];
  for (uint u = l - 2; u <= n; u += items) sum += u;
  out[2000 + l] = sum + i;
}
