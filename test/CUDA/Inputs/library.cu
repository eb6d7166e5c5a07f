__device__ int calls = 100;
static __constant__ int bias = 1;

__device__ int position() {
  atomicAdd(&calls, 1);
  return threadIdx.x + bias;
}
