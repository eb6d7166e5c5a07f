// The result depends on the order of the items.
// launch: global=32 local=16 offset=0 n=3 m=1 aliased=0
kernel void races(global uint *a, global uint *same, global uint *b, global uint *sums, global const uint *in,
    global const uint *words, local uint *scratch, uint n, int m, uint zero) {
#ifdef BUILTIN
  b[0] = get_global_id(0);
#endif
}
