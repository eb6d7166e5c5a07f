// Dependencies that can be known only when a command is about to start, such as
// the copies that bring a buffer to its device.

#ifndef WEFT_RUNTIME_PREPARATION_H
#define WEFT_RUNTIME_PREPARATION_H

#include "weft/weft.h"

#include <memory>
#include <vector>

namespace weft::rt {

class Preparation {
public:
  using Events = std::vector<std::shared_ptr<weft_event>>;

  virtual ~Preparation() = default;
  /// Called once nothing else holds the command back, unless its wait list has
  /// failed. If this adds to \p Pending, the command waits for those events as
  /// for its wait list, and then calls again. An error or std::bad_alloc fails
  /// the command.
  virtual weft_result advance(Events &Pending) = 0;
};

/// A complete event that hands \p Steps to the command in whose wait list it is
/// the last. That destroys them before it ends. May throw std::bad_alloc.
weft_event *makeCarrier(std::unique_ptr<Preparation> Steps);

} // namespace weft::rt

#endif // WEFT_RUNTIME_PREPARATION_H
