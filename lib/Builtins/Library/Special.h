//===- Special.h - The error and gamma functions ----------------*- C++ -*-===//

#pragma once

#include "Exponential.h"
#include "Logarithm.h"
#include "Trigonometric.h"

namespace weft {

template <typename T> T erf(T X) {
  T Log = logErfcPoly(atMost(fabs(X), pick<T>(4, 6)) - 1);
  Octave<T> N(Log, 1);
  T Large = mad(exp2NearZero(Log - N.exponent()), -N.value(), 1);
  return select(fabs(X) < 1, mad(erfPoly(X * X), X, X), copysign(Large, X));
}

/// Beyond this, erfc rounds to zero.
template <typename T> constexpr T ErfcLimit = pick<T>(10.2, 27.5);
constexpr double RootOfPi = 0x1.c5bf891b4ef6bp+0;
constexpr double RootOfTwo = 0x1.6a09e667f3bcdp+0;

/// erfc(A) * exp(A^2), from 0 to ErfcLimit.
template <typename T> T scaledErfc(T A) {
  // Each division is corrected for the rounding of its operands.
  T Inverse = 1 / (A + 3), Ratio = (A - 3) * Inverse;
  Ratio = mad(fma(-Ratio, A, fma(Ratio + 1, -3, A)), Inverse, Ratio);
  T Excess = erfcPoly(Ratio), Factor = 1 / mad(A, 2, 1);
  T Rough = mad(Excess, Factor, Factor);
  return mad(fma(Rough, -2 * A, 1) + (Excess - Rough), Factor, Rough);
}

/// erfc(X * sqrt(Scale)), where \p Scale is a power of two and \p Root its
/// root.
template <typename T> T erfcOfMultiple(T X, Like<T> Scale, Like<T> Root) {
  T A = atMost(fabs(X), ErfcLimit<T> / Root);
  T Upper = preciseExp(exactProduct(A, -Scale * A), scaledErfc(A * Root));
  return select(X == 0, 1, select(X < 0, 2 - Upper, Upper));
}

template <typename T> T erfc(T X) { return erfcOfMultiple(X, 1, 1); }
template <typename T> T normcdf(T X) {
  return erfcOfMultiple(-X, 0.5, 1 / RootOfTwo) / 2;
}

template <typename T> T erfcx(T X) {
  T A = fabs(X), U = T(-0.5) / (A * A);
  T Series = polynomial<T, T, T, T, T, T>(U, 1, 1, 3, 15, 105, 945, 10395);
  T Upper =
      select(A < ErfcLimit<T>, scaledErfc(A), Series * T(1 / RootOfPi) / A);
  return select(X < 0, preciseExp(exactProduct(A, A), T(2)) - Upper, Upper);
}

/// The A for which erf(A) is \p X, given 1 - |X| as \p Tail.
template <typename T> T invertErf(T X, T Tail) {
  // Winitzki's estimate, then Newton's method on log(erfc(A)).
  T Target = log(Tail), W = -Target - log(2 - Tail);
  T Vertex = mad(W, -0.5, 2 / (Pi * 0.147));
  T A = sqrt(sqrt(mad(Vertex, Vertex, W * T(1 / 0.147))) - Vertex);
  for (int Step = 0; Step < pick<T>(2, 3); ++Step) {
    T Scaled = scaledErfc(A);
    A = mad(log(Scaled) - fma(A, A, Target), Scaled * T(RootOfPi / 2), A);
  }
  A = select(Tail == 0, Infinity<T>, A);
  return select(Tail > T(0.5), mad(erfinvPoly(X * X), X, X), copysign(A, X));
}

/// A float's own digits would not keep CUDA's bound.
template <typename T> T erfinv(T X) {
  return invertErf<double>(X, 1 - fabs<double>(X));
}
template <typename T> T erfcinv(T X) {
  return invertErf(1 - X, atMost(X, 2 - X));
}
template <typename T> T normcdfinv(T X) {
  return invertErf(2 * X - 1, 2 * atMost(X, 1 - X)) * T(RootOfTwo);
}

/// Mends \p Value, which is libclc's logarithm of gamma. That overflows on the
/// way for a tiny \p X.
template <typename T> T mendLogGamma(T X, T Value) {
  return select(fabs(X) < pick<T>(0x1p-30, 0x1p-70), -log(fabs(X)), Value);
}

/// Steps exactly to within a half of 1, by gamma(x + 1) = x gamma(x).
inline double gammaByRecurrence(double X) {
  double Above = 1, Below = 1;
  if (X > 0.5)
    for (X -= 1; X > 0.5; X -= 1)
      Above *= X;
  else
    for (Below = X; X < -0.5; Below *= X)
      X += 1;
  return Above / (Below * mad(gammaPoly(X), X, 1));
}

/// Stirling's series, reflected for a negative \p X.
inline double gammaByStirling(double X) {
  double A = atMost(fabs(X), 200), Inverse = 1 / A;
  double Series =
      Inverse * polynomial(Inverse * Inverse, 1.0 / 12, -1.0 / 360, 1.0 / 1260,
                           -1.0 / 1680, 1.0 / 1188, -691.0 / 360360);
  Extended<double> Log = preciseLog(A);
  Extended<double> Power = exactProduct(Log.High, A - 0.5);
  Extended<double> Main = exactSum(Power.High, -A);
  Extended<double> Sum = exactSum(Main.High, Series);
  Sum.Low += mad(Log.Low, A - 0.5, Power.Low + Main.Low);

  constexpr double RootOfTwoPi = RootOfTwo * RootOfPi;
  double Sign = copysign(1, X);
  double Factor = select(X > 0, RootOfTwoPi, RootOfTwoPi / 2 / (A * sinpi(X)));
  return preciseExp({Sign * Sum.High, Sign * Sum.Low}, Factor);
}

template <typename T> T tgamma(T X) {
  if (X < 0 && trunc(X) == X)
    return NaN<T>;
  return fabs(X) < 16 ? gammaByRecurrence(X) : gammaByStirling(X);
}

} // namespace weft
