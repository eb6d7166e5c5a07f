// The oracle's shuffle reads lane 3, from the other branch. Only it lacks __CUDACC__.
// launch: global=32 local=32 offset=0 n=3 m=1 aliased=0
extern "C" __global__ void shuffles(uint *a, uint *same, uint *b, uint *sums, const uint *in,
    const uint *words, uint n, int m, uint zero) {
#ifdef __CUDACC__
  b[0] = 0;
#else
  if (threadIdx.x == 0)
    b[0] = __shfl_sync(~0u, 1u, n);
  else
    __shfl_sync(~0u, 0x100 + threadIdx.x, 0);
#endif
}
