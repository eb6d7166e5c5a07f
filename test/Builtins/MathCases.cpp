//===- MathCases.cpp - What each math function must return ----------------===//

#include "MathCases.h"
#include <climits>
#include <cmath>

using Real = long double;
static constexpr Real Pi = M_PIl;

static Real sinPi(Real X) {
  Real Rest = remainderl(X, 2);
  if (fabsl(Rest) > 0.5)
    Rest = copysignl(1, Rest) - Rest;
  return Rest == 0 ? copysignl(0, X) : sinl(Pi * Rest);
}

static Real cosPi(Real X) {
  return sinl(Pi * (0.5L - fabsl(remainderl(X, 2))));
}

static Real powR(Real X, Real Y) {
  if (X < 0 || std::isnan(X) || std::isnan(Y) || (X == 1 && std::isinf(Y)) ||
      (Y == 0 && (X == 0 || std::isinf(X))))
    return NAN;
  return powl(fabsl(X), Y);
}

static Real rootN(Real X, int N) {
  if (N == 0 || (X < 0 && N % 2 == 0))
    return NAN;
  Real Root = powl(fabsl(X), 1.0L / N);
  return N % 2 ? copysignl(Root, X) : Root;
}

static Real fraction(Real X) {
  int Exponent;
  return frexpl(X, &Exponent);
}

static Real exponent(Real X) {
  return X == 0 || !std::isfinite(X) ? 0 : ilogbl(X) + 1;
}

/// C promises only three bits of the quotient, so this works out seven.
static Real quotient(Real X, Real Y) {
  if (std::isnan(remainderl(X, Y)) || std::isinf(Y))
    return 0;
  Real Reduced = fmodl(X, 128 * Y);
  return lrintl((Reduced - remainderl(Reduced, Y)) / Y) % 128;
}

/// The A with erfc(A) = Y, by bisection.
static Real erfcInverse(Real Y) {
  Real Low = -30, High = 30;
  for (int Step = 0; Step < 70; ++Step) {
    Real Middle = (Low + High) / 2;
    (erfcl(Middle) > Y ? Low : High) = Middle;
  }
  return Low;
}

#define CASE(Expression, FloatBound, DoubleBound, Value, ...)                  \
  {Expression, FloatBound, DoubleBound,                                        \
   [](Real X, Real Y, int N) -> Real { return Value; }, __VA_ARGS__}
