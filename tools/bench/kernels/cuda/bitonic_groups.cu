extern "C" __global__ void bitonic_groups(unsigned *out, const unsigned *in) {
  __shared__ unsigned keys[256];
  unsigned l = threadIdx.x;
  keys[l] = in[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  for (unsigned size = 2; size <= 256; size *= 2) {
    for (unsigned gap = size / 2; gap > 0; gap /= 2) {
      unsigned other = l ^ gap;
      if (other > l) {
        unsigned a = keys[l], b = keys[other];
        if ((a > b) == ((l & size) == 0)) {
          keys[l] = b;
          keys[other] = a;
        }
      }
      __syncthreads();
    }
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = keys[l];
}
