// The math functions keep the bounds of the CUDA programming guide, in ULP from
// the correctly rounded result. With a number of points as its argument, this
// prints the worst error of each. Many points come too near a zero of a Bessel
// function for the C library to judge.
// RUN: %execute
#include "../Inputs/expect.h"
#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <random>

typedef long double Real;
const Real pi = 3.14159265358979323846264338327950288L;

Real sinPi(Real x) {
  Real rest = remainderl(x, 2);
  return sinl(pi * (fabsl(rest) > 0.5 ? copysignl(1, rest) - rest : rest));
}
Real cosPi(Real x) { return sinl(pi * (0.5L - fabsl(remainderl(x, 2)))); }
Real length(Real x, Real y, int copies) {
  return sqrtl(x * x + copies * y * y);
}
// The square is not exact even in a long double, so it is split.
Real scaledErfc(Real x) {
  Real head = float(x), u = -1 / (2 * x * x);
  if (x > 100)
    return (1 + u * (1 + 3 * u * (1 + 5 * u * (1 + 7 * u)))) / x / sqrtl(pi);
  return erfcl(x) * expl(head * head) * expl((x - head) * (x + head));
}
// Corrected for the rounding of t, which erfc magnifies.
Real normal(Real x) {
  Real t = -x / sqrtl(2);
  Real lost = fmal(-t, t, x * float(x) / 2) + x * (x - float(x)) / 2;
  return erfcl(t) / 2 * (t > 1 && t < 100 ? 1 - lost : 1);
}
// Newton's method, from the result that is to be judged.
Real inverseErf(Real x, Real complement, Real a) {
  for (int step = 0; step < 3; ++step)
    a -= (fabsl(x) < 0.5 ? erfl(a) - x
          : x > 0        ? complement - erfcl(a)
                         : erfcl(-a) - (2 - complement)) *
         expl(a * a) * sqrtl(pi) / 2;
  return a;
}

// The function, the true value, the bounds for float and double, a range of x,
// and whether to keep to it. Half of the points are even in that range, and
// half in the exponent.
// clang-format off
#define FUNCTIONS(X)                                                           \
  X(acos(x), acosl(x), 2, 2, -1, 1, false)                                     \
  X(acosh(x), acoshl(x), 4, 3, 1, 4, false)                                    \
  X(asin(x), asinl(x), 2, 2, -1, 1, false)                                     \
  X(asinh(x), asinhl(x), 3, 2, -4, 4, false)                                   \
  X(atan(x), atanl(x), 2, 2, -8, 8, false)                                     \
  X(atan2(x, y), atan2l(x, y), 3, 2, -40, 40, false)                           \
  X(atanh(x), atanhl(x), 3, 2, -1, 1, false)                                   \
  X(cbrt(x), cbrtl(x), 1, 1, -64, 64, false)                                   \
  X(cos(x), cosl(x), 2, 2, -1000, 1000, false)                                 \
  X(cosh(x), coshl(x), 2, 1, -12, 12, false)                                   \
  X(cospi(x), cosPi(x), 1, 2, -4, 4, false)                                    \
  X(EITHER(cyl_bessel_i0, x),                                                  \
    std::cyl_bessel_il(0, fabsl(x)), 6, 6, -80, 80, true)                      \
  X(EITHER(cyl_bessel_i1, x), std::cyl_bessel_il(1, x), 6, 6, 0, 80, true)     \
  X(erf(x), erfl(x), 2, 2, -4, 4, false)                                       \
  X(erfc(x), erfcl(x), 4, 5, -3, 26, false)                                    \
  X(erfcinv(x), inverseErf(1 - x, x, got), 4, 6, 0, 2, true)                   \
  X(erfcx(x), scaledErfc(x), 4, 4, -8, 40, false)                              \
  X(erfinv(x), inverseErf(x, 1 - x, got), 2, 5, -1, 1, true)                   \
  X(exp(x), expl(x), 2, 1, -80, 80, false)                                     \
  X(exp10(x), powl(10, x), 2, 1, -30, 30, false)                               \
  X(exp2(x), exp2l(x), 2, 1, -120, 120, false)                                 \
  X(expm1(x), expm1l(x), 1, 1, -4, 4, false)                                   \
  X(hypot(x, y), hypotl(x, y), 3, 2, -40, 40, false)                           \
  X(lgamma(x), lgammal(x), 6, 4, -2.2, 20, true)                               \
  X(log(x), logl(x), 1, 1, 0, 4, false)                                        \
  X(log10(x), log10l(x), 2, 1, 0, 4, false)                                    \
  X(log1p(x), log1pl(x), 1, 1, -1, 3, false)                                   \
  X(log2(x), log2l(x), 1, 1, 0, 4, false)                                      \
  X(EITHER(norm3d, x, y, y), length(x, y, 2), 3, 2, -40, 40, false)            \
  X(EITHER(norm4d, y, x, y, y), length(x, y, 3), 3, 2, -40, 40, false)         \
  X(normcdf(x), normal(x), 5, 5, -37, 5, false)                                \
  X(normcdfinv(x), -sqrtl(2) * inverseErf(1 - 2 * x, 2 * x, -got / sqrtl(2)),  \
    5, 8, 0, 1, true)                                                          \
  X(pow(x, y), powl(x, y), 4, 2, 0, 8, false)                                  \
  X(pow(x, y * y * y), powl(x, T(T(y) * T(y)) * T(y)), 4, 2, 0.7, 1.45, false) \
  X(pow(x, T(-2)), powl(x, -2), 4, 2, -8, 8, false)                            \
  X(pow(x, 8), powl(x, 8), 4, 2, -8, 8, false)                                 \
  X(rcbrt(x), 1 / cbrtl(x), 1, 1, -64, 64, false)                              \
  X(EITHER(rhypot, x, y), 1 / hypotl(x, y), 2, 1, -40, 40, false)              \
  X(EITHER(rnorm3d, x, y, y), 1 / length(x, y, 2), 2, 1, -40, 40, false)       \
  X(EITHER(rnorm4d, y, x, y, y), 1 / length(x, y, 3), 2, 1, -40, 40, false)    \
  X(rsqrt(x), 1 / sqrtl(x), 2, 1, 0, 16, false)                                \
  X(sin(x), sinl(x), 2, 2, -1000, 1000, false)                                 \
  X(sinh(x), sinhl(x), 3, 2, -4, 4, false)                                     \
  X(sinpi(x), sinPi(x), 1, 2, -4, 4, false)                                    \
  X(tan(x), tanl(x), 4, 2, -1000, 1000, false)                                 \
  X(tanh(x), tanhl(x), 2, 1, -4, 4, false)                                     \
  X(tgamma(x), tgammal(x), 5, 10, -30, 34, false)                              \
  X(EITHER(j0, x), j0l(x), 9, 7, -8, 8, true)                                  \
  X(EITHER(j1, x), j1l(x), 9, 7, -8, 8, true)                                  \
  X(EITHER(y0, x), y0l(x), 9, 7, 0, 8, true)                                   \
  X(EITHER(y1, x), y1l(x), 9, 7, 0, 8, true)
