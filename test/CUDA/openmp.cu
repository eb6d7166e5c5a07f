// OpenMP threads of the host each launch a kernel.
// RUN: weft-nvcc -Xcompiler -fopenmp %s -o %t -lgomp -lcublas -lcurand
// RUN: %t | FileCheck --match-full-lines %s

#include "Inputs/expect.h"
#ifdef _OPENMP
#include <omp.h>
#endif

__global__ void store(int *out, int value) { *out = value; }

int main() {
  int *out = zeros<int>(3);
#pragma omp parallel num_threads(3)
  store<<<1, 1>>>(out + omp_get_thread_num(), omp_get_num_threads());
  // CHECK: threads: ok
  expect("threads", out, 3, [](int) { return 3; });

#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < 3; ++i)
    store<<<1, 1>>>(out + i, i);
  // CHECK-NEXT: dynamic schedule: ok
  expect("dynamic schedule", out, 3, [](int i) { return i; });
}
