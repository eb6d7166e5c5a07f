// Lanes share the loop of one item, whose length they do not divide.
// launch: global=60 local=12 n=131 crc=8238c73c
// launch: global=7 local=1 n=41 crc=f3f9b424
// launch: global=50 local=25 n=200 crc=b3518c0a
kernel void test(global uint *out, global const uint *in, uint n) {
  int first = get_global_id(0) * n;
  for (int i = 0; i < n; ++i)
    if (first + i < 8000)
      out[first + i] += in[first + i] + 3 * i + get_global_id(0);
}