// clang-format on

// For a function that has no form for float under its plain name.
#define EITHER(name, ...)                                                      \
  (sizeof(T) == 4 ? name##f(__VA_ARGS__) : name(__VA_ARGS__))

int points = 1 << 14;
bool printsAll;

// Evaluates the function whose index is `chosen`.
template <class T, int chosen>
__global__ void apply(T *out, const T *xs, const T *ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  T x = xs[i], y = ys[i];
  enum { first = __COUNTER__ + 1 };
#define EVALUATE(call, ...)                                                    \
  if constexpr (__COUNTER__ - first == chosen)                                 \
    out[i] = call;
  FUNCTIONS(EVALUATE)
}

// The position of a number among all those of its type.
template <class T> long long rank(T number) {
  long long bits = 0;
  T size = std::fabs(number);
  memcpy(&bits, &size, sizeof size);
  return number < 0 ? -bits : bits;
}

template <class T, class Model>
bool isWithin(const char *name, int bound, double low, double high,
              bool isLimited, void (*kernel)(T *, const T *, const T *),
              Model model) {
  std::mt19937_64 engine;
  auto fraction = [&] { return (engine() >> 11) * 0x1p-53; };
  T *x = filled<T>(points, [&](int i) {
    double even = low + (high - low) * fraction();
    int reach = i % 4 == 1 ? 8 : std::numeric_limits<T>::max_exponent;
    double scaled = ldexp(even, int(engine() % (2 * reach)) - reach);
    bool isInside = scaled > low && scaled < high;
    return i % 2 && (isInside || !isLimited) ? scaled : even;
  });
  T *y = filled<T>(points, [&](int) { return 26 * fraction() - 13; });
  T *out = zeros<T>(points);
  kernel<<<points / 256, 256>>>(out, x, y);
  MUST(cudaDeviceSynchronize());

  unsigned long long worst = 0;
  int at = 0;
  for (int i = 0; i < points; ++i) {
    T want = model(x[i], y[i], out[i] == out[i] ? out[i] : 0);
    unsigned long long error =
        std::max(rank(want), rank(out[i])) -
        (unsigned long long)std::min(rank(want), rank(out[i]));
    if (want == want && error > worst)
      worst = error, at = i;
  }
  if (worst > bound || printsAll)
    printf("%s of %zu bits: %llu ULP, where %d are allowed, at %a, %a\n", name,
           8 * sizeof(T), worst, bound, double(x[at]), double(y[at]));
  for (T *array : {x, y, out})
    MUST(cudaFree(array));
  return worst <= bound;
}

template <class T> int countFailures() {
  int failures = 0;
  enum { first = __COUNTER__ + 1 };
#define JUDGE(call, truth, forFloat, forDouble, low, high, isLimited)          \
  failures += !isWithin<T>(#call, sizeof(T) == 4 ? forFloat : forDouble, low,  \
                           high, isLimited, apply<T, __COUNTER__ - first>,     \
                           [](Real x, Real y, Real got) { return truth; });
  FUNCTIONS(JUDGE)
  return failures;
}

int main(int argc, char **argv) {
  if ((printsAll = argc > 1))
    points = atoi(argv[1]) / 256 * 256;
  // CHECK: float: 0 beyond their bounds
  printf("float: %d beyond their bounds\n", countFailures<float>());
  // CHECK: double: 0 beyond their bounds
  printf("double: %d beyond their bounds\n", countFailures<double>());
}
