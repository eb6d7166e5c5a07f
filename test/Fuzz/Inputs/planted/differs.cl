// Only the oracle defines BUILTIN.
// launch: global=32 local=16 offset=0 n=3 m=1 aliased=0
kernel void differs(global uint *a, global uint *same, global uint *b, global uint *sums, global const uint *in,
    global const uint *words, local uint *scratch, uint n, int m, uint zero) {
#ifndef BUILTIN
  b[get_global_id(0)] ^= get_global_id(0) == 21;
#endif
}
