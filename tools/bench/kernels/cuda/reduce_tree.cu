extern "C" __global__ void reduce_tree(unsigned *sums, const unsigned *in) {
  extern __shared__ unsigned partial[];
  unsigned l = threadIdx.x;
  partial[l] = in[blockIdx.x * blockDim.x + l];
  __syncthreads();
  for (unsigned step = blockDim.x / 2; step > 0; step /= 2) {
    if (l < step)
      partial[l] += partial[l + step];
    __syncthreads();
  }
  if (l == 0)
    sums[blockIdx.x] = partial[0];
}
