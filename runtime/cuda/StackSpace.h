// The memory that the driver sets aside for private variables.

#ifndef WEFT_RUNTIME_CUDA_STACKSPACE_H
#define WEFT_RUNTIME_CUDA_STACKSPACE_H

#include "PrimaryContext.h"

#include <functional>
#include <mutex>

namespace weft::rt::cuda {

/// A launch makes the driver raise the context's stack size for every thread
/// that the GPU can hold, which takes gigabytes, and the driver never lowers
/// it.
class StackSpace {
public:
  explicit StackSpace(const PrimaryContext &Primary) : Primary(Primary) {}

  /// Notes what \p Launch does to the size. Needs the context to be current.
  void growBy(const std::function<void()> &Launch);
  /// Takes back what Weft's launches have added, unless the program has set a
  /// size of its own since. A later launch adds again what it needs.
  void shrink() noexcept;

private:
  const PrimaryContext &Primary;
  /// Guards the two that follow.
  std::mutex Lock;
  size_t Original = 0, Grown = 0;
};

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_STACKSPACE_H
