//===- PassControls.h - Passes to leave out or to watch ---------*- C++ -*-===//

#ifndef WEFT_TARGET_PASSCONTROLS_H
#define WEFT_TARGET_PASSCONTROLS_H

#include <string>
#include <vector>

namespace weft {

/// Lists of passes by name, with or without their `weft-`.
struct PassControls {
  std::vector<std::string> Disabled;
  /// The module goes to standard error after each of these.
  std::vector<std::string> PrintAfter;
};

} // namespace weft

#endif // WEFT_TARGET_PASSCONTROLS_H
