// A cast out of range was poison, and took the loop and the store after it along.
// launch: global=64,1 local=64,2 offset=0,0 n=25 m=1 aliased=0
kernel void wild_bound(global char *a, global char *same, global long *b, global uint *sums, global const uint *in, global const uint *words, local uint *scratch, uint n, int m, uint zero) {
  const size_t gx = get_global_id(0) - get_global_offset(0);
  const size_t nx = get_global_size(0);
  const size_t gy = get_global_id(1) - get_global_offset(1);
  const size_t g = gy * nx + gx;
  uint v1 = in[0];
  uint digest = 0;
  {
    short t = UNSPECIFIED(short, 1e20f);
    for (int k = t & 3; k >= 0; k--) v1 += zero + !k;
  }
  digest = digest * 31 + fold(v1);
  sums[4096 + g] = digest;
}
