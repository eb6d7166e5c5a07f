// Interval arithmetic on integers that wrap.

#ifndef WEFT_RUNTIME_OVERLAP_INTERVAL_H
#define WEFT_RUNTIME_OVERLAP_INTERVAL_H

#include "weft/footprint.h"

namespace weft::rt {

using Wide = __int128;

/// The residues modulo 2^Bits of the integers from `Low` to `High`, inclusive.
/// So a sum that wraps loses nothing, until something reads it as a number.
struct Interval {
  /// Moves `Low` into the signed range, and has no residue twice.
  static Interval of(Wide Low, Wide High, unsigned Bits);
  static Interval all(unsigned Bits);

  bool isEmpty() const { return Low > High; }
  bool isPoint() const { return Low == High; }
  /// The least and the greatest member, as signed or unsigned numbers.
  Interval asNumbers(bool IsSigned) const;

  Wide Low, High;
  unsigned Bits;
};

/// The result of a term from WEFT_TERM_CAST on. \p Earlier has those of the
/// terms before it.
Interval apply(const weft_term &Term, const Interval *Earlier);

} // namespace weft::rt

#endif // WEFT_RUNTIME_OVERLAP_INTERVAL_H
