//===- Logarithm.h - Logarithms and inverse hyperbolics ---------*- C++ -*-===//
//
// log(x) = e * log(2) + log(1 + f), where 1 + f is within a factor of sqrt(2)
// of 1.
//
//===----------------------------------------------------------------------===//

#pragma once

#include "Coefficients.h"

namespace weft {

template <typename T> struct LogParts {
  T Exponent, Fraction;
};

template <typename T> LogParts<T> splitNormalForLog(T X) {
  constexpr Bits<T> Origin = toBits(T(0x1.6a09e667f3bcdp-1));
  constexpr Bits<T> FractionMask = (Bits<T>(1) << FractionBits<T>)-1;
  constexpr int LowBits = 8 * sizeof(T) - 32;
  Bits<T> Offset = toBits(X) - Origin;
  int Exponent = int(Offset >> LowBits) >> (FractionBits<T> - LowBits);
  return {T(Exponent), fromBits<T>((Offset & FractionMask) + Origin) - 1};
}

/// \p X must be positive and finite.
template <typename T> LogParts<T> splitForLog(T X) {
  bool IsSubnormal = X < MinNormal<T>;
  auto [E, F] = splitNormalForLog(select(IsSubnormal, X * T(0x1p60), X));
  return {select(IsSubnormal, E - 60, E), F};
}

/// log(1 + F) - F + Extra.
inline float logTail(float F, float Extra) {
  return mad(log1pPoly(F), F * F, Extra);
}
inline double logTail(double F, double Extra) {
  // log(1 + f) = 2 atanh(s), and 2s = f - s f.
  double S = F / (2 + F), Square = S * S;
  return mad(S, mad(atanhPoly(Square), Square + Square, -F), Extra);
}

/// The logarithm of \p X in any base, where that is not finite.
template <typename T> T logAtEdge(T X) {
  return select(X == 0, -Infinity<T>, select(X < 0, NaN<T>, X));
}

/// Takes any \p X. An exponent that is not finite carries through to the
/// result.
template <typename T> LogParts<T> splitAnyForLog(T X) {
  LogParts<T> Parts = splitNormalForLog(X);
  if (RARELY(!((X >= MinNormal<T>)&isAtMostLargest(X)))) {
    Parts = splitNormalForLog(X * T(0x1p60));
    Parts.Exponent =
        select(isPositiveAndFinite(X), Parts.Exponent - 60, logAtEdge(X));
  }
  return Parts;
}

template <typename T> T log(T X) {
  auto [E, F] = splitAnyForLog(X);
  return mad(E, T(1 / Log2E), logTail(F, F));
}

/// log(1 + F) * Factor + Extra.
template <typename T> T scaledLog(T F, const T (&Factor)[2], T Extra) {
  T Small = mad(logTail(F, T(-0.0)), Factor[0], mad(F, Factor[1], Extra));
  return mad(F, Factor[0], Small);
}

template <typename T> T log2(T X) {
  auto [E, F] = splitAnyForLog(X);
  return E + scaledLog(F, Log2OfE<T>, T(-0.0));
}

template <typename T> T log10(T X) {
  auto [E, F] = splitAnyForLog(X);
  return mad(E, Log10Of2<T>[0], scaledLog(F, Log10OfE<T>, E * Log10Of2<T>[1]));
}

inline float native_log2(float X) {
  auto [E, F] = splitAnyForLog(X);
  return mad(logTail(F, F), float(Log2E), E);
}
inline float native_log10(float X) { return log(X) * 0x1.bcb7b2p-2f; }

template <typename T> T log1p(T X) {
  T Sum = 1 + X;
  auto [E, F] = splitNormalForLog(Sum);
  // Near zero, X itself is the fraction. Elsewhere, correct for the rounding.
  T Lost = select(E == 0, 0, (X - (Sum - 1)) / Sum);
  F = select(E == 0, X, F);
  T Tail = logTail(F, mad(E, Ln2<T>[1], Lost));
  T Result = copysign(mad(E, Ln2<T>[0], F + Tail), X);
  return select(isPositiveAndFinite(Sum), Result, logAtEdge(Sum));
}

/// log(X) with about 6 more bits for a float and 11 for a double, which is what
/// exp() loses of a large argument. \p X must be positive and finite.
template <typename T> Extended<T> preciseLog(T X) {
  auto [E, F] = splitForLog(X);
  // log(1 + f) = 2 atanh(s), where s = f / (2 + f).
  T Inverse = 1 / (2 + F), S = F * Inverse;
  T SLow = Inverse * fma(-S, F, mad(S, -2, F));
  T Square = S * S;
  Extended<T> Atanh = {S, mad(SLow, Square, SLow)};
  if constexpr (IsFloat<T>) {
    Atanh.Low = mad(atanhPoly(Square), Square * S, Atanh.Low);
  } else {
    Extended<T> Cube = exactProduct(Square, S);
    Cube.Low = mad(exactProduct(S, S).Low, S, Cube.Low);
    T Third = Cube.High * (1.0 / 3);
    T Rest = mad(fma(Third, -3, Cube.High) + Cube.Low, 1.0 / 3, Atanh.Low);
    Atanh = exactSum(S, Third);
    Atanh.Low += mad(atanhRestPoly(Square), Square * Cube.High, Rest);
  }
  Extended<T> Sum = exactSum(E * Ln2<T>[0], 2 * Atanh.High);
  return exactSum(Sum.High, mad(Atanh.Low, 2, mad(E, Ln2<T>[1], Sum.Low)));
}

/// Above this, x^2 + 1 is x^2.
template <typename T> constexpr T HyperbolicLimit = 0x1p30;

template <typename T> T asinh(T X) {
  T A = fabs(X), Square = A * A;
  bool IsLarge = A > HyperbolicLimit<T>;
  T Log = log1p(select(IsLarge, A - 1, A + Square / (1 + sqrt(1 + Square))));
  return copysign(select(IsLarge, Log + T(1 / Log2E), Log), X);
}

template <typename T> T acosh(T X) {
  T Excess = X - 1;
  bool IsLarge = X > HyperbolicLimit<T>;
  T Root = sqrt(mad(Excess, Excess, 2 * Excess));
  T Log = log1p(Excess + select(IsLarge, 0, Root));
  return select(X < 1, NaN<T>, select(IsLarge, Log + T(1 / Log2E), Log));
}

template <typename T> T atanh(T X) {
  T A = fabs(X);
  return copysign(T(0.5) * log1p(2 * A / (1 - A)), X);
}

} // namespace weft
