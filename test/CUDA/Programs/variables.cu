// RUN: %execute
#include "../Inputs/expect.h"

struct Settings {
  int *out;
  int bias;
};

__constant__ int weights[4] = {1, 2, 3, 4};
__constant__ Settings settings;
__device__ int launches = 10;
static __device__ int lastSeen;
static __constant__ int hidden;
__constant__ const int fixed[] = {40, 50};
__device__ const int primes[] = {2, 3, 5, 7};
__managed__ int both = 5;
namespace nested {
__device__ float table[8];
}

__global__ void use() {
  int t = threadIdx.x;
  settings.out[t] = weights[t] * primes[t] + settings.bias + nested::table[t];
  if (t == 3) {
    ++launches;
    lastSeen = weights[t] + hidden + fixed[0];
    both *= 2;
  }
}

int main() {
  int *out = zeros<int>(4);
  Settings given = {out, 100};
  MUST(cudaMemcpyToSymbol(settings, &given, sizeof given));
  use<<<1, 4>>>();
  const int first[] = {102, 106, 115, 128};
  // CHECK: initializers: ok
  expect("initializers", out, 4, [&](int i) { return first[i]; });

  const int changed[] = {10, 20};
  MUST(cudaMemcpyToSymbolAsync(weights, changed, sizeof changed,
                               2 * sizeof(int), cudaMemcpyHostToDevice));
  void *address;
  const float steps[] = {1000, 2000};
  MUST(cudaGetSymbolAddress(&address, nested::table));
  MUST(cudaMemcpy(address, steps, sizeof steps, cudaMemcpyHostToDevice));
  MUST(cudaMemcpyToSymbol(hidden, changed, sizeof(int)));
  both += 1;
  use<<<1, 4>>>();
  const int second[] = {1102, 2106, 150, 240};
  // CHECK: written by the host: ok
  expect("written by the host", out, 4, [&](int i) { return second[i]; });

  int count, seen, read;
  size_t size;
  MUST(cudaMemcpyFromSymbol(&count, launches, sizeof count));
  MUST(cudaMemcpyFromSymbol(&seen, lastSeen, sizeof seen));
  MUST(cudaGetSymbolSize(&size, nested::table));
  MUST(cudaMemcpyFromSymbol(&read, fixed, sizeof read, sizeof(int)));
  // CHECK: 12 70 22 32 50
  printf("%d %d %d %zu %d\n", count, seen, both, size, read);

  // CHECK: cudaErrorInvalidValue
  puts(cudaGetErrorName(cudaMemcpyToSymbol(weights, changed, 8, 12)));
  // CHECK: cudaErrorInvalidSymbol
  puts(cudaGetErrorName(cudaMemcpyToSymbol(count, changed, 4)));
}
