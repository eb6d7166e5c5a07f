// RUN: weft-nvcc --check %s -o %t
// RUN: %t | FileCheck %s --check-prefix=CLEAN
// RUN: not %t overrun 2>&1 | FileCheck %s --check-prefix=BOUNDS
// RUN: not %t race 2>&1 | FileCheck %s --check-prefix=RACE

__global__ void rotate(int *data, int reach, bool wait) {
  __shared__ int cells[64];
  cells[threadIdx.x] = __syncthreads_count(threadIdx.x < 5);
  if (wait)
    __syncthreads();
  // RACE: checked.cu:[[#@LINE+1]]
  int next = cells[(threadIdx.x + 32) % 64];
  // BOUNDS: checked.cu:[[#@LINE+1]]
  atomicAdd(&data[threadIdx.x + reach], next);
}

int main(int argc, char **argv) {
  char fault = argc > 1 ? argv[1][0] : 0;
  int *data;
  cudaMallocManaged(&data, 64 * sizeof(int));
  rotate<<<1, 64>>>(data, fault == 'o', fault != 'r');
  // The program ignores the error, and still fails.
  // CLEAN: cudaSuccess 5
  // BOUNDS: cudaErrorIllegalAddress
  cudaError_t error = cudaDeviceSynchronize();
  printf("%s %d\n", cudaGetErrorName(error), data[63]);
}
