// Rounding, and sums and products that report or absorb overflow.

#ifndef WEFT_RUNTIME_ARITHMETIC_H
#define WEFT_RUNTIME_ARITHMETIC_H

#include <cstdint>

namespace weft::rt {

constexpr uint64_t divideCeil(uint64_t Value, uint64_t Divisor) {
  return Value / Divisor + (Value % Divisor != 0);
}

constexpr uint64_t saturatingAdd(uint64_t A, uint64_t B) {
  uint64_t Sum;
  return __builtin_add_overflow(A, B, &Sum) ? UINT64_MAX : Sum;
}

constexpr uint64_t saturatingMultiply(uint64_t A, uint64_t B) {
  uint64_t Product;
  return __builtin_mul_overflow(A, B, &Product) ? UINT64_MAX : Product;
}

/// Saturates.
constexpr uint64_t roundUp(uint64_t Value, uint64_t Multiple) {
  return saturatingMultiply(divideCeil(Value, Multiple), Multiple);
}

/// The product of three sizes. Saturates.
constexpr uint64_t volume(const uint64_t (&Size)[3]) {
  return saturatingMultiply(saturatingMultiply(Size[0], Size[1]), Size[2]);
}

} // namespace weft::rt

#endif // WEFT_RUNTIME_ARITHMETIC_H
