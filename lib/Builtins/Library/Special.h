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
  return select(fabs(X) < 1, X * erfPoly(X * X), copysign(Large, X));
}

template <typename T> T erfc(T X) {
  T A = atMost(fabs(X), pick<T>(10.2, 27.5));
  T Inverse = 1 / (A + 3);
  T Upper =
      preciseExp(exactProduct(A, -A), erfcPoly((A - 3) * Inverse) * Inverse);
  return select(X == 0, 1, select(X < 0, 2 - Upper, Upper));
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

  constexpr double RootOfTwoPi = 0x1.40d931ff62706p+1;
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
