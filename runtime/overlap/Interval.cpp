#include "overlap/Interval.h"

#include <algorithm>
#include <cassert>

using namespace weft::rt;

static Wide modulus(unsigned Bits) { return Wide(1) << Bits; }
static Interval none(unsigned Bits) { return {1, 0, Bits}; }
static Wide width(const Interval &I) { return I.High - I.Low; }

/// All that a type holds, as numbers.
static Interval limits(unsigned Bits, bool IsSigned) {
  Wide Least = IsSigned ? -modulus(Bits - 1) : 0;
  return {Least, Least + modulus(Bits) - 1, Bits};
}

Interval Interval::all(unsigned Bits) { return limits(Bits, true); }

Interval Interval::of(Wide Low, Wide High, unsigned Bits) {
  assert(Bits >= 1 && Bits <= 64 && "a term has 1 to 64 bits");
  if (Low > High)
    return none(Bits);
  if (High - Low >= modulus(Bits) - 1)
    return all(Bits);
  Wide Residue = int64_t(uint64_t(Low) << (64 - Bits)) >> (64 - Bits);
  return {Residue, Residue + (High - Low), Bits};
}

Interval Interval::asNumbers(bool IsSigned) const {
  assert(!isEmpty() && "an empty set has no least member");
  Interval Type = limits(Bits, IsSigned);
  Wide Shift = Low < Type.Low ? modulus(Bits) : 0;
  return High + Shift > Type.High ? Type
                                  : Interval{Low + Shift, High + Shift, Bits};
}

static Interval hull(const Interval &A, const Interval &B) {
  if (A.isEmpty() || B.isEmpty())
    return A.isEmpty() ? B : A;
  return Interval::of(std::min(A.Low, B.Low), std::max(A.High, B.High), A.Bits);
}

/// Two arcs of a circle may meet in two places, which only one of them spans.
static Interval intersect(const Interval &A, const Interval &B) {
  Wide Low = A.High + 1, High = A.Low - 1;
  for (Wide Shift : {-modulus(A.Bits), Wide(0), modulus(A.Bits)}) {
    Wide From = std::max(A.Low, B.Low + Shift);
    Wide To = std::min(A.High, B.High + Shift);
    if (From <= To) {
      Low = std::min(Low, From);
      High = std::max(High, To);
    }
  }
  return High - Low > width(B) ? B : Interval::of(Low, High, A.Bits);
}

/// For an operation that is monotonic in each operand.
template <typename Fn>
static Interval atCorners(const Interval &A, const Interval &B, Fn Operation) {
  auto [Low, High] =
      std::minmax({Operation(A.Low, B.Low), Operation(A.Low, B.High),
                   Operation(A.High, B.Low), Operation(A.High, B.High)});
  return Interval::of(Low, High, A.Bits);
}

static Interval multiply(const Interval &A, const Interval &B) {
  // The products would not fit.
  if (A.High > INT64_MAX || B.High > INT64_MAX)
    return Interval::all(A.Bits);
  return atCorners(A, B, [](int64_t X, int64_t Y) { return Wide(X) * Y; });
}

// These take numbers.

static Interval divide(const Interval &A, const Interval &B) {
  if (B.Low <= 0 && B.High >= 0)
    return Interval::all(A.Bits);
  return atCorners(A, B, [](Wide X, Wide Y) { return X / Y; });
}

static Interval remainder(const Interval &A, const Interval &B) {
  if (B.Low <= 0)
    return Interval::all(A.Bits);
  if (B.isPoint() && A.Low / B.Low == A.High / B.Low)
    return Interval::of(A.Low % B.Low, A.High % B.Low, A.Bits);
  return Interval::of(std::clamp<Wide>(A.Low, 1 - B.High, 0),
                      std::clamp<Wide>(A.High, 0, B.High - 1), A.Bits);
}

static Interval bitwise(weft_term_op Op, Interval A, Interval B) {
  unsigned Bits = A.Bits;
  if (A.isPoint())
    std::swap(A, B);
  if (A.isPoint()) {
    Wide Result = Op == WEFT_TERM_AND  ? A.Low & B.Low
                  : Op == WEFT_TERM_OR ? A.Low | B.Low
                                       : A.Low ^ B.Low;
    return Interval::of(Result, Result, Bits);
  }
  // One operand changes the other by no more than the bits that it has, or for
  // `and`, lacks.
  Wide Ones = modulus(Bits) - 1, Sum = std::min(A.High + B.High, Ones);
  if (Op == WEFT_TERM_OR)
    return Interval::of(std::max(A.Low, B.Low), Sum, Bits);
  if (Op == WEFT_TERM_XOR)
    return Interval::of(std::max({Wide(0), A.Low - B.High, B.Low - A.High}),
                        Sum, Bits);
  if (B.isPoint() && !(B.Low & (B.Low + 1)))
    return remainder(A, {B.Low + 1, B.Low + 1, Bits});
  return Interval::of(std::max<Wide>(A.Low + B.Low - Ones, 0),
                      std::min(A.High, B.High), Bits);
}

