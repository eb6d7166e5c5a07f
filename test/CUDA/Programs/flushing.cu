// -ftz flushes the subnormal operands and results of float arithmetic, and
// nothing else.
// DEFINE: %{check} = %s -o %t && %t | FileCheck %s --check-prefix=CHECK
// RUN: weft-nvcc %{check} --check-prefix=KEPT
// RUN: weft-nvcc -ftz=true -G %{check} --check-prefix=FLUSHED
// RUN: weft-nvcc --use_fast_math %{check} --check-prefix=FLUSHED
#include "../Inputs/expect.h"
#include <cmath>
#include <cuda_bf16.h>

constexpr int count = 11;

// A template, so that the two kernels share no code.
template <bool> __device__ void compute(float *out, const float *in) {
  float tiny = in[0], small = in[1], least = in[2];
  *out++ = small * 1e-10f;
  *out++ = tiny * 1e30f;
  *out++ = least - 1.5f * least;
  *out++ = tiny > 0;
  *out++ = -tiny;
  *out++ = fmaxf(tiny, in[3]);
  *out++ = sqrtf(tiny);
  *out++ = small * 1e-10;
  *out++ = __fmul_ru(small, small);
  *out++ = __float2int_ru(tiny);
  // A copy is no arithmetic.
  *out++ = tiny;
}

__global__ void floats(float *out, const float *in) { compute<false>(out, in); }

__global__ void withDoubles(float *out, const float *in, double *wide) {
  compute<true>(out, in);
  wide[0] *= 1e-10;
  wide[1] *= 1e300;
}

__global__ void narrow(float *out, const float *in) {
  nv_bfloat16 tiny = __float2bfloat16(in[0]), two = 2.0f;
  out[0] = __hadd(tiny, tiny);
  out[1] = __hmul(tiny, two);
  out[2] = tiny > nv_bfloat16(0.0f);
  out[3] = __float2half_ru(in[0]);
  out[4] = in[1] * 1e-10f;
}

// Prints 0 for each result that is a zero, and else 1.
void show(const char *name, const float *out) {
  MUST(cudaDeviceSynchronize());
  printf("%s: ", name);
  for (int i = 0; i < count; ++i)
    putchar(out[i] == 0 ? '0' : '1');
  putchar('\n');
}

int main() {
  const float numbers[] = {1e-40f, 1e-30f, 0x1p-126f, -1};
  float *in = filled<float>(4, [&](int i) { return numbers[i]; });
  float *out = zeros<float>(count);
  double *wide = filled<double>(2, [](int i) { return i ? 1e-310 : 1e-300; });
  floats<<<1, 1>>>(out, in);
  // KEPT: floats: 11111111111
  // FLUSHED: floats: 00000000001
  show("floats", out);
  withDoubles<<<1, 1>>>(out, in, wide);
  // KEPT: with doubles: 11111111111
  // FLUSHED: with doubles: 00000000001
  show("with doubles", out);
  // CHECK: doubles: 1e-310 1e-10
  printf("doubles: %g %g\n", wide[0], wide[1]);
  narrow<<<1, 1>>>(out, in);
  // KEPT: narrow: 11111
  // FLUSHED: narrow: 11110
  show("narrow", out);
  // CHECK: host: 1e-40
  printf("host: %.3g\n", in[1] * 1e-10f);
}
