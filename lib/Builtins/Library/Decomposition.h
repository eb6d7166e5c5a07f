//===- Decomposition.h - Exponents, fractions and remainders ----*- C++ -*-===//
//
// All of these are exact. libclc's versions flush subnormal floats to zero.
//
//===----------------------------------------------------------------------===//

#pragma once

#include "Logarithm.h"

namespace weft {

template <typename T> T frexp(T X, int *Exponent) {
  constexpr Bits<T> Mask = toBits(Infinity<T>);
  bool IsSubnormal = fabs(X) < MinNormal<T>;
  Bits<T> Normal = toBits(select(IsSubnormal, X * T(0x1p60), X));
  int Biased = (Normal & Mask) >> FractionBits<T>;
  bool HasParts = isPositiveAndFinite(fabs(X));
  *Exponent =
      select(HasParts, Biased - Bias<T> + select(IsSubnormal, -59, 1), 0);
  return select(HasParts, fromBits<T>((Normal & ~Mask) | toBits(T(0.5))), X);
}

template <typename T> int ilogb(T X) {
  int Exponent;
  frexp(X, &Exponent);
  return select(X == 0, -__INT_MAX__ - 1,
                select(isfinite(X), Exponent - 1, __INT_MAX__));
}

template <typename T> T logb(T X) {
  return select(isPositiveAndFinite(fabs(X)), T(ilogb(X)), logAtEdge(fabs(X)));
}

template <typename T> T ldexp(T X, int N) {
  if (RARELY((N <= -Bias<T>) | (N > Bias<T>))) {
    // Starting from a fraction, only the last product can round.
    int Exponent;
    T Fraction = frexp(X, &Exponent);
    constexpr int Limit = 2 * Bias<T> - 8;
    N = clamp(clamp(N, -2 * Limit, 2 * Limit) + Exponent, -Limit, Limit);
    return Fraction * powerOfTwo<T>(N >> 1) * powerOfTwo<T>(N - (N >> 1));
  }
  return X * powerOfTwo<T>(N);
}

template <typename T> T fract(T X, T *Whole) {
  *Whole = floor(X);
  T Fraction = atMost(X - floor(X), fromBits<T>(toBits(T(1)) - 1));
  return select((X == 0) | (fabs(X) == Infinity<T>), copysign(0, X), Fraction);
}

template <typename T> struct Division {
  T Quotient, Rest;
};

/// Divides two positive numbers whose quotient has at most FractionBits bits.
template <typename T> Division<T> divide(T A, T B) {
  T Quotient = trunc(A / B), Rest = fma(-Quotient, B, A);
  // The division may have rounded up to an integer.
  return {select(Rest < 0, Quotient - 1, Quotient),
          select(Rest < 0, Rest + B, Rest)};
}

/// Long division, in digits of nearly the whole precision.
template <typename T> OUT_OF_LINE T moduloOfHuge(T A, T B) {
  if (!(A < Infinity<T> && B > 0))
    return NaN<T>;
  while (A >= B) {
    int Shift = atLeast(ilogb(A) - ilogb(B) - (FractionBits<T> - 1), 0);
    A = divide(A, ldexp(B, Shift)).Rest;
  }
  return A;
}

template <typename T> T modulo(T A, T B) {
  auto [Quotient, Rest] = divide(A, B);
  if (RARELY(
          !((Quotient < powerOfTwo<T>(FractionBits<T>)) & isAtMostLargest(B))))
    return moduloOfHuge(A, B);
  return Rest;
}

template <typename T> T fmod(T X, T Y) {
  return copysign(modulo(fabs(X), fabs(Y)), X);
}

template <typename T> T remquo(T X, T Y, int *Quotient) {
  // Seven bits of the quotient are asked for.
  T B = fabs(Y), A = modulo(fabs(X), 128 * B);
  auto [Whole, Rest] = divide(A, B);
  Rest = select(A < B, A, Rest);
  int Count = int(select(A >= B, Whole, T(0)));
  bool RoundsUp = (Rest > B - Rest) | ((Rest == B - Rest) & Count);
  Count = (Count + RoundsUp) & 127;
  *Quotient = select(signbit(X) != signbit(Y), -Count, Count);
  return negateIf(select(RoundsUp, Rest - B, Rest), signbit(X));
}

template <typename T> T remainder(T X, T Y) {
  int Quotient;
  return remquo(X, Y, &Quotient);
}

} // namespace weft
