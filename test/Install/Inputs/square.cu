#include <cstdio>

__global__ void square(int *data) { data[threadIdx.x] = threadIdx.x * threadIdx.x; }

int main() {
  int *data;
  cudaMallocManaged(&data, 4 * sizeof(int));
  square<<<1, 4>>>(data);
  cudaDeviceSynchronize();
  std::printf("%d %d %d %d\n", data[0], data[1], data[2], data[3]);
}
