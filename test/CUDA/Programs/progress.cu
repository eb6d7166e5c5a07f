// The host sees a kernel's progress while it runs, even without the system's scope.
// RUN: %execute
#include "../Inputs/expect.h"

constexpr int steps = 200;

__global__ void work(int *progress, unsigned *out, int rounds) {
  unsigned x = *out;
  for (int step = 0; step < steps; ++step) {
    for (int i = 0; i < rounds; ++i)
      x = (x ^ x >> 9) * 2891336453u + 1;
    atomicAdd(progress, 1);
  }
  *out = x;
}

int main() {
  int *progress;
  unsigned *out;
  MUST(cudaHostAlloc(&progress, sizeof(int), cudaHostAllocMapped));
  MUST(cudaMalloc(&out, sizeof(unsigned)));
  *progress = 0;
  work<<<1, 1>>>(progress, out, 1000000);
  cudaStreamQuery(0);
  bool late = false;
  for (int seen = 0; seen != steps; seen = *(volatile int *)progress)
    late |= seen > steps / 2;
  MUST(cudaDeviceSynchronize());
  // CHECK: seen in the second half: 1
  printf("seen in the second half: %d\n", late);
}
