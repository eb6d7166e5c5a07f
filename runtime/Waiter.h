// What a waiting thread may help with.

#ifndef WEFT_RUNTIME_WAITER_H
#define WEFT_RUNTIME_WAITER_H

#include <atomic>
#include <cstdint>

namespace weft::rt {

/// Names a command, even after it has ended.
struct CommandId {
  const void *Queue = nullptr;
  /// Counts the commands of all queues.
  uint64_t Serial = 0;
};

/// A thread that waits for `Status` to fall to 0 or below. Work that it does
/// not wait for may last any time, or until this very thread acts.
struct Waiter {
  bool needs(CommandId Command) const {
    return Command.Queue == Last.Queue && Command.Serial <= Last.Serial &&
           (WithEarlier || Command.Serial == Last.Serial);
  }

  const std::atomic<int32_t> &Status;
  CommandId Last;
  /// Whether it waits for the earlier commands of that queue too.
  bool WithEarlier;
};

} // namespace weft::rt

#endif // WEFT_RUNTIME_WAITER_H