#define UNARY(Name, Bound) CASE(#Name "(x)", Bound, Bound, Name##l(X))
#define BINARY(Name, Bound) CASE(#Name "(x, y)", Bound, Bound, Name##l(X, Y))
// OpenCL sets no bound for these. Weft promises that of relaxed math, or
// better.
#define NATIVE(Name, Low, High)                                                \
  CASE("native_" #Name "(x)", 16, -1, Name##l(X), Low, High)

const std::vector<MathCase> &getMathCases() {
  static const std::vector<MathCase> Cases = {
      UNARY(acos, 4),
      UNARY(acosh, 4),
      UNARY(asin, 4),
      UNARY(asinh, 4),
      UNARY(atan, 5),
      UNARY(atanh, 5),
      UNARY(cbrt, 2),
      UNARY(ceil, 0),
      UNARY(cos, 4),
      UNARY(cosh, 4),
      UNARY(erf, 16),
      UNARY(erfc, 16),
      UNARY(exp, 3),
      UNARY(exp10, 3),
      UNARY(exp2, 3),
      UNARY(expm1, 3),
      UNARY(floor, 0),
      UNARY(log, 3),
      UNARY(log10, 3),
      UNARY(log1p, 2),
      UNARY(log2, 3),
      UNARY(logb, 0),
      UNARY(rint, 0),
      UNARY(round, 0),
      UNARY(sin, 4),
      UNARY(sinh, 4),
      UNARY(tan, 5),
      UNARY(tanh, 5),
      UNARY(tgamma, 16),
      UNARY(trunc, 0),
      BINARY(atan2, 6),
      BINARY(copysign, 0),
      BINARY(fdim, 0.501),
      BINARY(fmod, 0),
      BINARY(hypot, 4),
      BINARY(pow, 16),
      BINARY(remainder, 0),
      CASE("sqrt(x)", 3, 0.501, sqrtl(X)),
      CASE("rsqrt(x)", 2, 2, 1 / sqrtl(X)),
      CASE("y / sqrt(x)", 5.5, 2, Y / sqrtl(X)),
      CASE("acospi(x)", 5, 5, acosl(X) / Pi),
      CASE("asinpi(x)", 5, 5, asinl(X) / Pi),
      CASE("atanpi(x)", 5, 5, atanl(X) / Pi),
      CASE("atan2pi(x, y)", 6, 6, atan2l(X, Y) / Pi),
      CASE("sinpi(x)", 4, 4, sinPi(X)),
      CASE("cospi(x)", 4, 4, cosPi(X)),
      CASE("tanpi(x)", 6, 6, sinPi(X) / cosPi(X)),
      CASE("sincos(x, &t)", 4, 4, sinl(X)),
      CASE("(sincos(x, &t), t)", 4, 4, cosl(X)),
      CASE("pow(x, (T)7)", 16, 16, powl(X, 7)),
      CASE("pown(x, -3)", 16, 16, powl(X, -3)),
      CASE("pown(x, n)", 16, 16, powl(X, N)),
      CASE("powr(x, y)", 16, 16, powR(X, Y)),
      CASE("rootn(x, n)", 16, 16, rootN(X, N)),
      CASE("ldexp(x, n)", 0.5, 0.5, ldexpl(X, N)),
      CASE("frexp(x, &i)", 0, 0, fraction(X)),
      CASE("(frexp(x, &i), i)", 0, 0, exponent(X)),
      CASE("ilogb(x)", 0.5, 0, std::isnan(X) ? INT_MAX : ilogbl(X)),
      CASE("modf(x, &t)", 0, 0, modfl(X, &Y)),
      CASE("fract(x, &t)", 1, 1,
           X == 0 || std::isinf(X) ? copysignl(0, X) : X - floorl(X)),
      CASE("(remquo(x, y, &i), i)", 0, 0, quotient(X, Y)),
      CASE("lgamma(x)", 16, 16, lgammal(X), 0, 100),
      CASE("lgamma(x)", 16, 16, lgammal(X), -1e-20, -1e-30),
      // Clients compare these with their own results, to one step.
      CASE("atan(x)", 1.1, 1.1, atanl(X), 1.6, 100),
      CASE("erfcx(x)", 16, 16, erfcl(X) * expl(X * X), -5, 40),
      CASE("erfinv(x)", 16, 16, erfcInverse(1 - X), -1, 1),
      CASE("erfcinv(x)", 16, 16, erfcInverse(X), 1e-38, 1e-30),
      CASE("normcdf(x)", 16, 16, erfcl(-X / sqrtl(2)) / 2),
      CASE("normcdfinv(x)", 16, 16, -sqrtl(2) * erfcInverse(2 * X), 0, 1),
      CASE("rcbrt(x)", 3, 3, 1 / cbrtl(X)),
      CASE("rhypot(x, x)", 5, 5, 1 / hypotl(X, X), 0, 1),
      NATIVE(cos, -3.2, 3.2),
      NATIVE(sin, -3.2, 3.2),
      NATIVE(tan, -0.8, 0.8),
      NATIVE(exp, -6, 6),
      NATIVE(exp2, -126, 127.99),
      NATIVE(exp10, -3, 3),
      NATIVE(log, 1e-30, 1e3),
      NATIVE(log2, 1e-30, 1e3),
      NATIVE(log10, 1e-30, 1e3),
  };
  return Cases;
}
