//===- Twisters.h - cuRAND's MT19937 ----------------------------*- C++ -*-===//

#ifndef WEFT_LIB_CUDART_RANDOM_TWISTERS_H
#define WEFT_LIB_CUDART_RANDOM_TWISTERS_H

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace weft::cuda {

/// 8192 Mersenne twisters (Matsumoto and Nishimura, 1998), 2^2048 steps apart,
/// which give eight words each in turn.
class Twisters {
public:
  static constexpr size_t StateWords = 624;
  using State = std::array<uint32_t, StateWords>;

  explicit Twisters(uint64_t Seed);
  uint32_t next();

private:
  /// The start of the last twister that has begun, or else of the first.
  State Latest;
  /// A jump takes long, so each begins only when it is first needed.
  std::vector<State> Begun;
  size_t Position = 0;
};

} // namespace weft::cuda

#endif // WEFT_LIB_CUDART_RANDOM_TWISTERS_H
