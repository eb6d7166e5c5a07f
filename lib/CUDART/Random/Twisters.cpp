//===- Twisters.cpp - cuRAND's MT19937 ------------------------------------===//
//
// A twister is linear over GF(2). If x^n is the sum of some powers x^i, modulo
// its characteristic polynomial, then its state after n steps is the sum of the
// states after those i steps (Haramoto et al., 2008).
//
//===----------------------------------------------------------------------===//

#include "Twisters.h"
#include <algorithm>
#include <bitset>

using namespace weft::cuda;

using State = Twisters::State;
/// The exponents of a polynomial's terms.
using Terms = std::vector<unsigned>;

static constexpr size_t Words = Twisters::StateWords, Degree = 19937;
static constexpr size_t Count = 8192, WordsPerTurn = 8, LogDistance = 2048;

/// The \p Steps words that follow \p From, after a copy of that.
static std::vector<uint32_t> extend(const State &From, size_t Steps) {
  std::vector<uint32_t> X(From.begin(), From.end());
  X.resize(Words + Steps);
  for (size_t I = 0; I != Steps; ++I) {
    uint32_t Y = (X[I] & 0x80000000) | (X[I + 1] & 0x7fffffff);
    X[I + Words] = X[I + 397] ^ Y >> 1 ^ (Y & 1 ? 0x9908b0df : 0);
  }
  return X;
}

static void twist(State &S) {
  std::copy_n(extend(S, Words).begin() + Words, Words, S.begin());
}

static uint32_t temper(uint32_t Y) {
  Y ^= Y >> 11;
  Y ^= Y << 7 & 0x9d2c5680;
  Y ^= Y << 15 & 0xefc60000;
  return Y ^ Y >> 18;
}

/// The characteristic polynomial less its first term, by Berlekamp and Massey.
static Terms findModulus() {
  std::vector<uint32_t> X = extend({0, 1}, 2 * Degree);
  std::bitset<Degree + 1> Rule = 1, Earlier = 1, Recent;
  for (size_t N = 0, Length = 0, Age = 1; N != 2 * Degree; ++N, ++Age) {
    Recent <<= 1;
    Recent[0] = X[Words + N] & 1;
    if ((Rule & Recent).count() % 2 == 0)
      continue;
    auto Failed = Rule;
    Rule ^= Earlier << Age;
    if (2 * Length <= N) {
      Length = N + 1 - Length;
      Earlier = Failed;
      Age = 0;
    }
  }
  Terms Lower;
  for (unsigned I = 1; I <= Degree; ++I)
    if (Rule[I])
      Lower.push_back(Degree - I);
  return Lower;
}

/// The power of x that leads from one twister to the next.
static Terms findJump() {
  // The modulus has no other term this near to its first.
  constexpr size_t Run = 512;
  Terms Modulus = findModulus(), Power = {1};
  for (size_t Round = 0; Round != LogDistance; ++Round) {
    std::vector<uint8_t> Square(2 * Degree + Run);
    for (size_t Exponent : Power)
      Square[2 * Exponent] = 1;
    for (size_t Shift = (Degree / Run + 1) * Run; Shift;) {
      Shift -= Run;
      std::array<uint8_t, Run> Top;
      std::copy_n(&Square[Degree + Shift], Run, Top.begin());
      for (unsigned Exponent : Modulus) {
        uint8_t *Lower = &Square[Exponent + Shift];
        for (size_t I = 0; I != Run; ++I)
          Lower[I] ^= Top[I];
      }
    }
    Power.clear();
    for (unsigned I = 0; I != Degree; ++I)
      if (Square[I])
        Power.push_back(I);
  }
  return Power;
}

static State jump(const State &From) {
  static const Terms *const Jump = new Terms(findJump());
  std::vector<uint32_t> X = extend(From, Degree);
  State Sum;
  // In parts that stay in registers.
  constexpr size_t PartWords = 48;
  static_assert(Words % PartWords == 0);
  for (size_t Start = 0; Start != Words; Start += PartWords) {
    std::array<uint32_t, PartWords> Part = {};
    for (unsigned Steps : *Jump) {
#pragma GCC unroll 48
      for (size_t I = 0; I != PartWords; ++I)
        Part[I] ^= X[Steps + Start + I];
    }
    std::ranges::copy(Part, Sum.begin() + Start);
  }
  return Sum;
}

/// Which word of its state a twister gives at \p Place of its \p Turn. The
/// first turn takes scattered ones. Each seven after it share 56 of the others.
static size_t findWord(size_t Turn, size_t Place) {
  static constexpr size_t First[] = {0, 113, 170, 283, 340, 397, 510, 567};
  if (Turn == 0)
    return First[Place];
  size_t Word = (Turn - 1) / 7 * 56 + Place * 7 + (Turn - 1) % 7;
  for (size_t Taken : First)
    Word += Word >= Taken;
  return Word;
}

Twisters::Twisters(uint64_t Seed) {
  Latest[0] = uint32_t(Seed);
  for (uint32_t I = 1; I != Words; ++I)
    Latest[I] = 1812433253 * (Latest[I - 1] ^ Latest[I - 1] >> 30) + I;
}

uint32_t Twisters::next() {
  size_t Place = Position % WordsPerTurn, Own = Position / WordsPerTurn % Count;
  size_t Turn = Position / WordsPerTurn / Count;
  Position = (Position + 1) % (Count * Words);
  if (Own == Begun.size())
    Begun.push_back(Own ? Latest = jump(Latest) : Latest);
  if (Turn == 0 && Place == 0)
    twist(Begun[Own]);
  return temper(Begun[Own][findWord(Turn, Place)]);
}
