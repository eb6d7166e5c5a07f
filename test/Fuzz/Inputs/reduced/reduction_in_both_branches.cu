// The lanes of one mask meet at reductions in different branches.
// launch: global=256 local=256 offset=0 n=6 m=-2 aliased=0
extern "C" __global__ void reduce_apart(uint *a, uint *same, uchar *b, uint *sums, const short *in, const uint *words, uint n, int m, uint zero) {
  const size_t gx = (blockIdx.x * blockDim.x + threadIdx.x);
  const size_t nx = (gridDim.x * blockDim.x);
  const size_t ny = (gridDim.y * blockDim.y);
  const size_t nz = (gridDim.z * blockDim.z);
  const size_t g = gx;
  const size_t items = nx * ny * nz;
  uint v1 = words[524287 - (items - 1 - g) * 1];
  uint v2 = (uint)1;
  if (((v1 & 2) != 0)) {
    v2 ^= __reduce_min_sync(~0u, (int)(uint)1);
  } else {
    same[g + 0 * 1] ^= __reduce_min_sync(~0u, (int)2u);
  }
}