static Interval shift(const weft_term &Term, const Interval &A,
                      const Interval &By) {
  if (By.High >= A.Bits)
    return Interval::all(A.Bits);
  if (Term.op == WEFT_TERM_SHIFT_LEFT)
    return multiply(A, Interval::of(modulus(By.Low), modulus(By.High), A.Bits));
  return atCorners(A.asNumbers(Term.is_signed), By,
                   [](Wide X, Wide Y) { return X >> Y; });
}

static Interval compare(const weft_term &Term, const Interval &A,
                        const Interval &B) {
  Interval Allowed = limits(A.Bits, Term.is_signed);
  Interval Limit = B.asNumbers(Term.is_signed);
  if (Term.op == WEFT_TERM_IF_LESS || Term.op == WEFT_TERM_IF_AT_MOST)
    Allowed.High = Limit.High - (Term.op == WEFT_TERM_IF_LESS);
  else
    Allowed.Low = Limit.Low + (Term.op == WEFT_TERM_IF_GREATER);
  if (Allowed.isEmpty())
    return Allowed;
  return intersect(A, Interval::of(Allowed.Low, Allowed.High, A.Bits));
}

static Interval countTo(const Interval &First, const Interval &Limit) {
  for (bool IsSigned : {true, false}) {
    Interval From = First.asNumbers(IsSigned), To = Limit.asNumbers(IsSigned);
    if (From.High <= To.Low)
      return Interval::of(From.Low, To.High - 1, First.Bits);
  }
  return Interval::all(First.Bits);
}

/// The variable moves one way only if no sum wraps, as signed numbers or else
/// as unsigned ones.
static Interval iterate(weft_term_op Op, const Interval &Start,
                        const Interval &Increment, const Interval &Sums) {
  Interval By = Increment.asNumbers(true);
  for (bool IsSigned : {true, false}) {
    Interval Type = limits(Start.Bits, IsSigned);
    Interval From = Start.asNumbers(IsSigned), To = Sums.asNumbers(IsSigned);
    Wide Distance, Pace;
    if (By.Low >= 0 && std::max(From.High, To.High) + By.High <= Type.High) {
      Distance = To.High - From.Low;
      Pace = By.Low;
      To.Low = std::max(To.Low, From.Low + By.Low);
    } else if (By.High <= 0 &&
               std::min(From.Low, To.Low) + By.Low >= Type.Low) {
      Distance = From.High - To.Low;
      Pace = -By.High;
      To.High = std::min(To.High, From.High + By.High);
    } else {
      continue;
    }
    if (Op == WEFT_TERM_LATER)
      return Interval::of(To.Low, To.High, To.Bits);
    if (Pace)
      return Interval::of(0, std::max<Wide>(Distance, 0) / Pace, 64);
  }
  return Op == WEFT_TERM_LATER ? Sums : Interval::all(64);
}

Interval weft::rt::apply(const weft_term &Term, const Interval *Earlier) {
  auto Op = weft_term_op(Term.op);
  assert(Op >= WEFT_TERM_CAST && Op <= WEFT_TERM_TRIPS && "not an operation");
  const Interval &A = Earlier[Term.operands[0]];
  const Interval &B = Op > WEFT_TERM_CAST ? Earlier[Term.operands[1]] : A;
  const Interval &C = Op >= WEFT_TERM_LATER ? Earlier[Term.operands[2]] : A;
  unsigned Bits = Term.bits;
  bool IsSigned = Term.is_signed;
  if (Op == WEFT_TERM_UNION)
    return hull(A, B);
  if (A.isEmpty() || B.isEmpty() || C.isEmpty())
    return Op == WEFT_TERM_TRIPS ? Interval{0, 0, Bits} : none(Bits);

  switch (Op) {
  case WEFT_TERM_CAST: {
    Interval From = Bits > A.Bits ? A.asNumbers(IsSigned) : A;
    return Interval::of(From.Low, From.High, Bits);
  }
  case WEFT_TERM_ADD:
    return Interval::of(A.Low + B.Low, A.High + B.High, Bits);
  case WEFT_TERM_SUBTRACT:
    return Interval::of(A.Low - B.High, A.High - B.Low, Bits);
  case WEFT_TERM_MULTIPLY:
    return multiply(A, B);
  case WEFT_TERM_DIVIDE:
    return divide(A.asNumbers(IsSigned), B.asNumbers(IsSigned));
  case WEFT_TERM_REMAINDER:
    return remainder(A.asNumbers(IsSigned), B.asNumbers(IsSigned));
  case WEFT_TERM_SHIFT_LEFT:
  case WEFT_TERM_SHIFT_RIGHT:
    return shift(Term, A, B.asNumbers(false));
  case WEFT_TERM_AND:
  case WEFT_TERM_OR:
  case WEFT_TERM_XOR:
    return bitwise(Op, A.asNumbers(false), B.asNumbers(false));
  case WEFT_TERM_WHEN:
    return A;
  case WEFT_TERM_IF_EQUAL:
    return intersect(A, B);
  case WEFT_TERM_IF_UNEQUAL:
    return B.isPoint()
               ? intersect(A, Interval::of(B.Low + 1, B.Low + modulus(Bits) - 1,
                                           Bits))
               : A;
  case WEFT_TERM_COUNT_TO:
    return countTo(A, B);
  case WEFT_TERM_LATER:
  case WEFT_TERM_TRIPS:
    return iterate(Op, A, B, C);
  default:
    return compare(Term, A, B);
  }
}
