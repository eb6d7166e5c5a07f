// The lanes of one mask wait at different kinds of instruction.
// launch: global=32 local=32 offset=0 n=3 m=1 aliased=0
extern "C" __global__ void strands(uint *a, uint *same, uint *b, uint *sums, const uint *in,
    const uint *words, uint n, int m, uint zero) {
  b[threadIdx.x] = threadIdx.x < n ? __any_sync(~0u, 1) : __all_sync(~0u, 1);
}
