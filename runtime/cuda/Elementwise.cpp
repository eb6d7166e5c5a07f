// A footprint holds for any box of items, and so for one item alone. Evaluated
// on affine functions of the id, in place of intervals, it gives the address
// that each item touches.

#include "Elementwise.h"
#include "overlap/Footprint.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>

namespace weft::rt::cuda {

namespace {
/// The number that a term's bits stand for, if they are read as signed.
struct Affine {
  bool isConstant() const { return Steps == decltype(Steps){}; }
  bool operator==(const Affine &) const = default;

  int64_t First = 0;
  std::array<int64_t, 3> Steps = {};
};
using Value = std::optional<Affine>;

struct Range {
  Wide Low, High;
};
} // namespace

/// Keeps every product of a step and a size well within a Wide.
static constexpr uint64_t MaxSize = uint64_t(1) << 40;

static Range findRange(const Affine &A, const weft_geometry &Geometry) {
  Range R = {A.First, A.First};
  for (int Dim = 0; Dim != 3; ++Dim)
    (A.Steps[Dim] < 0 ? R.Low : R.High) +=
        Wide(A.Steps[Dim]) * Wide(Geometry.global_size[Dim] - 1);
  return R;
}

/// `A * Factor + B`.
static Value combine(const Affine &A, int64_t Factor, const Affine &B) {
  Affine Sum;
  auto Overflows = [&](int64_t X, int64_t Y, int64_t &To) {
    return __builtin_mul_overflow(X, Factor, &To) ||
           __builtin_add_overflow(To, Y, &To);
  };
  bool Lost = Overflows(A.First, B.First, Sum.First);
  for (int Dim = 0; Dim != 3; ++Dim)
    Lost |= Overflows(A.Steps[Dim], B.Steps[Dim], Sum.Steps[Dim]);
  return Lost ? Value() : Sum;
}

static Value shiftRight(Affine A, int64_t Count) {
  for (int64_t &Step : A.Steps) {
    if (std::countr_zero(uint64_t(Step)) < Count)
      return {};
    Step >>= Count;
  }
  A.First >>= Count;
  return A;
}

static Value evaluateLeaf(const weft_term &Term, const Launch &L) {
  auto Number = [&](uint64_t Bits) {
    return Affine{int64_t(Bits << (64 - Term.bits)) >> (64 - Term.bits)};
  };
  const weft_geometry &G = L.Geometry;
  uint32_t A = Term.operands[0];
  switch (Term.op) {
  case WEFT_TERM_CONSTANT:
    return Number(A | uint64_t(Term.operands[1]) << 32);
  case WEFT_TERM_ARGUMENT: {
    uint64_t Bits = 0;
    std::memcpy(&Bits, &L.Args[A], (Term.bits + 7) / 8);
    return Number(Bits);
  }
  case WEFT_TERM_GLOBAL_ID: {
    Affine Id = Number(G.global_offset[A]);
    Id.Steps[A] = G.global_size[A] > 1;
    return Id;
  }
  case WEFT_TERM_GLOBAL_SIZE:
    return Number(G.global_size[A]);
  case WEFT_TERM_GLOBAL_OFFSET:
    return Number(G.global_offset[A]);
  default:
    return {};
  }
}

/// Leaves it to the caller to see that the result does not wrap.
static Value evaluate(const weft_term &Term, std::span<const Value> Earlier,
                      const weft_geometry &Geometry) {
  const Value &A = Earlier[Term.operands[0]];
  // These give their first operand, or nothing.
  if (!A || (Term.op >= WEFT_TERM_WHEN && Term.op <= WEFT_TERM_IF_UNEQUAL))
    return A;
  auto ReadsAsSigned = [&] {
    return Term.is_signed || findRange(*A, Geometry).Low >= 0;
  };
  if (Term.op == WEFT_TERM_CAST)
    return ReadsAsSigned() ? A : Value();
  const Value &B = Earlier[Term.operands[1]];
  if (!B)
    return {};
  bool IsCount = B->isConstant() && uint64_t(B->First) < Term.bits - 1u;
  switch (Term.op) {
  case WEFT_TERM_ADD:
    return combine(*B, 1, *A);
  case WEFT_TERM_SUBTRACT:
    return combine(*B, -1, *A);
  case WEFT_TERM_MULTIPLY:
    if (A->isConstant())
      return combine(*B, A->First, {});
    return B->isConstant() ? combine(*A, B->First, {}) : Value();
  case WEFT_TERM_SHIFT_LEFT:
    return IsCount ? combine(*A, int64_t(1) << B->First, {}) : Value();
  case WEFT_TERM_SHIFT_RIGHT:
    return IsCount && ReadsAsSigned() ? shiftRight(*A, B->First) : Value();
  case WEFT_TERM_AND: {
    auto [Low, High] = findRange(*A, Geometry);
    bool KeepsAll = B->isConstant() && Low >= 0 && High <= B->First &&
                    std::has_single_bit(uint64_t(B->First) + 1);
    return KeepsAll ? A : Value();
  }
  case WEFT_TERM_UNION:
    return A == B ? A : Value();
  default:
    return {};
  }
}

bool findAffineAccesses(const Launch &L, std::vector<AffineAccess> &Into) {
  const weft_footprint *Program = footprintOf(L);
  if (!Program || Program->flags ||
      std::ranges::max(L.Geometry.global_size) > MaxSize)
    return false;
  std::vector<Value> Values;
  Values.reserve(Program->term_count);
  for (const weft_term &Term : termsOf(*Program)) {
    Value V = Term.op < WEFT_TERM_CAST ? evaluateLeaf(Term, L)
                                       : evaluate(Term, Values, L.Geometry);
    if (V) {
      auto [Low, High] = findRange(*V, L.Geometry);
      if (Wide Limit = Wide(1) << (Term.bits - 1);
          Low < -Limit || High >= Limit)
        V.reset();
    }
    Values.push_back(V);
  }
  for (const weft_access &Access : accessesOf(*Program)) {
    const Value &Offset = Values[Access.offset];
    auto Within = std::ranges::find(L.Extents, Access.param, &Extent::Param);
    if (!Offset || Within == L.Extents.end())
      return false;
    AffineAccess &Found = Into.emplace_back(AffineAccess{
        pointerAt(L, Access.param), Offset->Steps, Offset->First, Access.bytes,
        bool(Access.flags & WEFT_ACCESS_WRITES), Within->Begin, Within->End});
    // The extent of a raw pointer is a guess.
    auto [Low, High] = findRange(*Offset, L.Geometry);
    if (!Within->Owner && (Found.Pointer + Low < Found.Begin ||
                           Found.Pointer + High + Found.Bytes > Found.End))
      return false;
  }
  return true;
}

bool needsOnlyItemOrder(const AffineAccess &Earlier, const AffineAccess &Later,
                        const weft_geometry &Geometry) {
  if (!Earlier.Writes && !Later.Writes)
    return true;
  if (Earlier.Pointer != Later.Pointer)
    return Earlier.End <= Later.Begin || Later.End <= Earlier.Begin;
  if (Earlier.Steps != Later.Steps)
    return false;
  // Each step must clear all that the lower dimensions cover.
  Wide Covered = std::max(Wide(Earlier.First) + Earlier.Bytes,
                          Wide(Later.First) + Later.Bytes) -
                 std::min(Earlier.First, Later.First);
  for (int Dim = 0; Dim != 3; ++Dim) {
    uint64_t Others = Geometry.global_size[Dim] - 1;
    if (Others && Later.Steps[Dim] < Covered)
      return false;
    Covered += Wide(Later.Steps[Dim]) * Others;
  }
  return true;
}

} // namespace weft::rt::cuda
