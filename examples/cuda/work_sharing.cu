// Four ways to share an array among threads, each checked and timed.
//
//   weft-nvcc -O2 work_sharing.cu -o work_sharing && ./work_sharing [elements]

#include <algorithm>
#include <cstdio>
#include <cstdlib>

__global__ void oneEach(float *y, const float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] += x[i];
}

// A thread takes one contiguous chunk. The last chunks are short or empty.
__global__ void chunked(float *y, const float *x, int n) {
  int threads = gridDim.x * blockDim.x;
  int chunk = (n + threads - 1) / threads;
  int begin = (blockIdx.x * blockDim.x + threadIdx.x) * chunk;
  int end = min(begin + chunk, n);
  for (int i = begin; i < end; ++i)
    y[i] += x[i];
}

// All threads step through the array together.
__global__ void gridStride(float *y, const float *x, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += gridDim.x * blockDim.x)
    y[i] += x[i];
}

// The same, but with a short chunk at each step.
__global__ void hybrid(float *y, const float *x, int n) {
  constexpr int chunk = 4;
  for (int begin = (blockIdx.x * blockDim.x + threadIdx.x) * chunk; begin < n;
       begin += gridDim.x * blockDim.x * chunk)
    for (int i = begin; i < begin + chunk && i < n; ++i)
      y[i] += x[i];
}

static void check(cudaError_t error) {
  if (error == cudaSuccess)
    return;
  fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(error));
  exit(1);
}

// Launches a few times, and prints the fastest time and whether all were right.
template <class Launch>
static bool measure(const char *name, float *y, float *x, int n,
                    Launch launch) {
  constexpr int runs = 20;
  for (int i = 0; i < n; ++i) {
    x[i] = i % 1000;
    y[i] = 1;
  }
  cudaEvent_t start, stop;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  float fastest = INFINITY;
  for (int run = 0; run < runs; ++run) {
    check(cudaEventRecord(start));
    launch();
    check(cudaGetLastError());
    check(cudaEventRecord(stop));
    check(cudaEventSynchronize(stop));
    float ms;
    check(cudaEventElapsedTime(&ms, start, stop));
    fastest = std::min(fastest, ms);
  }
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(stop));

  bool right = true;
  for (int i = 0; i < n; ++i)
    right &= y[i] == 1 + runs * (i % 1000);
  printf("%-12s %s %8.3f ms\n", name, right ? "right" : "WRONG", fastest);
  return right;
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 10000019;
  if (n < 1 || n > 1 << 30) {
    fprintf(stderr, "usage: %s [elements, from 1 to 2^30]\n", argv[0]);
    return 2;
  }
  float *x, *y;
  check(cudaMallocManaged(&x, n * sizeof(float)));
  check(cudaMallocManaged(&y, n * sizeof(float)));

  constexpr int block = 256, grid = 64;
  bool right = true;
  right &= measure("one each", y, x, n, [&] {
    oneEach<<<(n + block - 1) / block, block>>>(y, x, n);
  });
  right &=
      measure("chunked", y, x, n, [&] { chunked<<<grid, block>>>(y, x, n); });
  right &= measure("grid-stride", y, x, n,
                   [&] { gridStride<<<grid, block>>>(y, x, n); });
  right &=
      measure("hybrid", y, x, n, [&] { hybrid<<<grid, block>>>(y, x, n); });

  check(cudaFree(x));
  check(cudaFree(y));
  return right ? 0 : 1;
}
