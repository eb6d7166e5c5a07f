//===- Arithmetic.h - What the math functions are made of -------*- C++ -*-===//
//
// The library is scalar code that is inlined into kernels and then vectorized
// across items. So it computes both sides of a choice and selects, reads no
// tables, and keeps branches for cases that real data seldom has.
//
// It uses mad() wherever it can, and is accurate whether or not that is fused.
// fma() is for the few steps that need the exact product.
//
//===----------------------------------------------------------------------===//

#pragma once

#define RARELY(Condition) __builtin_expect(bool(Condition), false)
/// For the work of a rare branch that is too large to inline.
#define OUT_OF_LINE [[gnu::noinline, gnu::cold]] static

namespace weft {

template <typename T> struct Format {
  using Bits = unsigned long;
  static constexpr int FractionBits = 52, Bias = 1023;
};
template <> struct Format<float> {
  using Bits = unsigned;
  static constexpr int FractionBits = 23, Bias = 127;
};

template <typename T> using Bits = typename Format<T>::Bits;
template <typename T> constexpr int FractionBits = Format<T>::FractionBits;
template <typename T> constexpr int Bias = Format<T>::Bias;
template <typename T> constexpr int SignPosition = 8 * sizeof(T) - 1;
template <typename T> constexpr bool IsFloat = sizeof(T) == sizeof(float);
template <typename T> constexpr T Infinity = __builtin_inf();
template <typename T> constexpr T NaN = __builtin_nan("");
constexpr double Pi = 0x1.921fb54442d18p+1;
constexpr double Log2E = 0x1.71547652b82fep+0;

/// One of two constants, by precision.
template <typename T> constexpr T pick(double ForFloat, double ForDouble) {
  return T(IsFloat<T> ? ForFloat : ForDouble);
}

template <typename T> constexpr Bits<T> toBits(T X) {
  return __builtin_bit_cast(Bits<T>, X);
}
template <typename T> constexpr T fromBits(Bits<T> X) {
  return __builtin_bit_cast(T, X);
}

/// 2^N, which must be a normal number.
template <typename T> constexpr T powerOfTwo(int N) {
  return fromBits<T>(Bits<T>(N + Bias<T>) << FractionBits<T>);
}
template <typename T> constexpr T MinNormal = powerOfTwo<T>(1 - Bias<T>);

/// Adding this rounds a number to an integer, and leaves that in the low bits.
template <typename T>
constexpr T RoundingShift = T(1.5) * powerOfTwo<T>(FractionBits<T>);

/// Keeps a parameter from taking part in deduction, so that it may be a
/// literal.
template <typename T> using Like = decltype(+T());

/// Unlike `?:`, evaluates both choices and so never becomes a branch.
template <typename T> T select(bool Condition, Like<T> IfTrue, T IfFalse) {
  return Condition ? IfTrue : IfFalse;
}

template <typename T> T mad(T X, Like<T> Y, Like<T> Z) {
#pragma clang fp contract(on)
  return X * Y + Z;
}
template <typename T> T fma(T X, Like<T> Y, Like<T> Z) {
  return __builtin_elementwise_fma(X, Y, Z);
}
template <typename T> T fabs(T X) { return __builtin_elementwise_abs(X); }
template <typename T> T sqrt(T X) { return __builtin_elementwise_sqrt(X); }
template <typename T> T rint(T X) { return __builtin_elementwise_rint(X); }
template <typename T> T trunc(T X) { return __builtin_elementwise_trunc(X); }
template <typename T> T floor(T X) { return __builtin_elementwise_floor(X); }
template <typename T> T copysign(Like<T> X, T Sign) {
  return __builtin_elementwise_copysign(X, Sign);
}
template <typename T> bool isnan(T X) { return __builtin_isnan(X); }
template <typename T> bool signbit(T X) { return toBits(X) >> SignPosition<T>; }

/// This avoids comparing with an infinity. LLVM would merge that and the tests
/// round it into one of a number's class, which x86 does in many instructions.
template <typename T> bool isAtMostLargest(T X) {
  return X <= fromBits<T>(toBits(Infinity<T>) - 1);
}
template <typename T> bool isfinite(T X) { return isAtMostLargest(fabs(X)); }
template <typename T> bool isPositiveAndFinite(T X) {
  return (X > 0) & isAtMostLargest(X);
}

/// Negates \p X if the lowest bit of \p Odd is set.
template <typename T> T negateIf(T X, Bits<T> Odd) {
  return fromBits<T>(toBits(X) ^ (Odd << SignPosition<T>));
}

/// These pass a NaN in \p X through.
template <typename T> T atLeast(T X, Like<T> Low) { return Low > X ? Low : X; }
template <typename T> T atMost(T X, Like<T> High) {
  return High < X ? High : X;
}
template <typename T> T clamp(T X, Like<T> Low, Like<T> High) {
  return atMost(atLeast(X, Low), High);
}

/// The unevaluated sum of a number and a much smaller one.
template <typename T> struct Extended {
  T High, Low = 0;
};

/// Exact, if \p Large is zero or not smaller in magnitude than \p Small.
template <typename T> Extended<T> exactSum(T Large, T Small) {
  T Sum = Large + Small;
  return {Sum, (Large - Sum) + Small};
}

/// Exact, whichever is larger.
template <typename T> Extended<T> exactSumOfAny(T X, T Y) {
  T Sum = X + Y, Part = Sum - X;
  return {Sum, (X - (Sum - Part)) + (Y - Part)};
}

template <typename T> Extended<T> exactProduct(T X, Like<T> Y) {
  T Product = X * Y;
  return {Product, fma(X, Y, -Product)};
}

/// X / Y, to little over half an ULP. It must be finite.
template <typename T> T preciseQuotient(Extended<T> X, Extended<T> Y) {
  T Inverse = 1 / Y.High, Quotient = X.High * Inverse;
  T Rest = mad(-Quotient, Y.Low, fma(-Quotient, Y.High, X.High) + X.Low);
  return mad(Rest, Inverse, Quotient);
}

/// Horner's rule on the first, third, fifth... of the coefficients.
template <typename T, typename... Ts>
T everyOther(T X, T First, T Skipped = 0, Ts... Rest) {
  if constexpr (sizeof...(Rest) == 0)
    return First;
  else
    return mad(everyOther(X, Rest...), X, First);
}

/// Long polynomials run as two chains, which halves the latency.
template <typename T, typename... Ts>
T polynomial(T X, T First, T Second, Ts... Rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return mad(Second, X, First);
  } else if constexpr (sizeof...(Rest) < 6) {
    return mad(polynomial(X, Second, Rest...), X, First);
  } else {
    T Square = X * X;
    T Odd = everyOther(Square, Second, Rest...);
    return mad(mad(everyOther(Square, Rest...), X, Odd), X, First);
  }
}

} // namespace weft
