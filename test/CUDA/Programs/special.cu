// RUN: %execute
#include "../Inputs/expect.h"
#include <cmath>

__host__ __device__ double point(int i) { return i == 0 ? 1e-9 : i * i / 37.0; }

__global__ void bessel(double *out) {
  int order = blockIdx.x * blockIdx.x, i = threadIdx.x;
  out += 3 * (blockIdx.x * 64 + i);
  out[0] = jn(order, -point(i));
  out[1] = yn(order, point(i));
  out[2] = order ? cyl_bessel_i1(point(i)) : cyl_bessel_i0(point(i));
}

__global__ void packed(unsigned *out, unsigned a, unsigned b) {
  unsigned results[] = {__vadd4(a, b),     __vaddus4(a, b),  __vaddss4(a, b),
                        __vsub2(a, b),     __vsubus2(a, b),  __vmaxs4(a, b),
                        __vminu4(a, b),    __vcmpgts4(a, b), __vsetltu2(a, b),
                        __vsadu4(a, b),    __vabsss4(a),     __vavgs4(a, b),
                        __vabsdiffu4(a, b)};
  out[threadIdx.x] = results[threadIdx.x];
}

int main() {
  double *got = zeros<double>(3 * 64 * 5);
  bessel<<<5, 64>>>(got);
  MUST(cudaDeviceSynchronize());
  int wrong = 0;
  for (int i = 0; i < 3 * 64 * 5; ++i) {
    int order = i / 192 * (i / 192);
    double x = point(i / 3 % 64);
    double want = i % 3 == 0   ? jn(order, -x)
                  : i % 3 == 1 ? yn(order, x)
                               : std::cyl_bessel_i(order > 0, x);
    if (!(fabs(got[i] - want) <= 1e-11 * fmax(1, fabs(want))) && !wrong++)
      printf("function %d of order %d at %g is %g, not %g\n", i % 3, order, x,
             got[i], want);
  }
  // CHECK: Bessel: 0 wrong
  printf("Bessel: %d wrong\n", wrong);

  const unsigned want[] = {0x7f800107, 0xff80ff07, 0x807f0107, 0x817efd03,
                           0xfd03,     0xff7f0205, 0x80010202, 0x00ff00ff,
                           0x00010000, 0x1fd,      0x7f7f0105, 0xbf400104,
                           0x7f7efd03};
  unsigned *words = zeros<unsigned>(13);
  packed<<<1, 13>>>(words, 0x807fff05, 0xff010202);
  // CHECK: packed: ok
  expect("packed", words, 13, [&](int i) { return want[i]; });
}
