extern "C" __global__ void histogram(unsigned *counts,
                                     const unsigned char *bytes, int n) {
  __shared__ unsigned bins[256];
  int l = threadIdx.x;
  bins[l] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += gridDim.x * blockDim.x)
    atomicAdd(&bins[bytes[i]], 1);
  __syncthreads();
  atomicAdd(&counts[l], bins[l]);
}
