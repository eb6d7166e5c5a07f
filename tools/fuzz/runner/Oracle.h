// Runs a kernel as the specification describes it: one fiber for each item,
// and none of Weft's code.

#ifndef WEFT_FUZZ_ORACLE_H
#define WEFT_FUZZ_ORACLE_H

#include <array>
#include <cstdint>
#include <functional>

namespace weft::fuzz {

using Size3 = std::array<uint64_t, 3>;

struct Range {
  uint32_t Dims;
  Size3 Global, Local, Offset;
};

/// Calls \p Item for each item of \p R. \p Backwards reverses the order of the
/// groups and of their items, which shows most races. Returns false if items
/// wait for each other in different places.
bool runOracle(const std::function<void()> &Item, const Range &R,
               unsigned SubGroupSize, bool Backwards);

} // namespace weft::fuzz

#endif // WEFT_FUZZ_ORACLE_H
