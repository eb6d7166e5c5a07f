// Many atomic sums of floats round as they would one by one.
// RUN: %execute

#include "../Inputs/expect.h"

// Equal terms make the order of no account.
__global__ void scatter(float *narrow, double *wide, int cells, float term) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&narrow[i * 7919ull % cells], term);
  atomicAdd(&wide[i % cells], 0.1);
}

// A thread's own terms keep their order.
__global__ void inOrder(float *sums, const float *terms, int count) {
  for (int i = 0; i < count; ++i)
    atomicAdd(&sums[threadIdx.x], terms[i + threadIdx.x]);
}

template <class T> T repeat(T term, int times) {
  volatile T sum = 0;
  while (times--)
    sum = sum + term;
  return sum;
}

int main() {
  constexpr int threads = 1 << 20;
  for (int cells : {1, 64, 1 << 13, 1 << 16, threads}) {
    float *narrow = zeros<float>(cells);
    double *wide = zeros<double>(cells);
    scatter<<<threads / 256, 256>>>(narrow, wide, cells, 0.1f);
    expect("float", narrow, cells,
           [&](int) { return repeat(0.1f, threads / cells); });
    expect("double", wide, cells,
           [&](int) { return repeat(0.1, threads / cells); });
  }
  // CHECK-COUNT-10: {{float|double}}: ok

  constexpr int count = 5000;
  auto sumInOrder = [&](const char *name, const float *terms) {
    float *sums = zeros<float>(32);
    inOrder<<<1, 32>>>(sums, terms, count);
    expect(name, sums, 32, [&](int thread) {
      volatile float sum = 0;
      for (int i = 0; i < count; ++i) {
        sum = sum + terms[i + thread];
        if (fabsf(sum) < 0x1p-126f)
          sum = 0;
      }
      return sum;
    });
  };
  // CHECK-NEXT: in order: ok
  sumInOrder("in order", filled<float>(count + 32, [](int i) {
               return (i * 37 % 101 - 50) * 1.37f / (i % 7 + 1);
             }));
  // CHECK-NEXT: flushed: ok
  sumInOrder("flushed", filled<float>(count + 32, [](int i) {
               return i % 2 ? 0x1.8p-126f : -0x1.4p-126f;
             }));

  // CHECK-NEXT: null: cudaErrorIllegalAddress
  inOrder<<<1, 1>>>(nullptr, zeros<float>(1), 1);
  printf("null: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
