// Each term is taken apart as Slope * G + Rest, modulo 2^bits, where G is the
// group. One that has no such form has a slope of 0, and its rest is all that
// it is in the whole launch.

#include "overlap/Sweeps.h"

#include <optional>

using namespace weft::rt;

namespace {
struct Line {
  /// A point.
  Interval Slope;
  Interval Rest;
};
} // namespace

static Interval point(Wide Value, unsigned Bits) {
  return Interval::of(Value, Value, Bits);
}

static Interval applyTo(weft_term Term, const Interval &A, const Interval &B) {
  Term.operands[0] = 0;
  Term.operands[1] = 1;
  const Interval Operands[] = {A, B};
  return apply(Term, Operands);
}

/// The rest of \p Of as numbers, if the line then rises and never wraps.
static std::optional<Interval> restAsNumbers(const Line &Of, bool IsSigned,
                                             uint64_t Groups) {
  if (Of.Slope.Low <= 0)
    return std::nullopt;
  Wide Width = Of.Rest.High - Of.Rest.Low, Rise = Of.Slope.Low * (Groups - 1);
  Interval Reach = Interval::of(Of.Rest.Low, Of.Rest.High + Rise, Of.Rest.Bits)
                       .asNumbers(IsSigned);
  // All of a type is also what a line that wraps reaches.
  if (Reach.High - Reach.Low == (Wide(1) << Reach.Bits) - 1)
    return std::nullopt;
  return Interval{Reach.Low, Reach.Low + Width, Reach.Bits};
}

static std::optional<Line> follow(const weft_term &Term, const weft_geometry &G,
                                  std::span<const Line> Earlier) {
  unsigned Bits = Term.bits;
  if (Term.op == WEFT_TERM_GROUP_ID && Term.operands[0] == 0)
    return Line{point(1, Bits), point(0, Bits)};
  if (Term.op == WEFT_TERM_GLOBAL_ID && Term.operands[0] == 0) {
    Wide First = G.global_offset[0], Size = G.local_size[0];
    return Line{point(Size, Bits), Interval::of(First, First + Size - 1, Bits)};
  }
  if (Term.op < WEFT_TERM_CAST)
    return std::nullopt;

  Line A = Earlier[Term.operands[0]];
  if (Term.op == WEFT_TERM_CAST) {
    std::optional<Interval> Rest =
        Bits > A.Rest.Bits ? restAsNumbers(A, Term.is_signed, G.num_groups[0])
                           : A.Rest;
    if (!Rest)
      return std::nullopt;
    return Line{point(A.Slope.Low, Bits),
                Interval::of(Rest->Low, Rest->High, Bits)};
  }
  // A guard only takes values away.
  if (Term.op >= WEFT_TERM_WHEN && Term.op <= WEFT_TERM_IF_UNEQUAL)
    return A;

  Line B = Earlier[Term.operands[1]];
  if (Term.op == WEFT_TERM_ADD || Term.op == WEFT_TERM_SUBTRACT)
    return Line{applyTo(Term, A.Slope, B.Slope), applyTo(Term, A.Rest, B.Rest)};
  if (Term.op == WEFT_TERM_MULTIPLY && B.Slope.Low)
    std::swap(A, B);
  if ((Term.op == WEFT_TERM_MULTIPLY || Term.op == WEFT_TERM_SHIFT_LEFT) &&
      !B.Slope.Low && B.Rest.isPoint())
    return Line{applyTo(Term, A.Slope, B.Rest), applyTo(Term, A.Rest, B.Rest)};
  return std::nullopt;
}

std::vector<Sweep> weft::rt::findSweeps(const Launch &L) {
  Footprint Bytes(L);
  std::span All = Bytes.of(itemsOf(L.Geometry, L.allGroups()));
  std::vector<Line> Lines;
  for (const weft_term &Term : termsOf(*footprintOf(L))) {
    const Interval &Whole = Bytes.values()[Lines.size()];
    std::optional<Line> Found =
        Whole.isEmpty() ? std::nullopt : follow(Term, L.Geometry, Lines);
    Lines.push_back(Found && Found->Slope.isPoint() && Found->Slope.Low
                        ? *Found
                        : Line{point(0, Term.bits), Whole});
  }

  std::vector<Sweep> Sweeps;
  for (const weft_access &Access : Bytes.accesses()) {
    const Touch &Whole = All[Sweeps.size()];
    const Line &Offset = Lines[Access.offset];
    Wide Pointer = pointerAt(L, Access.param);
    std::optional<Interval> First =
        restAsNumbers(Offset, /*IsSigned=*/true, L.Geometry.num_groups[0]);
    Sweeps.push_back(First && Whole.bytes()
                         ? Sweep{Pointer + First->Low,
                                 Pointer + First->High + Access.bytes,
                                 uint64_t(Offset.Slope.Low), Whole}
                         : Sweep{Whole.Begin, Whole.End, 0, Whole});
  }
  return Sweeps;
}
