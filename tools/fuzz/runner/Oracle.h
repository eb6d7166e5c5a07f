// Runs a kernel as the specification describes it: one fiber for each item,
// and none of Weft's code. A range's unused dimensions must have size 1.

#ifndef WEFT_FUZZ_ORACLE_H
#define WEFT_FUZZ_ORACLE_H

#include "weft/weft.h"

#include <functional>

namespace weft::fuzz {

/// Calls \p Item for each item of \p R. \p Backwards reverses the order of the
/// groups and of their items, which shows most races. Returns false if items
/// wait for each other in different places.
bool runOracle(const std::function<void()> &Item, const weft_range &R,
               unsigned SubGroupSize, bool Backwards);

} // namespace weft::fuzz

#endif // WEFT_FUZZ_ORACLE_H
