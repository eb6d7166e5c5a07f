// Each operation on intervals holds all that it gives on their members.

#include "overlap/Interval.h"

#include <gtest/gtest.h>
#include <optional>
#include <random>

using namespace weft::rt;

namespace {
class IntervalTest : public testing::TestWithParam<unsigned> {
protected:
  uint64_t wrap(Wide Value) const {
    return uint64_t(Value) << (64 - Bits) >> (64 - Bits);
  }
  Wide number(uint64_t Value, bool IsSigned) const {
    return IsSigned ? Wide(int64_t(Value << (64 - Bits)) >> (64 - Bits))
                    : Value;
  }
  /// Most are near 0 or a power of two, where things wrap.
  uint64_t draw() {
    uint64_t Near = Random() % 3 ? uint64_t(1) << Random() % Bits : 0;
    return wrap(Random() % 8 ? Near + Random() % 17 - 8 : Random());
  }
  Interval around(uint64_t Member) {
    auto Margin = [&]() -> Wide {
      return Random() % 8 ? Random() % 2 * (Random() % 9) : draw();
    };
    Wide Low = Member - Margin();
    return Interval::of(Low, Member + Margin(), Bits);
  }
  static bool holds(const Interval &Set, Wide Value) {
    Wide Distance = (Value - Set.Low) & ((Wide(1) << Set.Bits) - 1);
    return Distance <= Set.High - Set.Low;
  }
  std::optional<Wide> exact(const weft_term &Term, uint64_t X,
                            uint64_t Y) const;

  const unsigned Bits = GetParam();
  std::mt19937_64 Random{Bits};
};
} // namespace

std::optional<Wide> IntervalTest::exact(const weft_term &Term, uint64_t X,
                                        uint64_t Y) const {
  Wide A = number(X, Term.is_signed), B = number(Y, Term.is_signed);
  auto If = [](bool Holds, Wide Value) {
    return Holds ? std::optional(Value) : std::nullopt;
  };
  switch (Term.op) {
  case WEFT_TERM_ADD:
    return A + B;
  case WEFT_TERM_SUBTRACT:
    return A - B;
  case WEFT_TERM_MULTIPLY:
    return X * Y;
  case WEFT_TERM_DIVIDE:
    return B ? A / B : 77;
  case WEFT_TERM_REMAINDER:
    return B ? A % B : 77;
  case WEFT_TERM_SHIFT_LEFT:
    return Y < Bits ? X << Y : 77;
  case WEFT_TERM_SHIFT_RIGHT:
    return Y < Bits ? A >> Y : 77;
  case WEFT_TERM_AND:
    return A & B;
  case WEFT_TERM_OR:
    return A | B;
  case WEFT_TERM_XOR:
    return A ^ B;
  case WEFT_TERM_UNION:
    return X % 2 ? A : B;
  case WEFT_TERM_IF_LESS:
    return If(A < B, A);
  case WEFT_TERM_IF_AT_MOST:
    return If(A <= B, A);
  case WEFT_TERM_IF_GREATER:
    return If(A > B, A);
  case WEFT_TERM_IF_AT_LEAST:
    return If(A >= B, A);
  case WEFT_TERM_IF_EQUAL:
    return If(A == B, A);
  case WEFT_TERM_IF_UNEQUAL:
    return If(A != B, A);
  case WEFT_TERM_COUNT_TO:
    return If(A != B, X % 2 ? A : B - 1);
  default:
    return A;
  }
}

TEST_P(IntervalTest, OperationsHoldTheirResults) {
  for (int Round = 0; Round != 2000; ++Round)
    for (uint8_t Op = WEFT_TERM_CAST; Op <= WEFT_TERM_COUNT_TO; ++Op) {
      auto ResultBits =
          uint8_t(Op == WEFT_TERM_CAST ? 1 + Random() % 64 : Bits);
      weft_term Term = {Op, ResultBits, uint8_t(Random() % 2), 0, {0, 1}};
      uint64_t X = draw(), Y = Random() % 8 ? draw() : X;
      Interval Operands[] = {around(X), around(Y)};
      std::optional<Wide> Value = exact(Term, X, Y);
      ASSERT_TRUE(!Value || holds(apply(Term, Operands), *Value))
          << "operation " << int(Op) << " of " << X << " and " << Y;
    }
}

TEST_P(IntervalTest, LoopsHoldTheirValuesAndTrips) {
  for (int Round = 0; Round != 4000; ++Round) {
    uint64_t Value = draw(), By = Round % 2 ? wrap(Random() % 9 - 4) : draw();
    Interval Operands[] = {around(Value), around(By), around(wrap(Value + By))};
    Interval Later =
        apply({WEFT_TERM_LATER, uint8_t(Bits), 0, 0, {0, 1, 2}}, Operands);
    Interval Trips = apply({WEFT_TERM_TRIPS, 64, 0, 0, {0, 1, 2}}, Operands);
    for (int Trip = 1; Trip != 40 && holds(Operands[2], Value += By); ++Trip)
      ASSERT_TRUE(holds(Later, Value) && holds(Trips, Trip))
          << Value << " by " << By;
  }
}

INSTANTIATE_TEST_SUITE_P(Bits, IntervalTest, testing::Values(1, 5, 32, 64));

TEST(Interval, AnIndexThatWrapsIsAnyNumberUntilItIsGuarded) {
  Interval Terms[] = {Interval::of(-1, 15, 32), Interval::of(100, 100, 32)};
  EXPECT_TRUE(Terms[0].asNumbers(/*IsSigned=*/false).High == UINT32_MAX);
  Interval Guarded = apply({WEFT_TERM_IF_LESS, 32, 0, 0, {0, 1}}, Terms);
  EXPECT_TRUE(Guarded.Low == 0 && Guarded.High == 15);
}
