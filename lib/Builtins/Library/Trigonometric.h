//===- Trigonometric.h - Circular functions and their inverses --*- C++ -*-===//

#pragma once

#include "Coefficients.h"

namespace weft {

/// Rest + Quadrant * pi / 2, where Rest is within pi / 4 of zero. Only the two
/// lowest bits of Quadrant count.
template <typename T> struct Angle {
  T Rest;
  Bits<T> Quadrant;

  /// The sine, after \p Turn more quadrants.
  T sine(int Turn) const {
    T Square = Rest * Rest;
    // Adding zero to the cube leaves the sine of -0 its sign.
    T Sine = mad(sinPoly(Square), mad(Square, Rest, 0), Rest);
    T Cosine = mad(cosPoly(Square), Square, 1);
    return negateIf(select((Quadrant ^ Turn) & 1, Cosine, Sine),
                    (Quadrant + Turn) >> 1);
  }
};

/// An Angle with more digits, for the functions of which CUDA asks the most.
template <typename T> struct PreciseAngle {
  Extended<T> Rest;
  Bits<T> Quadrant;

  Extended<T> sine(int Turn) const {
    auto [High, Low] = Rest;
    T Square = High * High;
    Extended<T> Cosine =
        exactSum(T(1), mad(cosPoly(Square), Square, -High * Low));
    Extended<T> Sine =
        exactSum(High, mad(sinPoly(Square), Square * High, Low * Cosine.High));
    auto Choose = [&](T IfOdd, T IfEven) {
      return negateIf(select((Quadrant ^ Turn) & 1, IfOdd, IfEven),
                      (Quadrant + Turn) >> 1);
    };
    return {Choose(Cosine.High, Sine.High), Choose(Cosine.Low, Sine.Low)};
  }
  T tangent() const { return preciseQuotient(sine(0), sine(1)); }
};

/// Subtracts a multiple of pi / 2 by parts, after Cody and Waite.
template <typename T, int Parts>
Angle<T> reduceByParts(T X, const T (&HalfPi)[Parts]) {
  T Shifted = mad(X, T(2 / Pi), RoundingShift<T>);
  T N = Shifted - RoundingShift<T>;
#pragma unroll
  for (T Part : HalfPi)
    X = mad(N, -Part, X);
  return {X, toBits(Shifted)};
}

/// The reduction of Payne and Hanek, for a finite \p X above 2^20. It
/// multiplies by just those bits of 2 / pi that do not give whole turns.
inline Angle<double> reduceHuge(double X) {
  using Wide = unsigned __int128;
  unsigned long Significand = toBits(X) << 12 >> 12 | 1UL << 52;
  unsigned FirstBit = (toBits(X) >> 52) - 1075 + 62;
  auto Word = [&](unsigned Index) -> unsigned long {
    const unsigned long *From = TwoOverPi + FirstBit / 64 + Index;
    return __builtin_elementwise_fshl(From[0], From[1], FirstBit + 0UL);
  };
  Wide Turns = (Wide(Significand * Word(0)) << 64) +
               Wide(Significand) * Word(1) +
               (Wide(Significand) * Word(2) >> 64);

  // Below the quadrant's two bits is a signed fraction of a quadrant.
  Wide Fraction = Turns << 2;
  constexpr unsigned long Mask = (1UL << 48) - 1;
  Extended<double> Rest = exactSum(int(Fraction >> 96) * 0x1p-32,
                                   long(Fraction >> 48 & Mask) * 0x1p-80);
  Rest = exactSum(Rest.High, Rest.Low + long(Fraction & Mask) * 0x1p-128);
  double Low = mad(Rest.Low, HalfPi<double>[0], Rest.High * HalfPi<double>[1]);
  return {mad(Rest.High, HalfPi<double>[0], Low),
          Bits<double>((Turns >> 126) + (Fraction >> 127))};
}

OUT_OF_LINE double sineOfHuge(double X, int Turn) {
  if (fabs(X) == Infinity<double>)
    return NaN<double>;
  return negateIf(reduceHuge(fabs(X)).sine(Turn), signbit(X) & !Turn);
}

OUT_OF_LINE double tangentOfHuge(double X) {
  if (fabs(X) == Infinity<double>)
    return NaN<double>;
  auto [Rest, Quadrant] = reduceHuge(fabs(X));
  return negateIf(PreciseAngle<double>{{Rest}, Quadrant}.tangent(), signbit(X));
}

/// Calls \p Finish with a function that gives the sine of \p X after a number
/// of quarter turns.
template <typename T> auto withSine(T X, auto Finish) {
  auto From = [&](Angle<T> A) {
    return Finish([&](int Turn) { return A.sine(Turn); });
  };
  auto Result = From(reduceByParts(X, HalfPiInFour<T>));
  if (RARELY(fabs(X) > pick<T>(0x1p13, 0x1p23))) {
    // Floats such as an index are often this large, so keep them vectorized.
    if constexpr (IsFloat<T>) {
      Angle<double> A = reduceByParts(double(X), HalfPiInTwo<double>);
      Result = From({T(A.Rest), Bits<T>(A.Quadrant)});
    }
    if (RARELY(fabs(X) > pick<T>(0x1p25, 0x1p23)))
      Result = Finish([&](int Turn) { return T(sineOfHuge(X, Turn)); });
  }
  return Result;
}

template <typename T> T sin(T X) {
  return withSine(X, [](auto Sine) { return Sine(0); });
}
template <typename T> T cos(T X) {
  return withSine(X, [](auto Sine) { return Sine(1); });
}
inline float tan(float X) {
  return withSine(X, [](auto Sine) { return Sine(0) / Sine(1); });
}
inline double tan(double X) {
  double Shifted = mad(X, 2 / Pi, RoundingShift<double>);
  double N = Shifted - RoundingShift<double>;
  const auto &Parts = HalfPiInFour<double>;
  // The first two parts leave no error.
  auto [High, Low] =
      exactSumOfAny(mad(N, -Parts[1], mad(N, -Parts[0], X)), N * -Parts[2]);
  Extended<double> Rest = exactSum(High, mad(N, -Parts[3], Low));
  double Result = PreciseAngle<double>{Rest, toBits(Shifted)}.tangent();
  if (RARELY(fabs(X) > 0x1p23))
    Result = tangentOfHuge(X);
  return select(X == 0, X, Result);
}
template <typename T> T sincos(T X, T *Cosine) {
  struct Both {
    T Sine, Cosine;
  };
  Both Result = withSine(X, [](auto Sine) { return Both{Sine(0), Sine(1)}; });
  *Cosine = Result.Cosine;
  return Result.Sine;
}

/// sin(X + Phase * pi) with one polynomial. The error is absolute, and grows
/// with \p X, but the result stays in range.
inline float roughSine(float X, float Phase) {
  float Shifted = mad(X, float(1 / Pi), Phase) + RoundingShift<float>;
  float N = Shifted - RoundingShift<float> - Phase;
  X = mad(N, -2 * HalfPiInTwo<float>[1], mad(N, -2 * HalfPiInTwo<float>[0], X));
  X = clamp(X, -Pi / 2, Pi / 2);
  return negateIf(X * mad(wideSinPoly(X * X), X * X, 1), toBits(Shifted));
}
inline float native_sin(float X) { return roughSine(X, -0.0f); }
inline float native_cos(float X) { return roughSine(X, 0.5f); }
inline float native_tan(float X) {
  Angle<float> A = reduceByParts(X, HalfPiInTwo<float>);
  return A.sine(0) / A.sine(1);
}

/// Reduces X * pi, which is exact up to the final product.
template <typename T> PreciseAngle<T> reduceHalfTurns(T X) {
  X = mad(rint(X / 2), -2, X);
  T Shifted = mad(X, 2, RoundingShift<T>);
  T Rest = mad(Shifted - RoundingShift<T>, -0.5, X);
  auto [High, Low] = exactProduct(Rest, 2 * HalfPi<T>[0]);
  return {{High, mad(Rest, 2 * HalfPi<T>[1], Low)}, toBits(Shifted)};
}

template <typename T> T sinpi(T X) {
  T Sine = reduceHalfTurns(X).sine(0).High;
  return select(Sine == 0, copysign(0, X), Sine);
}
template <typename T> T cospi(T X) {
  // Adding zero makes a zero positive.
  return reduceHalfTurns(X).sine(1).High + 0;
}
template <typename T> T tanpi(T X) {
  // These two have the right signs at the zeros and the poles.
  T Sine = sinpi(X), Cosine = cospi(X);
  return select((Sine == 0) | (Cosine == 0), Sine / Cosine,
                reduceHalfTurns(X).tangent());
}

/// Converts radians to units of which a half turn has \p HalfTurn.
template <typename T> T toUnits(T Radians, double HalfTurn) {
  return Radians * T(HalfTurn / Pi);
}

/// The angle of (Run, Rise), where neither is negative.
template <typename T> T slopeAngle(T Rise, T Run, double HalfTurn) {
  bool IsSteep = Rise > Run;
  T Ratio = select(IsSteep, Run, Rise) / select(IsSteep, Rise, Run);
  T Square = Ratio * Ratio;
  // What pi / 2 loses in rounding is over a third of the result's ULP.
  T Lost = (HalfPi<T>[0] - T(Pi / 2)) + HalfPi<T>[1];
  T Tail = mad(atanPoly(Square), Square * Ratio,
               select(IsSteep & (HalfTurn == Pi), -Lost, T(0)));
  T Small = toUnits(Ratio + Tail, HalfTurn);
  return select(IsSteep, T(HalfTurn / 2) - Small, Small);
}

template <typename T> T atan(T X, double HalfTurn = Pi) {
  return copysign(slopeAngle(fabs(X), T(1), HalfTurn), X);
}
template <typename T> T atan2(T Y, T X, double HalfTurn = Pi) {
  // Two zeros or two infinities have no ratio.
  bool IsDiagonal = fabs(Y) == fabs(X);
  T A = slopeAngle(fabs(Y), fabs(X), HalfTurn);
  A = select(IsDiagonal, select(Y == 0, 0, T(HalfTurn / 4)), A);
  return copysign(select(signbit(X), T(HalfTurn) - A, A), Y);
}

/// asin(|X|) up to one half, and above that half of acos(|X|).
template <typename T> T foldedAsin(T X, double HalfTurn) {
  T A = fabs(X);
  T Square = select(A > T(0.5), mad(A, -0.5, 0.5), A * A);
  T R = select(A > T(0.5), sqrt(Square), A);
  return toUnits(mad(asinPoly(Square), Square * R, R), HalfTurn);
}

template <typename T> T asin(T X, double HalfTurn = Pi) {
  T A = foldedAsin(X, HalfTurn);
  return copysign(select(fabs(X) > T(0.5), mad(A, -2, HalfTurn / 2), A), X);
}
template <typename T> T acos(T X, double HalfTurn = Pi) {
  T A = copysign(foldedAsin(X, HalfTurn), X);
  T Outer = mad(A, 2, select(X < 0, HalfTurn, T(0)));
  return select(fabs(X) > T(0.5), Outer, T(HalfTurn / 2) - A);
}

template <typename T> T acospi(T X) { return acos(X, 1); }
template <typename T> T asinpi(T X) { return asin(X, 1); }
template <typename T> T atanpi(T X) { return atan(X, 1); }
template <typename T> T atan2pi(T Y, T X) { return atan2(Y, X, 1); }

} // namespace weft
