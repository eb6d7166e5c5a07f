// RUN: %execute
#include "../Inputs/expect.h"
#include <cfenv>
#include <cmath>

// Each function, and what the host computes for it, for x in (0, 1).
#define FUNCTIONS(X)                                                           \
  X(sin(9 * x), sin(9 * x))                                                    \
  X(cos(x), cos(x)) X(tan(x), tan(x)) X(asin(x), asin(x)) X(acos(x), acos(x))  \
      X(atan2(x, x - 1), atan2(x, x - 1)) X(sinh(x), sinh(x)) X(               \
          tanh(x), tanh(x)) X(exp(x), exp(x)) X(exp2(x), exp2(x))              \
          X(exp10(x), pow(10, x)) X(expm1(x), expm1(x)) X(log(x), log(x)) X(   \
              log2(x), log2(x)) X(log10(x), log10(x)) X(log1p(x), log1p(x))    \
              X(pow(x, x), pow(x, x)) X(pow(x, 3), x * x * x) X(sqrt(x),       \
                                                                sqrt(x))       \
                  X(rsqrt(x), 1 / sqrt(x)) X(cbrt(x), cbrt(x))                 \
                      X(hypot(x, x), x *sqrt(2)) X(erf(x), erf(x)) X(          \
                          erfc(x), erfc(x)) X(erf(erfinv(x)), x)               \
                          X(normcdf(x), erfc(-x / sqrt(2)) / 2) X(             \
                              tgamma(x), tgamma(x)) X(lgamma(x), lgamma(x))    \
                              X(sinpi(x), sin(M_PI *x)) X(                     \
                                  fmod(8 * x, x + 1),                          \
                                  fmod(8 * x, x + 1)) X(ldexp(x, 3), 8 * x)    \
                                  X(floor(8 * x) + ceil(x) + round(4 * x) +    \
                                        rint(4 * x),                           \
                                    floor(8 * x) + 1 + round(4 * x) +          \
                                        rint(4 * x))                           \
                                      X(fma(x, x, x) + fabs(-x) +              \
                                            max(x, 1 - x),                     \
                                        x * x + 2 * x + fmax(x, 1 - x))        \
                                          X(splitAndJoin(x),                   \
                                            5 * x + sin(x) - cos(x))           \
                                              X(lrint(8 * x) +                 \
                                                    isnan(sqrt(-x)) +          \
                                                    isinf(x) + !!signbit(-x),  \
                                                rint(8 * x) + 2)

#define FAST_FUNCTIONS(X)                                                      \
  X(__sinf(x), sin(x))                                                         \
  X(__cosf(x), cos(x)) X(__tanf(x), tan(x)) X(__expf(x), exp(x))               \
      X(__exp10f(x), pow(10, x)) X(__logf(x), log(x)) X(__log2f(x), log2(x))   \
          X(__powf(x, 1.5f), pow(x, 1.5)) X(__fdividef(1, x), 1 / x)           \
              X(__saturatef(3 * x - 1), fmin(fmax(3 * x - 1, 0), 1))           \
                  X(norm3df(x, 2 * x, 2 * x), 3 * x)

constexpr int points = 63;

template <class T> __device__ T splitAndJoin(T x) {
  int exponent;
  T whole, s, c, fraction = frexp(x, &exponent), part = modf(4 * x, &whole);
  sincos(x, &s, &c);
  return scalbn(fraction, exponent) + whole + part + s - c;
}

#define STORE(device, host) *out = device, out += points;
template <class T> __global__ void precise(T *out) {
  T x = (threadIdx.x + 1) / T(64);
  out += threadIdx.x;
  FUNCTIONS(STORE)
}
__global__ void fast(float *out) {
  float x = (threadIdx.x + 1) / 64.0f;
  out += threadIdx.x;
  FAST_FUNCTIONS(STORE)
}

