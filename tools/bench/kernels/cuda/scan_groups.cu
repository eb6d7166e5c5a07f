extern "C" __global__ void scan_groups(unsigned *out, const unsigned *in) {
  __shared__ unsigned sums[256];
  int l = threadIdx.x, i = blockIdx.x * blockDim.x + l;
  sums[l] = in[i];
  __syncthreads();
  for (int distance = 1; distance < 256; distance *= 2) {
    unsigned before = l >= distance ? sums[l - distance] : 0;
    __syncthreads();
    sums[l] += before;
    __syncthreads();
  }
  out[i] = sums[l];
}
