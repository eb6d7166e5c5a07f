// What C leaves open and a GPU does in one way.
// DEFINE: %{check} = %s -o %t && %t | FileCheck %s --match-full-lines
// RUN: weft-nvcc %{check} -DSTEP=0x1p-149 --check-prefixes=CHECK,IEEE
// RUN: weft-nvcc -ftz=true %{check} -DSTEP=0x1p-126
#include "../Inputs/expect.h"

__global__ void corners(float *out, int *quotient, const float *in) {
  int t = threadIdx.x;
  float a = in[t], b = in[1 - t];
  out[t] = fminf(a, b);
  out[2 + t] = fmaxf(a, b);
  out[4 + t] = fmin(double(a), double(b));
  out[6 + t] = nextafterf(a, 1);
  out[8 + t] = remquof(t ? -in[2] : in[2], 3, quotient + t);
  atomicAdd(out + 10, in[3]);
  __shared__ float own[2];
  own[t] = 0;
  atomicAdd(own + t, in[3]);
  out[11 + t] = own[t];
}

// The sum of two normal numbers is subnormal. One address is in global memory.
__global__ void cancels(float *out, float **addresses, float large, float less) {
  __shared__ float own;
  addresses[0] = out;
  addresses[1] = &own;
  *out = own = large;
  __threadfence();
  for (int i = 0; i < 2; ++i)
    atomicAdd(((float *volatile *)addresses)[i], -less);
  out[1] = own;
}

int main() {
  const float numbers[] = {0.0f, -0.0f, 1000, 1e-40f};
  float *in = filled<float>(4, [&](int i) { return numbers[i]; });
  float *out = zeros<float>(13);
  int *quotient = zeros<int>(2);
  corners<<<1, 2>>>(out, quotient, in);
  MUST(cudaDeviceSynchronize());
  // CHECK: -0 0 -0 [[STEP]] 1 5
  // CHECK-NEXT: -0 0 -0 [[STEP]] -1 -5
  for (int t = 0; t < 2; ++t)
    printf("%g %g %g %a %g %d\n", out[t], out[2 + t], out[4 + t], out[6 + t],
           out[8 + t], quotient[t]);
  // CHECK-NEXT: sums: 0 9.99995e-41
  printf("sums: %g %g\n", out[10], out[11]);
  cancels<<<1, 1>>>(out, zeros<float *>(2), 0x1.8p-126f, 0x1p-126f);
  MUST(cudaDeviceSynchronize());
  // CHECK-NEXT: global: 0x0p+0
  // IEEE-NEXT: shared: 0x1p-127
  printf("global: %a\nshared: %a\n", out[0], out[1]);
}
