//===- Exponential.h - Exponential and hyperbolic functions -----*- C++ -*-===//
//
// b^x = 2^n * b^r, where n is an integer and r is within half of log_b(2).
//
//===----------------------------------------------------------------------===//

#pragma once

#include "Coefficients.h"

namespace weft {

/// The 2^n of the reduction.
template <typename T> class Octave {
public:
  /// n is the integer nearest to X * Factor.
  Octave(T X, T Factor) : Shifted(mad(X, Factor, Shift)) {}

  /// X - n * Step.
  T reduce(T X, const T (&Step)[2]) const {
    return mad(exponent(), -Step[1], mad(exponent(), -Step[0], X));
  }
  T exponent() const { return Shifted - Shift; }

  /// 2^(n + Extra), which must be a normal number, zero's 2^-Bias or infinity.
  T value(int Extra = 0) const {
    return fromBits<T>((toBits(Shifted) + (Extra - Bias<T>))
                       << FractionBits<T>);
  }

  /// X * 2^(n + Extra). Two factors reach past overflow and through underflow.
  T scale(T X, int Extra = 0) const {
    Bits<T> Both = toBits(Shifted) + Extra, Half = Both >> 1;
    return X * fromBits<T>(Half << FractionBits<T>) *
           fromBits<T>((Both - Half) << FractionBits<T>);
  }

private:
  static constexpr T Shift = RoundingShift<T> + 2 * Bias<T>;
  T Shifted;
};

/// Beyond this, e^x overflows or rounds to zero, with room for a factor.
template <typename T> constexpr T ExpLimit = pick<T>(110, 800);

template <typename T> T expNearZero(T R) { return mad(expPoly(R), R, 1); }
template <typename T> T exp2NearZero(T R) { return mad(exp2Poly(R), R, 1); }
template <typename T> T expm1NearZero(T R) {
  return mad(expm1Poly(R), R * R, R);
}

/// e^X * 2^Extra.
template <typename T> T exp(T X, int Extra = 0) {
  X = clamp(X, -ExpLimit<T>, ExpLimit<T>);
  Octave<T> N(X, Log2E);
  return N.scale(expNearZero(N.reduce(X, Ln2<T>)), Extra);
}

/// Factor * e^X, to about an ULP.
template <typename T> T preciseExp(Extended<T> X, T Factor = 1) {
  T High = clamp(X.High, -ExpLimit<T>, ExpLimit<T>);
  T Low = select(High != X.High, 0, X.Low);
  Octave<T> N(High, Log2E);
  T Head = mad(N.exponent(), -Ln2<T>[0], High);
  T Tail = mad(N.exponent(), -Ln2<T>[1], Low);
  T R = Head + Tail;
  return N.scale(Factor * (1 + (Head + mad(expm1Poly(R), R * R, Tail))));
}

template <typename T> T exp2(T X) {
  X = clamp(X, pick<T>(-160, -1100), pick<T>(160, 1100));
  Octave<T> N(X, 1);
  return N.scale(exp2NearZero(X - N.exponent()));
}

template <typename T> T exp10(T X) {
  X = clamp(X, pick<T>(-48, -330), pick<T>(48, 330));
  Octave<T> N(X, 0x1.a934f0979a371p+1);
  T R = N.reduce(X, Log10Of2<T>);
  return N.scale(mad(exp10Poly(R), R, 1));
}

/// (e^X - 1) * 2^Extra, where \p N is the octave of \p X.
template <typename T> Extended<T> preciseExpm1(T X, Octave<T> N, int Extra) {
  T Head = mad(N.exponent(), -Ln2<T>[0], X), Tail = N.exponent() * -Ln2<T>[1];
  T R = Head + Tail, Power = N.value(Extra);
  return {mad(Head, Power, Power - powerOfTwo<T>(Extra)),
          mad(expm1Poly(R), R * R, Tail) * Power};
}

template <typename T> T expm1(T X) {
  T Clamped = clamp(X, -40, pick<T>(89, 710));
  // 2^n itself may overflow when the result does not.
  auto [High, Low] = preciseExpm1(Clamped, Octave<T>(Clamped, Log2E), -1);
  return select(fabs(X) < T(0x1p-60), X, 2 * (High + Low));
}

template <typename T> T sinh(T X) {
  T Square = X * X;
  T Small = mad(sinhPoly(Square), Square * X, X);
  T Half = exp(fabs(X), -1);
  return select(Square < 1, Small, copysign(Half - T(0.25) / Half, X));
}

template <typename T> T cosh(T X) {
  T Half = exp(fabs(X), -1);
  return Half + T(0.25) / Half;
}

template <typename T> T tanh(T X) {
  T Twice = atMost(2 * fabs(X), 40);
  Octave<T> N(Twice, Log2E);
  // CUDA allows a double only one ULP.
  if constexpr (!IsFloat<T>) {
    auto [High, Low] = preciseExpm1(Twice, N, 0);
    Extended<T> Growth = exactSum(High, Low);
    Extended<T> Sum = exactSumOfAny(Growth.High, T(2));
    return copysign(preciseQuotient(Growth, {Sum.High, Sum.Low + Growth.Low}),
                    X);
  }
  T Growth =
      mad(expm1NearZero(N.reduce(Twice, Ln2<T>)), N.value(), N.value() - 1);
  return copysign(Growth / (Growth + 2), X);
}

} // namespace weft