template <class T, class Model>
int countWrong(const char *name, const T *&got, double tolerance, Model model) {
  int wrong = 0;
  for (int i = 0; i < points; ++i, ++got) {
    double want = model((i + 1) / 64.0);
    if (!(fabs(*got - want) <= tolerance * fmax(fabs(want), 1)) && !wrong++)
      printf("%s at %d/64 is %.17g, not %.17g\n", name, i + 1, double(*got),
             want);
  }
  return wrong;
}
#define COMPARE(device, host)                                                  \
  wrong += countWrong(#device, got, tolerance, [](double x) { return host; });

template <class T> int checkPrecise(double tolerance) {
  T *out = zeros<T>(64 * points);
  precise<<<1, points>>>(out);
  MUST(cudaDeviceSynchronize());
  const T *got = out;
  int wrong = 0;
  FUNCTIONS(COMPARE)
  return wrong;
}

int checkFast(double tolerance) {
  float *out = zeros<float>(64 * points);
  fast<<<1, points>>>(out);
  MUST(cudaDeviceSynchronize());
  const float *got = out;
  int wrong = 0;
  FAST_FUNCTIONS(COMPARE)
  return wrong;
}

#define ROUNDED(mode)                                                          \
  *out++ = __fadd_##mode(a, b);                                                \
  *out++ = __fmul_##mode(a, b);                                                \
  *out++ = __fdiv_##mode(a, b);                                                \
  *out++ = __fsqrt_##mode(b);                                                  \
  *out++ = __fmaf_##mode(a, b, b);                                             \
  *out++ = __dmul_##mode(d, d);                                                \
  *out++ = __double2float_##mode(d);                                           \
  *out++ = __float2int_##mode(a);                                              \
  *out++ = __int2float_##mode(n);
__global__ void rounded(double *out, float a, float b, double d, int n) {
  ROUNDED(rn) ROUNDED(rz) ROUNDED(ru) ROUNDED(rd)
}

double roundOnHost(int index, volatile float a, volatile float b,
                   volatile double d, volatile int n) {
  const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
  fesetround(modes[index / 9]);
  volatile double results[] = {a + b,    a * b,         a / b,
                               sqrtf(b), fmaf(a, b, b), d * d,
                               float(d), rintf(a),      float(n)};
  fesetround(FE_TONEAREST);
  return results[index % 9];
}

__global__ void bits(unsigned *out, unsigned x) {
  unsigned results[] = {unsigned(__popc(x)),
                        unsigned(__clz(x >> 4)),
                        unsigned(__clzll(0)),
                        unsigned(__ffs(x)),
                        __brev(x),
                        __byte_perm(x, 0xaabbccdd, 0x7140),
                        __umulhi(x, 16),
                        unsigned(__mul24(-3, 5)),
                        unsigned(__umul64hi(~0ull, x)),
                        __usad(3, 10, 1),
                        __funnelshift_l(x, 0xf, 4),
                        __float_as_uint(1.0f),
                        unsigned(__double2hiint(2.0)),
                        unsigned(__float2int_rz(1e20f * x)),
                        unsigned(abs(-7) + min(-1, 2) + max(3u, 4))};
  out[threadIdx.x] = results[threadIdx.x];
}

int main() {
  // CHECK: float: 0 wrong
  printf("float: %d wrong\n", checkPrecise<float>(2e-6));
  // CHECK: double: 0 wrong
  printf("double: %d wrong\n", checkPrecise<double>(4e-15));
  // CHECK: fast: 0 wrong
  printf("fast: %d wrong\n", checkFast(2e-5));

  double *out = zeros<double>(36);
  rounded<<<1, 1>>>(out, -2.7f, 0.013f, -0.1, 123456789);
  // CHECK: rounding: ok
  expect("rounding", out, 36,
         [](int i) { return roundOnHost(i, -2.7f, 0.013f, -0.1, 123456789); });

  const unsigned words[] = {
      13,         7, 64,   4,          0x1e6a2c48, 0xaa56dd78, 1, -15u,
      0x12345677, 8, 0xf1, 0x3f800000, 0x40000000, 0x7fffffff, 10};
  unsigned *got = zeros<unsigned>(15);
  bits<<<1, 15>>>(got, 0x12345678);
  // CHECK: bits: ok
  expect("bits", got, 15, [&](int i) { return words[i]; });
}
