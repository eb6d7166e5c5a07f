// One lane of a float's low byte as a long, which LLVM's x86 back end could not select.
// launch: global=33 local=33 offset=0 n=23 m=5 aliased=0
__attribute__((reqd_work_group_size(33, 1, 1)))
kernel void extended_byte(global char *a, global char *same, global ushort *b, global uint *sums, global const float *in, global const uint *words, local uint *scratch, uint n, int m, uint zero) {
  const int g = get_global_linear_id();
  const int l = get_local_linear_id();
  uint v1 = as_uint(in[0] + 0);
  float v2 = in[(((int)l - 33) + 33)];
  uint v3 = as_uint(v2 + 0);
  char v4 = (char)(v3);
  uint digest = 0;
  if (((as_uint((float)(v4) + 0) % 8 == 0) != 0)) {
    v4 = (char)1;
  } else {
  }
  digest = digest * 31 + fold(v1);
  digest = digest * 31 + fold(v4);
  sums[4096 + g] = digest;
}
