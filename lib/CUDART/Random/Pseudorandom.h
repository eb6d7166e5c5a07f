//===- Pseudorandom.h - The order of cuRAND's results -----------*- C++ -*-===//
//
// As in cuRAND's default ordering, successive results come from many
// subsequences in turn. `next` gives the generator of the next result, which
// takes \p Words words.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_CUDART_RANDOM_PSEUDORANDOM_H
#define WEFT_LIB_CUDART_RANDOM_PSEUDORANDOM_H

#include "Twisters.h"
#include "weft_cuda/generators.h"
#include <utility>
#include <vector>

namespace weft::cuda {

/// Each subsequence gives one result, or one pair of normal ones.
template <typename Generator, size_t Subsequences, size_t WordsPerTurn = 1>
class InTurn {
public:
  /// Leaves out \p Offset turns as for words, whatever is asked for later.
  InTurn(uint64_t Seed, uint64_t Offset)
      : Offset(Offset), Turn(Offset % Subsequences) {
    Fresh.__seed(Seed);
  }

  Generator &next(size_t /*Words*/) {
    while (Begun.size() <= Turn) {
      uint64_t LeftOut =
          Offset / Subsequences + (Begun.size() < Offset % Subsequences);
      Begun.emplace_back(Fresh).__skip(LeftOut * WordsPerTurn);
      Fresh.__skip_subsequences(1);
    }
    return Begun[std::exchange(Turn, (Turn + 1) % Subsequences)];
  }

private:
  Generator Fresh = {};
  std::vector<Generator> Begun;
  uint64_t Offset;
  size_t Turn;
};

using Xorwow = InTurn<__weft::__xorwow, 4096>;
using MRG32k3a = InTurn<__weft::__mrg32k3a, 81920>;

/// Each subsequence gives four results, which may belong to different calls.
class Philox {
public:
  Philox(uint64_t Seed, uint64_t Offset)
      : Subsequences(Seed, Offset / 4), Place(Offset % 4) {}

  __weft::__philox &next(size_t Words) {
    Current = getOwn(Words);
    Current.__skip(Place * Words);
    if (++Place == 4)
      std::exchange(Own, nullptr)->__skip(std::exchange(Place, 0) * Words);
    return Current;
  }

  /// The generator of the pair that the next result is in, and its place there.
  std::pair<__weft::__philox, size_t> nextOfPair(size_t Words) {
    if (Place % 2 == 0)
      return {next(Words), 0};
    __weft::__philox Pair = getOwn(Words);
    Pair.__skip((Place - 1) * Words);
    next(Words);
    return {Pair, 1};
  }

private:
  __weft::__philox &getOwn(size_t Words) {
    if (!Own)
      Own = &Subsequences.next(Words);
    return *Own;
  }

  InTurn<__weft::__philox, 65536, 4> Subsequences;
  __weft::__philox *Own = nullptr, Current = {};
  size_t Place;
};

/// Each result of any type is made from one word.
class MT19937 {
public:
  explicit MT19937(uint64_t Seed) : Words(Seed) {}
  MT19937 &next(size_t /*Words*/) { return *this; }
  // NOLINTBEGIN(*-identifier*): the other generators have these names.
  unsigned __word() { return Words.next(); }
  void __draw(float &X) { X = __weft::__unit_float(__word()); }
  void __draw(double &X) { X = (__word() + 0.5) / 0x1p32; }
  // NOLINTEND(*-identifier*)

private:
  Twisters Words;
};

} // namespace weft::cuda

#endif // WEFT_LIB_CUDART_RANDOM_PSEUDORANDOM_H
