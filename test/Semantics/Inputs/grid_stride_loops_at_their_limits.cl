// Grid-stride loops that start below zero, start with a wrap, take two elements a step, or carry a sum.
// launch: global=256 local=64 n=3999 crc=4be93a9e
// launch: global=1024 local=128 n=3072 crc=7ea31855
// launch: global=1024 local=1024 n=3073 crc=a63a4546
// launch: global=300 local=100 offset=5 n=304 crc=e4cbb969
// launch: global=300 local=100 offset=5 n=305 crc=caf5a76a
// launch: global=2048 local=256 n=100 crc=8ccc3ba2
// launch: global=128 local=64 n=0 crc=db3a3c46
kernel void test(global uint *out, global const uint *in, uint n) {
  int id = get_global_id(0), step = get_global_size(0);
  for (int i = id - 70; i < (int)n - 70; i += step) out[i + 70] += in[i + 70];
  for (uint u = id - 3; u < n; u += step) out[4000 + u] += u + 1;
  for (int i = 2 * id; i < (size_t)n; i += 2 * step)
    for (int j = i; j < i + 2 && j < n; ++j) out[8000 + j] += in[j];
  uint sum = 0;
  size_t k = get_global_id(0);
  for (; n > k; k += get_global_size(0)) sum = sum * 5 + in[k];
  out[12000 + id] = sum + k;
}
