//===- Power.h - Powers and roots -------------------------------*- C++ -*-===//

#pragma once

#include "Exponential.h"
#include "Logarithm.h"

namespace weft {

/// A^Y, if \p A is positive and finite.
template <typename T> T powerOfPositive(T A, Extended<T> Y) {
  Extended<T> Log = preciseLog(A);
  Extended<T> Product = exactProduct(Log.High, Y.High);
  Product.Low = mad(Log.Low, Y.High, Product.Low);
  if (Y.Low != 0)
    Product.Low = mad(Log.High, Y.Low, Product.Low);
  return preciseExp(Product);
}

template <typename T> bool isZeroOrInfinite(T X) {
  return (X == 0) | (fabs(X) == Infinity<T>);
}

/// Makes X^Y of \p Result, which is powerOfPositive(|X|, Y), for a nonzero Y.
template <typename T> T withPowerEdges(T X, T Y, bool IsOdd, T Result) {
  T Extreme = select((X == 0) == (Y < 0), Infinity<T>, T(0));
  Result = select(isZeroOrInfinite(X), Extreme, Result);
  Result = select(IsOdd, copysign(Result, X), Result);
  return select(isnan(X) | isnan(Y), NaN<T>, Result);
}

template <typename T> T pow(T X, T Y) {
  T Result = powerOfPositive(fabs(X), {Y});
  if (RARELY(!(isPositiveAndFinite(X) & isfinite(Y)))) {
    bool IsInteger = trunc(Y) == Y;
    bool IsOdd = IsInteger & (2 * trunc(Y / 2) != Y);
    Result = select((X < 0) & !IsInteger, NaN<T>, Result);
    Result = withPowerEdges(X, Y, IsOdd, Result);
    bool IsOne = (Y == 0) | (X == 1) | ((X == -1) & (fabs(Y) == Infinity<T>));
    return select(IsOne, 1, Result);
  }
  return Result;
}

template <typename T> T powr(T X, T Y) {
  T Result = powerOfPositive(X, {Y});
  if (RARELY(!isPositiveAndFinite(X)))
    return select((X < 0) | (Y == 0), NaN<T>,
                  withPowerEdges(X, Y, false, Result));
  return Result;
}

inline float native_powr(float X, float Y) { return exp2(Y * native_log2(X)); }

template <typename T> T pown(T X, int N) {
  Extended<T> Y = {T(N)};
  if constexpr (IsFloat<T>)
    Y = exactSum(T(N & ~255), T(N & 255));
  T Result = powerOfPositive(fabs(X), Y);
  if (RARELY(!isPositiveAndFinite(X)))
    return select(N == 0, 1, withPowerEdges(X, Y.High, N & 1, Result));
  return Result;
}

template <typename T> T rootn(T X, int N) {
  T Y = 1 / T(N);
  T Result = powerOfPositive(fabs(X), {Y, fma(-Y, T(N), 1) * Y});
  if (RARELY(!isPositiveAndFinite(X) | (N == 0)))
    return select((N == 0) | ((X < 0) & !(N & 1)), NaN<T>,
                  withPowerEdges(X, Y, N & 1, Result));
  return Result;
}

template <typename T> T cbrt(T X) {
  bool IsSmall = fabs(X) < 1;
  T A = fabs(X) * select(IsSmall, 0x1p90, T(0x1p-3));

  // A third of the bits, negated, is within 4% of A^(-1/3). Each step of this
  // series for (1 - e)^(-1/3) then quadruples the correct digits.
  constexpr int LowBits = 8 * sizeof(T) - 32;
  constexpr unsigned Origin = IsFloat<T> ? 0x54a2fa8c : 0x553ef0ff;
  T Inverse = fromBits<T>(Bits<T>(Origin - unsigned(toBits(A) >> LowBits) / 3)
                          << LowBits);
  auto Refine = [&] {
    T E = mad(-A * Inverse, Inverse * Inverse, 1);
    T Series = polynomial(E, T(1.0 / 3), T(2.0 / 9), T(14.0 / 81));
    Inverse = mad(Inverse * E, Series, Inverse);
  };
  Refine();
  if constexpr (!IsFloat<T>)
    Refine();

  T Slope = Inverse * Inverse, Root = A * Slope;
  Root = mad(mad(-Root * Root, Root, A), Slope * T(1.0 / 3), Root);
  Root *= select(IsSmall, 0x1p-30, T(2));
  return select(isPositiveAndFinite(A), copysign(Root, X), X);
}

template <typename T> T rcbrt(T X) {
  T Rough = 1 / cbrt(X);
  // One step of Newton's method, with 1 - X Rough^3 nearly exact.
  Extended<T> Square = exactProduct(Rough, Rough),
              Rest = exactProduct(X, Rough);
  T Error = mad(-Square.Low, Rest.High,
                mad(-Square.High, Rest.Low, fma(-Square.High, Rest.High, 1)));
  return select(isPositiveAndFinite(fabs(X)),
                mad(Rough * T(1.0 / 3), Error, Rough), Rough);
}

/// The length of a vector, or its reciprocal. An infinity wins even over a NaN.
template <bool Inverse, typename... Ts> float length(float First, Ts... Rest) {
  double Root = sqrt(((double(First) * First) + ... + (double(Rest) * Rest)));
  bool IsInfinite = ((fabs(First) == Infinity<float>) | ... |
                     (fabs(Rest) == Infinity<float>));
  Root = select(IsInfinite, Infinity<double>, Root);
  return float(Inverse ? 1 / Root : Root);
}
template <bool Inverse, typename... Ts>
double length(double First, Ts... Rest) {
  const double Parts[] = {First, Rest...};
  double Largest = 0;
#pragma unroll
  for (double Part : Parts)
    Largest = atLeast(Largest, fabs(Part));
  double Scale = select(Largest > 0x1p400, 0x1p-600,
                        select(Largest < 0x1p-400, 0x1p600, 1.0));
  Extended<double> Sum = {0};
#pragma unroll
  for (double Part : Parts) {
    Extended<double> Square = exactProduct(Part * Scale, Part * Scale);
    Extended<double> Next = exactSumOfAny(Sum.High, Square.High);
    Sum = {Next.High, Sum.Low + Next.Low + Square.Low};
  }
  double Root = select(isAtMostLargest(Largest), sqrt(Sum.High), Largest);
  if (!Inverse)
    return Root / Scale;
  double Low = (fma(-Root, Root, Sum.High) + Sum.Low) / (2 * Root);
  return Scale * select(isPositiveAndFinite(Root),
                        preciseQuotient<double>({1}, {Root, Low}), 1 / Root);
}

template <typename T> T rhypot(T A, T B) { return length<true>(A, B); }
template <typename T> T norm3d(T A, T B, T C) { return length<false>(A, B, C); }
template <typename T> T rnorm3d(T A, T B, T C) { return length<true>(A, B, C); }
template <typename T> T norm4d(T A, T B, T C, T D) {
  return length<false>(A, B, C, D);
}
template <typename T> T rnorm4d(T A, T B, T C, T D) {
  return length<true>(A, B, C, D);
}

} // namespace weft
